#include "core/formats/stereo/calibration_file.h"

#include <opencv2/core.hpp>

#include "core/common/text.h"
#include "core/formats/stereo/calibration_fields.h"
#include "core/formats/stereo/file_names.h"
#include "core/formats/text/line_reader.h"

namespace cairn::stereo {
namespace {

using Fields = CalibrationFields;

enum class Dialect { kNone, kCairn, kOpenCv, kRos, kOst, kKalibr, kKitti, kMiddlebury, kZed };

constexpr uintmax_t kLargestCalibrationBytes = 1'000'000;

std::string calibrationText(const Path& path) {
  orThrow(checkReadable(path));
  std::error_code unknown;
  if (std::filesystem::file_size(path, unknown) > kLargestCalibrationBytes) {
    throw Error("{}: a calibration is a file of at most 1 MB", path.string());
  }
  const LineReader lines(path);
  std::string text;
  for (const std::string_view line : lines.preview()) text.append(line).push_back('\n');
  return text;
}

Dialect dialectOf(const std::string& text) {
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (holds(kRigFormatName)) return Dialect::kCairn;
  if (holds("opencv-matrix")) return Dialect::kOpenCv;
  if (holds("projection_matrix") && holds("camera_matrix")) return Dialect::kRos;
  if (holds("[image]") && holds("camera matrix")) return Dialect::kOst;
  if (holds("cam0") && holds("intrinsics")) return Dialect::kKalibr;
  if (holds("cam0") && holds("baseline")) return Dialect::kMiddlebury;
  if (holds("P_rect_0") || (holds("P0:") && holds("P1:"))) return Dialect::kKitti;
  if (holds("[LEFT_CAM_") && holds("[STEREO]")) return Dialect::kZed;
  return Dialect::kNone;
}

cv::Size sizeOf(const std::vector<double>& sides) {
  if (std::min(sides[0], sides[1]) < 1) throw Error("the picture size is {} x {}", sides[0], sides[1]);
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

Rig middleburyRig(const Fields& fields) {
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

Rig kittiRig(const Fields& fields, KittiCameras cameras) {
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
  Rig rig = rigOfProjections(projection(left), projection(left + 1));
  rig.unit_m = 1;
  if (fields.has(named("S_rect", left))) rig.size = sizeOf(fields.numbers(named("S_rect", left), 2));
  if (fields.has(named("K", left)))
    rig.raw = RawCameras{sizeOf(fields.numbers(named("S", left), 2)), lens(left), lens(left + 1)};
  return rig;
}

bool isFisheye(const std::string& model) {
  if (model == "equidistant" || model == "equi" || model == "fisheye") return true;
  if (model.empty() || model == "plumb_bob" || model == "rational_polynomial" || model == "radtan" || model == "none")
    return false;
  throw Error("the distortion model is {}, and must be plumb_bob, rational_polynomial, radtan or equidistant",
              excerpt(model));
}

Rig rosRig(const Fields& fields) {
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
  return rigOfCameraInfo(info("left"), info("right"));
}

Rig kalibrRig(const Fields& fields) {
  const auto lens = [&](const std::string& camera) {
    if (const std::string model = fields.word(camera + "/camera_model"); model != "pinhole") {
      throw Error("{}/camera_model is {}, and must be pinhole", camera, model.empty() ? "missing" : excerpt(model));
    }
    const std::vector<double> k = fields.numbers(camera + "/intrinsics", 4);
    return Lens{{k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1},
                fields.numbers(camera + "/distortion_coeffs"),
                isFisheye(fields.word(camera + "/distortion_model"))};
  };
  const RawCameras cameras{sizeOf(fields.numbers("cam0/resolution", 2)), lens("cam0"), lens("cam1")};
  if (cameras.size != sizeOf(fields.numbers("cam1/resolution", 2))) throw Error("cam0 and cam1 differ in resolution");
  const cv::Matx44d pose = fields.matrix<4, 4>("cam1/T_cn_cnm1");
  Rig rig = rigOfPose(cameras, pose.get_minor<3, 3>(0, 0), {pose(0, 3), pose(1, 3), pose(2, 3)});
  rig.unit_m = 1;
  return rig;
}

Rig openCvRig(const Fields& fields) {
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
  Rig rig = rigOfProjections(fields.matrix<3, 4>("P1"), fields.matrix<3, 4>("P2"));
  rig.size = size;
  if (!fields.has(camera_name("1", "L"))) return rig;
  rig.raw = RawCameras{size, lens("1", "L"), lens("2", "R")};
  rig.raw->left.rotation = fields.matrix<3, 3>("R1");
  rig.raw->right.rotation = fields.matrix<3, 3>("R2");
  return rig;
}

Fields rosFields(const Path& path, const std::string& text) {
  const std::optional<Path> right = withWordReplaced(path, "left", "right");
  const std::optional<Path> other = right ? right : withWordReplaced(path, "right", "left");
  if (!other || !isPresent(*other)) {
    throw Error("it describes one camera. The two files must lie side by side, with left and right in their names");
  }
  Fields fields;
  fields.add(Fields::fromYaml(text), right ? "left/" : "right/");
  fields.add(orThrow(guarded([&] { return Fields::fromYaml(calibrationText(*other)); }), other->filename().string()),
             right ? "right/" : "left/");
  return fields;
}

Fields openCvFields(const Path& path, const std::string& text) {
  Fields fields = Fields::fromOpenCvStorage(text);
  for (const auto& other :
       {withWordReplaced(path, "intrinsic", "extrinsic"), withWordReplaced(path, "extrinsic", "intrinsic")}) {
    if (other && isPresent(*other)) {
      fields.add(orThrow(guarded([&] { return Fields::fromOpenCvStorage(calibrationText(*other)); }),
                         other->filename().string()));
    }
  }
  return fields;
}

Rig foreignRig(const Path& path, const std::string& text, KittiCameras kitti_cameras) {
  switch (dialectOf(text)) {
    case Dialect::kOpenCv:
      return openCvRig(openCvFields(path, text));
    case Dialect::kRos:
      return rosRig(rosFields(path, text));
    case Dialect::kOst:
      return rosRig(Fields::fromOst(text));
    case Dialect::kKalibr:
      return kalibrRig(Fields::fromYaml(text));
    case Dialect::kKitti:
      return kittiRig(Fields::fromAssignments(text), kitti_cameras);
    case Dialect::kMiddlebury:
      return middleburyRig(Fields::fromAssignments(text));
    case Dialect::kZed:
      throw Error(
          "it is a ZED camera's factory calibration, which Cairn does not read. Use the left.yaml and right.yaml or "
          "the bag of its ROS driver, or calibrate it with `stereo calibrate`");
    default:
      throw Error("it is no stereo calibration of Cairn, OpenCV, ROS, Kalibr, KITTI or Middlebury");
  }
}

Dialect dialectOfFile(const Path& path) {
  return guarded([&] { return dialectOf(calibrationText(path)); }).value_or(Dialect::kNone);
}

/// One file of each calibration in a folder. ROS writes ost.txt beside its two YAML files, and those are taken.
std::vector<Path> calibrationsIn(const Path& folder) {
  std::vector<Path> found;
  bool has_yaml = false;
  for (const Path& file : filesIn(folder)) {
    const std::string ending = lowered(file.extension().string());
    if (std::ranges::count(std::array{".yaml", ".yml", ".xml", ".json", ".txt"}, ending) == 0) continue;
    const Dialect dialect = dialectOfFile(file);
    const auto first = dialect == Dialect::kRos ? withWordReplaced(file, "right", "left")
                                                : withWordReplaced(file, "intrinsic", "extrinsic");
    if (dialect != Dialect::kNone && !(first && isPresent(*first))) found.push_back(file);
    has_yaml = has_yaml || dialect == Dialect::kRos;
  }
  if (has_yaml) std::erase_if(found, [](const Path& file) { return dialectOfFile(file) == Dialect::kOst; });
  return found;
}

}  // namespace

const Schema<RigOptions>& RigOptions::schema() {
  static const auto kSchema = [] {
    Schema<RigOptions> schema;
    schema.stages = {"Rig"};
    schema.declare(&RigOptions::focal_px,
                   {.name = "focal",
                    .label = "Focal length",
                    .unit = "px",
                    .min = 0,
                    .max = 100'000,
                    .help = "With a baseline, this stands in for a calibration of a rectified pair; 0 is unset."});
    schema.declare(
        &RigOptions::baseline,
        {.name = "baseline",
         .label = "Baseline",
         .help = "The distance between the cameras with its unit, such as 60mm. It overrides a calibration's."});
    schema.declare(
        &RigOptions::unit,
        {.name = "unit",
         .label = "Unit of the file",
         .help = "What 1 means in an OpenCV calibration: mm, m, or the side of a chessboard square, such as 25mm."});
    schema.declare(&RigOptions::rectified,
                   {.name = "rectified",
                    .label = "Already rectified",
                    .help = "The pictures have been rectified with this calibration, as ROS's image_rect are."});
    schema.declare(&RigOptions::kitti_cameras,
                   {.name = "kitti-cameras",
                    .label = "KITTI cameras",
                    .choices = {"colour", "grey"},
                    .help = "Which pair of a KITTI calibration took the pictures: 2 and 3, or 0 and 1."});
    return schema;
  }();
  return kSchema;
}

bool isCalibration(const Path& path) {
  if (!isFolder(path)) return dialectOfFile(path) != Dialect::kNone;
  return guarded([&] { return !calibrationsIn(path).empty(); }).value_or(false);
}

Result<Rig> loadCalibration(const Path& path, KittiCameras kitti_cameras) {
  return guarded([&] {
    if (isFolder(path)) {
      const std::vector<Path> files = calibrationsIn(path);
      if (files.size() != 1) throw Error("{}: it holds {} calibrations; name one file", path.string(), files.size());
      return orThrow(loadCalibration(files[0], kitti_cameras));
    }
    const std::string text = calibrationText(path);
    if (dialectOf(text) == Dialect::kCairn) return orThrow(loadRig(path));
    return orThrow(guarded([&] {
                     Rig rig = foreignRig(path, text, kitti_cameras);
                     rig.check();
                     return rig;
                   }),
                   path.string());
  });
}

Rig rigOfCameraInfo(const ros::CameraInfo& left, const ros::CameraInfo& right) {
  const auto lens = [](const ros::CameraInfo& camera) {
    return Lens{cv::Matx33d(camera.k.data()), camera.distortion, isFisheye(camera.distortion_model),
                cv::Matx33d(camera.r.data())};
  };
  if (left.width_px != right.width_px || left.height_px != right.height_px)
    throw Error("the left and the right camera differ in picture size");
  Rig rig = rigOfProjections(cv::Matx34d(left.p.data()), cv::Matx34d(right.p.data()));
  rig.size = {static_cast<int>(left.width_px), static_cast<int>(left.height_px)};
  rig.unit_m = 1;
  rig.raw = RawCameras{rig.size, lens(left), lens(right)};
  rig.check();
  return rig;
}

Result<std::optional<Rig>> chooseRig(const Path& path, const RigOptions& options, const std::optional<Rig>& recorded) {
  return guarded([&]() -> std::optional<Rig> {
    const bool typed = options.focal_px > 0;
    const bool described = !path.empty() || (recorded && !typed);
    if (!described && !typed && options.baseline.empty()) return std::nullopt;
    if (!described && (!typed || options.baseline.empty()))
      throw Error("without a calibration, both the focal length and the baseline are needed");
    if (!path.empty() && typed) throw Error("give a calibration or a focal length, not both");

    Rig rig = typed          ? Rig{.focal_px = options.focal_px, .focal_y_px = options.focal_px}
              : path.empty() ? *recorded
                             : orThrow(loadCalibration(path, options.kitti_cameras));
    if (!options.unit.empty()) {
      if (rig.unit_m) throw Error("the calibration states its own unit; to correct it, give the baseline");
      rig.unit_m = orThrow(parseLengthM(options.unit), "the unit");
    }
    if (!options.baseline.empty()) {
      rig.baseline = orThrow(parseLengthM(options.baseline), "the baseline");
      rig.unit_m = 1;
    }
    if (options.rectified) rig.raw.reset();
    rig.check();
    orThrow(guarded([&] { rig.checkUnit(); }), path.string());
    return rig;
  });
}

}  // namespace cairn::stereo
