#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "core/common/spot.h"

namespace cairn {
class JsonReader;
class JsonWriter;
}  // namespace cairn

// The description of a stereo pair. Camera frames here are OpenCV's: x right, y down, z along the optical axis.
namespace cairn::stereo {

struct Lens {
  cv::Matx33d camera = cv::Matx33d::eye();
  /// OpenCV's coefficients; four for a fisheye.
  std::vector<double> distortion;
  bool fisheye = false;
  /// From the camera's frame into the rectified one.
  cv::Matx33d rotation = cv::Matx33d::eye();

  bool operator==(const Lens&) const = default;
};

/// Cameras whose pictures need rectifying.
struct RawCameras {
  /// Empty if the calibration does not say.
  cv::Size size;
  Lens left;
  Lens right;

  bool operator==(const RawCameras&) const = default;
};

/// Two fixed cameras. Depth is focal_px x baseline / (disparity + offset_px).
struct StereoRig {
  /// Of the rectified pictures; empty if unknown.
  cv::Size size;
  double focal_px = 0;
  double focal_y_px = 0;
  /// The left principal point; without it, the middle of the picture.
  std::optional<Spot> centre;
  /// How much further right the right principal point lies.
  double offset_px = 0;
  /// The least disparity that a pair can show.
  double farthest_px = 0;
  double baseline = 0;
  /// The unit of `baseline`, unless the calibration leaves it open.
  std::optional<double> unit_m;
  std::optional<RawCameras> raw;
  /// Whether it describes the simulator's cameras.
  bool simulated = false;

  [[nodiscard]] std::optional<double> baselineM() const {
    return unit_m ? std::optional(baseline * *unit_m) : std::nullopt;
  }

  /// Throws an Error if the numbers cannot be those of a left and a right camera.
  void check() const;
  /// Whether pictures of this size are raw. Throws an Error if the calibration is for another size.
  [[nodiscard]] bool needsRectifying(cv::Size picture) const;
  /// Throws an Error if the baseline has no unit.
  void checkUnit() const;

  bool operator==(const StereoRig&) const = default;
};

// These throw Error.
void checkLens(const Lens& lens, std::string_view side);
void checkRotation(const cv::Matx33d& matrix, std::string_view subject);
/// For a right camera that lies so far to the right of the left one, and so far below it.
void checkSideBySide(double right_m, double down_m);
StereoRig readRig(const JsonReader& json);
void writeRig(const StereoRig& rig, JsonWriter& json);

}  // namespace cairn::stereo
