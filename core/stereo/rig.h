#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

#include "core/common/files.h"
#include "core/stereo/landmark.h"

// Camera frames here are OpenCV's: x right, y down, z along the optical axis.
namespace cairn::stereo {

struct Lens {
  cv::Matx33d camera = cv::Matx33d::eye();
  /// OpenCV's coefficients; four for a fisheye.
  std::vector<double> distortion;
  bool fisheye = false;
  /// From the camera's frame into the rectified one.
  cv::Matx33d rotation = cv::Matx33d::eye();
};

/// Cameras whose pictures need rectifying.
struct RawCameras {
  /// Empty if the calibration does not say.
  cv::Size size;
  Lens left;
  Lens right;
};

/// Where a landmark is, seen from the left camera. Azimuth grows to the left, and elevation upwards.
struct Position {
  double depth_m = 0;
  double distance_m = 0;
  double azimuth_rad = 0;
  double elevation_rad = 0;
  /// The expected error of the distance.
  double sigma_m = 0;
};

/// Two fixed cameras. Depth is focal_px x baseline / (disparity + offset_px).
struct Rig {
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
};

/// From two rectified projection matrices. The baseline has the unit of their last columns. Throws Error.
Rig rigOfProjections(const cv::Matx34d& left, const cv::Matx34d& right);

/// From the pose of the right camera: a point p of the left frame is `rotation` p + `translation` there. Throws Error.
Rig rigOfPose(RawCameras cameras, const cv::Matx33d& rotation, const cv::Vec3d& translation);

/// A length that states its unit, such as "60 mm" or "0.12m". A unit alone is one of it.
[[nodiscard]] Result<double> parseLengthM(std::string_view text);

/// Cairn's own calibration file.
[[nodiscard]] Result<Rig> loadRig(const Path& path);
[[nodiscard]] Result<void> saveRig(const Rig& rig, const Path& path);
inline constexpr std::string_view kRigFormatName = "cairn-stereo-rig";

}  // namespace cairn::stereo
