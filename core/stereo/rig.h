#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

#include "core/common/files.h"
#include "core/common/stereo_rig.h"
#include "core/stereo/landmark.h"

namespace cairn::stereo {

/// Where a landmark is, seen from the left camera. Azimuth grows to the left, and elevation upwards.
struct Position {
  double depth_m = 0;
  double distance_m = 0;
  double azimuth_rad = 0;
  double elevation_rad = 0;
  /// The expected error of the distance.
  double sigma_m = 0;
};

/// From two rectified projection matrices. The baseline has the unit of their last columns. Throws Error.
StereoRig rigOfProjections(const cv::Matx34d& left, const cv::Matx34d& right);

/// From the pose of the right camera: a point p of the left frame is `rotation` p + `translation` there. Throws Error.
StereoRig rigOfPose(RawCameras cameras, const cv::Matx33d& rotation, const cv::Vec3d& translation);

/// A length that states its unit, such as "60 mm" or "0.12m". A unit alone is one of it.
[[nodiscard]] Result<double> parseLengthM(std::string_view text);

/// Cairn's own calibration file.
[[nodiscard]] Result<StereoRig> loadRig(const Path& path);
[[nodiscard]] Result<void> saveRig(const StereoRig& rig, const Path& path);
inline constexpr std::string_view kRigFormatName = "cairn-stereo-rig";

}  // namespace cairn::stereo
