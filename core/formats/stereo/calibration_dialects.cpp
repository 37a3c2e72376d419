#include "core/formats/stereo/calibration_dialects.h"

#include <array>
#include <opencv2/calib3d.hpp>

#include "core/common/text.h"

namespace cairn::stereo {
namespace {

using Fields = CalibrationFields;

cv::Size sizeOf(const std::vector<double>& sides) {
  if (std::min(sides[0], sides[1]) < 1) throw Error("the picture size is {} x {}", sides[0], sides[1]);
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

bool isFisheye(const std::string& model) {
  if (model == "equidistant" || model == "equi" || model == "fisheye") return true;
  if (model.empty() || model == "plumb_bob" || model == "rational_polynomial" || model == "radtan" ||
      model == "radial-tangential" || model == "none")
    return false;
  throw Error("the distortion model is {}, and must be plumb_bob, rational_polynomial, radtan or equidistant",
              excerpt(model));
}

cv::Matx33d cameraMatrix(double fx, double fy, double cx, double cy) { return {fx, 0, cx, 0, fy, cy, 0, 0, 1}; }

double numberOrZero(const Fields& fields, const std::string& name) {
  return fields.has(name) ? fields.number(name) : 0;
}

cv::Matx44d rigidMotion(const cv::Matx33d& r, const cv::Vec3d& t) {
  return {r(0, 0), r(0, 1), r(0, 2), t[0], r(1, 0), r(1, 1), r(1, 2), t[1],
          r(2, 0), r(2, 1), r(2, 2), t[2], 0,       0,       0,       1};
}

/// Written with three rows or with four.
cv::Matx44d rigidMotion(const Fields& fields, const std::string& name) {
  std::vector<double> numbers = fields.numbers(name);
  if (numbers.size() != 12) return fields.matrix<4, 4>(name);
  numbers.insert(numbers.end(), {0, 0, 0, 1});
  return cv::Matx44d(numbers.data());
}

/// `left_to_right` takes a point of the left camera's frame into the right one's.
StereoRig posedRig(const RawCameras& cameras, const cv::Matx44d& left_to_right, double unit_m) {
  StereoRig rig = rigOfPose(cameras, left_to_right.get_minor<3, 3>(0, 0),
                            {left_to_right(0, 3), left_to_right(1, 3), left_to_right(2, 3)});
  rig.unit_m = unit_m;
  return rig;
}

// Drivers leave the baseline out, or give it the wrong sign. One that the user gives is all that is missing then.
StereoRig projectedRig(const cv::Matx34d& left, cv::Matx34d right, std::optional<double> baseline_m) {
  if (baseline_m) right(0, 3) = left(0, 3) - left(0, 0) * *baseline_m;
  return rigOfProjections(left, right);
}

RawCameras kalibrCameras(const Fields& fields) {
  const auto lens = [&](const std::string& camera) {
    if (const std::string model = fields.word(camera + "/camera_model"); model != "pinhole") {
      throw Error("{}/camera_model is {}, and must be pinhole", camera, model.empty() ? "missing" : excerpt(model));
    }
    const std::vector<double> k = fields.numbers(camera + "/intrinsics", 4);
    return Lens{cameraMatrix(k[0], k[1], k[2], k[3]),
                fields.numbers(fields.firstOf({camera + "/distortion_coeffs", camera + "/distortion_coefficients"})),
                isFisheye(fields.word(camera + "/distortion_model"))};
  };
  RawCameras cameras{sizeOf(fields.numbers("cam0/resolution", 2)), lens("cam0"), lens("cam1")};
  if (cameras.size != sizeOf(fields.numbers("cam1/resolution", 2))) throw Error("cam0 and cam1 differ in resolution");
  return cameras;
}

/// From fields such as fx and k1, which `prefix` comes before.
Lens spelledLens(const Fields& fields, const std::string& prefix, bool fisheye) {
  const auto number = [&](const char* name) { return fields.number(prefix + name); };
  Lens lens{cameraMatrix(number("fx"), number("fy"), number("cx"), number("cy")), {}, fisheye};
  for (const char* name : fisheye ? std::vector{"k1", "k2", "k3", "k4"} : std::vector{"k1", "k2", "p1", "p2", "k3"}) {
    lens.distortion.push_back(numberOrZero(fields, prefix + name));
  }
  return lens;
}

}  // namespace

StereoRig rigOfCameraInfo(const ros::CameraInfo& left, const ros::CameraInfo& right, std::optional<double> baseline_m) {
  const auto lens = [](const ros::CameraInfo& camera) {
    return Lens{cv::Matx33d(camera.k.data()), camera.distortion, isFisheye(camera.distortion_model),
                cv::Matx33d(camera.r.data())};
  };
  if (left.width_px != right.width_px || left.height_px != right.height_px)
    throw Error("the left and the right camera differ in picture size");
  StereoRig rig = projectedRig(cv::Matx34d(left.p.data()), cv::Matx34d(right.p.data()), baseline_m);
  rig.size = {static_cast<int>(left.width_px), static_cast<int>(left.height_px)};
  rig.unit_m = 1;
  rig.raw = RawCameras{rig.size, lens(left), lens(right)};
  rig.check();
  return rig;
}

StereoRig openCvRig(const Fields& fields, const CalibrationUse& use) {
  const auto camera_name = [&](const std::string& number, const std::string& side) {
    return fields.firstOf({"M" + number, "K" + number, "CM" + number, "cameraMatrix" + number, "cameraMatrix" + side});
  };
  const auto lens = [&](const std::string& number, const std::string& side) {
    return Lens{fields.matrix<3, 3>(camera_name(number, side)),
                fields.numbers(fields.firstOf({"D" + number, "distCoeffs" + number, "distCoeffs" + side}))};
  };
  cv::Size size;
  if (const std::string name = fields.firstOf({"imageSize", "image_size", "size"}); fields.has(name))
    size = sizeOf(fields.numbers(name, 2));
  if (fields.has("image_width")) size = sizeOf({fields.number("image_width"), fields.number("image_height")});

  if (!fields.has("P1")) {
    if (!fields.has("T"))
      throw Error("it has neither R and T nor P1 and P2, so it does not say how the two cameras stand");
    return rigOfPose({size, lens("1", "L"), lens("2", "R")}, fields.matrix<3, 3>("R"),
                     cv::Vec3d(fields.numbers("T", 3).data()));
  }
  StereoRig rig = projectedRig(fields.matrix<3, 4>("P1"), fields.matrix<3, 4>("P2"), use.baseline_m);
  rig.size = size;
  if (!fields.has(camera_name("1", "L"))) return rig;
  rig.raw = RawCameras{size, lens("1", "L"), lens("2", "R")};
  rig.raw->left.rotation = fields.matrix<3, 3>("R1");
  rig.raw->right.rotation = fields.matrix<3, 3>("R2");
  return rig;
}

StereoRig rosRig(const Fields& fields, const CalibrationUse& use) {
  const auto info = [&](const std::string& side) {
    const cv::Size size = sizeOf({fields.number(side + "/image_width"), fields.number(side + "/image_height")});
    ros::CameraInfo camera{.width_px = static_cast<uint32_t>(size.width),
                           .height_px = static_cast<uint32_t>(size.height),
                           .distortion_model = fields.word(side + "/distortion_model"),
                           .distortion = fields.numbers(side + "/distortion_coefficients")};
    std::ranges::copy(fields.numbers(side + "/camera_matrix", camera.k.size()), camera.k.begin());
    std::ranges::copy(fields.numbers(side + "/rectification_matrix", camera.r.size()), camera.r.begin());
    std::ranges::copy(fields.numbers(side + "/projection_matrix", camera.p.size()), camera.p.begin());
    return camera;
  };
  return rigOfCameraInfo(info("left"), info("right"), use.baseline_m);
}

StereoRig kalibrRig(const Fields& fields) {
  const RawCameras cameras = kalibrCameras(fields);
  const std::string name = fields.firstOf({"cam1/T_cn_cnm1", "cam1/T_cam_imu", "cam1/T_imu_cam"});
  const cv::Matx44d right = rigidMotion(fields, name);
  if (name.ends_with("cnm1")) return posedRig(cameras, right, 1);
  const cv::Matx44d left = rigidMotion(fields, "cam0" + name.substr(4));
  return posedRig(cameras, name.ends_with("imu") ? right * left.inv() : right.inv() * left, 1);
}

StereoRig eurocRig(const Fields& fields) {
  return posedRig(kalibrCameras(fields), rigidMotion(fields, "cam1/T_BS").inv() * rigidMotion(fields, "cam0/T_BS"), 1);
}

StereoRig middleburyRig(const Fields& fields) {
  const cv::Matx33d camera = fields.matrix<3, 3>("cam0");
  const double offset_px =
      fields.has("doffs") ? fields.number("doffs") : fields.matrix<3, 3>("cam1")(0, 2) - camera(0, 2);
  // Middlebury crops its pairs so that no disparity is negative.
  return {.size = sizeOf({fields.number("width"), fields.number("height")}),
          .focal_px = camera(0, 0),
          .focal_y_px = camera(1, 1),
          .centre = Spot{camera(0, 2), camera(1, 2)},
          .offset_px = offset_px,
          .farthest_px = std::max(-offset_px, 0.0),
          .baseline = fields.number("baseline"),
          .unit_m = 0.001};
}

StereoRig kittiRig(const Fields& fields, KittiCameras cameras) {
  const int left = cameras == KittiCameras::kColour ? 2 : 0;
  const auto projection = [&](int camera) {
    return fields.matrix<3, 4>(fields.firstOf({fmt::format("P_rect_0{}", camera), fmt::format("P{}", camera)}));
  };
  const auto named = [](std::string_view stem, int camera) { return fmt::format("{}_0{}", stem, camera); };
  const auto lens = [&](int camera) {
    return Lens{.camera = fields.matrix<3, 3>(named("K", camera)),
                .distortion = fields.numbers(named("D", camera)),
                .rotation = fields.matrix<3, 3>(named("R_rect", camera))};
  };
  StereoRig rig = rigOfProjections(projection(left), projection(left + 1));
  rig.unit_m = 1;
  if (fields.has(named("S_rect", left))) rig.size = sizeOf(fields.numbers(named("S_rect", left), 2));
  if (fields.has(named("K", left)))
    rig.raw = RawCameras{sizeOf(fields.numbers(named("S", left), 2)), lens(left), lens(left + 1)};
  return rig;
}

StereoRig orbSlamRig(const Fields& fields, const CalibrationUse& use) {
  const auto size = [&](const std::string& of) {
    return sizeOf({fields.number(of + ".width"), fields.number(of + ".height")});
  };
  if (fields.has("LEFT.P")) {
    const auto lens = [&](const std::string& side) {
      return Lens{fields.matrix<3, 3>(side + ".K"), fields.numbers(side + ".D"), false,
                  fields.matrix<3, 3>(side + ".R")};
    };
    StereoRig rig = projectedRig(fields.matrix<3, 4>("LEFT.P"), fields.matrix<3, 4>("RIGHT.P"), use.baseline_m);
    rig.size = size("LEFT");
    rig.unit_m = 1;
    rig.raw = RawCameras{rig.size, lens("LEFT"), lens("RIGHT")};
    return rig;
  }
  const bool fisheye = fields.word("Camera.type") == "kannalabrandt8";
  const Lens left = spelledLens(fields, fields.has("Camera1.fx") ? "Camera1." : "Camera.", fisheye);
  if (const std::string pose = fields.firstOf({"Stereo.T_c1_c2", "Tlr"});
      fields.has(pose) && fields.has("Camera2.fx")) {
    return posedRig({size("Camera"), left, spelledLens(fields, "Camera2.", fisheye)}, rigidMotion(fields, pose).inv(),
                    1);
  }
  if (!fields.has("Stereo.b") && !fields.has("Camera.bf")) {
    throw Error("these settings are for one camera: they have neither Camera.bf, Stereo.b nor Stereo.T_c1_c2");
  }
  return {
      .size = fields.has("Camera.width") ? size("Camera") : cv::Size(),
      .focal_px = left.camera(0, 0),
      .focal_y_px = left.camera(1, 1),
      .centre = Spot{left.camera(0, 2), left.camera(1, 2)},
      .baseline = fields.has("Stereo.b") ? fields.number("Stereo.b") : fields.number("Camera.bf") / left.camera(0, 0),
      .unit_m = 1};
}

StereoRig depthAiRig(const Fields& fields, cv::Size picture) {
  constexpr int kMostCameras = 8;
  const auto camera_of = [&](const char* side) {
    return fmt::format("cameraData/{}/", fields.number(fmt::format("stereoRectificationData/{}CameraSocket", side)));
  };
  // Each camera is given against the next of a chain, in centimetres.
  const auto to_end_of_chain = [&](std::string camera) {
    cv::Matx44d motion = cv::Matx44d::eye();
    for (int link = 0; link < kMostCameras && fields.number(camera + "extrinsics/toCameraSocket") >= 0; ++link) {
      const auto along = [&](const char* axis) { return fields.number(camera + "extrinsics/translation/" + axis); };
      motion =
          rigidMotion(fields.matrix<3, 3>(camera + "extrinsics/rotationMatrix"), {along("x"), along("y"), along("z")}) *
          motion;
      camera = fmt::format("cameraData/{}/", fields.number(camera + "extrinsics/toCameraSocket"));
    }
    return std::pair(camera, motion);
  };
  const auto size_of = [&](const std::string& camera) {
    return sizeOf({fields.number(camera + "width"), fields.number(camera + "height")});
  };
  const cv::Size size = picture.empty() ? size_of(camera_of("left")) : picture;
  // The camera scales its full picture to the width that is asked for, and crops it evenly to the height.
  const auto lens = [&](const std::string& camera) {
    Lens scaled{fields.matrix<3, 3>(camera + "intrinsicMatrix"), fields.numbers(camera + "distortionCoeff"),
                numberOrZero(fields, camera + "cameraType") == 1};
    if (scaled.fisheye) scaled.distortion.resize(4);
    const cv::Size full = size_of(camera);
    const double scale = static_cast<double>(size.width) / full.width;
    if (scale * full.height + 1 < size.height) {
      throw Error("the calibration is for another size: it is for {} x {}, and the pictures are {} x {}", full.width,
                  full.height, size.width, size.height);
    }
    scaled.camera = cameraMatrix(scale, scale, 0, (size.height - scale * full.height) / 2) * scaled.camera;
    return scaled;
  };
  const auto [left_end, left] = to_end_of_chain(camera_of("left"));
  const auto [right_end, right] = to_end_of_chain(camera_of("right"));
  if (left_end != right_end) throw Error("its extrinsics do not join the left camera to the right one");
  return posedRig({size, lens(camera_of("left")), lens(camera_of("right"))}, right.inv() * left, 0.01);
}

StereoRig zedRig(const Fields& fields, cv::Size picture) {
  const std::array<std::pair<std::string, cv::Size>, 6> modes = {{{"HD", {1280, 720}},
                                                                  {"FHD", {1920, 1080}},
                                                                  {"2K", {2208, 1242}},
                                                                  {"VGA", {672, 376}},
                                                                  {"FHD1200", {1920, 1200}},
                                                                  {"SVGA", {960, 600}}}};
  const auto is_stated = [&](const auto& mode) { return fields.has("LEFT_CAM_" + mode.first + "/fx"); };
  const auto* mode =
      std::ranges::find_if(modes, [&](const auto& one) { return is_stated(one) && one.second == picture; });
  if (mode == modes.end()) mode = std::ranges::find_if(modes, is_stated);
  if (mode == modes.end()) throw Error("it has no section such as [LEFT_CAM_HD] with the camera's fx");
  const auto stereo = [&](const std::string& name) {
    return numberOrZero(fields, fields.firstOf({"STEREO/" + name + "_" + mode->first, "STEREO/" + name}));
  };
  cv::Matx33d rotation;
  cv::Rodrigues(cv::Vec3d(stereo("RX"), stereo("CV"), stereo("RZ")), rotation);
  const cv::Vec3d toward_right_mm(fields.number(fields.firstOf({"STEREO/Baseline", "STEREO/BaseLine"})), stereo("TY"),
                                  stereo("TZ"));
  return posedRig({mode->second, spelledLens(fields, "LEFT_CAM_" + mode->first + "/", false),
                   spelledLens(fields, "RIGHT_CAM_" + mode->first + "/", false)},
                  rigidMotion(rotation, -toward_right_mm), 0.001);
}

}  // namespace cairn::stereo
