#include "core/stereo/rig.h"

#include <array>
#include <opencv2/calib3d.hpp>

#include "core/common/json.h"
#include "core/common/text.h"

namespace cairn::stereo {
namespace {

constexpr FileFormat kRigFormat{kRigFormatName, 1};

}  // namespace

StereoRig rigOfProjections(const cv::Matx34d& left, const cv::Matx34d& right) {
  const auto differs = [&](int row, int column) { return std::abs(left(row, column) - right(row, column)) > 0.01; };
  const double baseline = (left(0, 3) - right(0, 3)) / left(0, 0);
  if (left(0, 0) > 0) checkSideBySide(baseline, (left(1, 3) - right(1, 3)) / left(1, 1));
  if (differs(0, 0) || differs(1, 1) || differs(1, 2)) {
    throw Error(
        "the two projections differ in focal length or in the principal point's row, so they are not of one rectified "
        "pair");
  }
  const double offset_px = right(0, 2) - left(0, 2);
  StereoRig rig{.focal_px = left(0, 0),
                .focal_y_px = left(1, 1),
                .centre = Spot{left(0, 2), left(1, 2)},
                .offset_px = offset_px,
                .farthest_px = -offset_px,
                .baseline = baseline};
  rig.check();
  return rig;
}

StereoRig rigOfPose(RawCameras cameras, const cv::Matx33d& rotation, const cv::Vec3d& translation) {
  checkLens(cameras.left, "left");
  checkLens(cameras.right, "right");
  checkRotation(rotation, "the rotation between the cameras");
  if (cameras.left.fisheye != cameras.right.fisheye) throw Error("only one of the two cameras is a fisheye");
  checkSideBySide(-translation[0], translation[1]);

  Lens& left = cameras.left;
  Lens& right = cameras.right;
  const cv::Size size =
      cameras.size.empty() ? cv::Size(cvRound(2 * left.camera(0, 2)), cvRound(2 * left.camera(1, 2))) : cameras.size;
  if (size.empty()) throw Error("the left principal point lies outside the picture");
  // OpenCV's own choice of a view fails for strong distortion. The left camera's, without its distortion, always does.
  const cv::Matx33d ideal = left.camera;
  cv::Matx34d unused_left;
  cv::Matx34d unused_right;
  cv::stereoRectify(ideal, cv::noArray(), ideal, cv::noArray(), size, rotation, translation, left.rotation,
                    right.rotation, unused_left, unused_right, cv::noArray());
  const double focal_px = (ideal(0, 0) + ideal(1, 1) + right.camera(0, 0) + right.camera(1, 1)) / 4;
  const cv::Vec3d axis = left.rotation * cv::Vec3d(0, 0, 1) + right.rotation * cv::Vec3d(0, 0, 1);
  StereoRig rig{.size = cameras.size,
                .focal_px = focal_px,
                .focal_y_px = focal_px,
                .centre = Spot{ideal(0, 2) - focal_px * axis[0] / axis[2], ideal(1, 2) - focal_px * axis[1] / axis[2]},
                .baseline = cv::norm(translation),
                .raw = cameras};
  rig.check();
  return rig;
}

Result<double> parseLengthM(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 4> kUnits = {
      {{"mm", 0.001}, {"cm", 0.01}, {"in", 0.0254}, {"m", 1}}};
  const std::string word = lowered(trimmed(text));
  for (const auto& [unit, unit_m] : kUnits) {
    if (!word.ends_with(unit)) continue;
    const std::string_view digits = trimmed(std::string_view(word).substr(0, word.size() - unit.size()));
    const std::optional<double> number = digits.empty() ? 1 : toNumber(digits);
    if (number && *number > 0) return *number * unit_m;
    break;
  }
  return tl::unexpected(Error("{} {}; write it as 60mm, 6cm, 0.06m or 2.4in", excerpt(text),
                              toNumber(word) ? "is a length without a unit" : "is no length above zero"));
}

Result<StereoRig> loadRig(const Path& path) {
  return guarded([&] { return readRig(JsonReader::open(path, kRigFormat)); });
}

Result<void> saveRig(const StereoRig& rig, const Path& path) {
  return guarded([&] {
    JsonWriter json(kRigFormat);
    writeRig(rig, json);
    orThrow(json.save(path));
  });
}

}  // namespace cairn::stereo
