#pragma once

#include "core/common/schema.h"
#include "core/formats/ros/messages.h"
#include "core/stereo/rig.h"

namespace cairn::stereo {

enum class KittiCameras { kColour, kGrey };

/// What the user says about a rig, beside or instead of a calibration file.
struct RigOptions {
  double focal_px = 0;
  std::string baseline;
  std::string unit;
  bool rectified = false;
  KittiCameras kitti_cameras = KittiCameras::kColour;

  /// Nothing if none is given. Throws Error.
  [[nodiscard]] std::optional<double> baselineM() const;

  static const Schema<RigOptions>& schema();
  bool operator==(const RigOptions&) const = default;
};

/// What reading a calibration may depend on.
struct CalibrationUse {
  KittiCameras kitti_cameras = KittiCameras::kColour;
  /// Empty if it is not known.
  cv::Size picture;
  /// The user's, which stands in for one that is missing.
  std::optional<double> baseline_m;
};

/// Judged by the content, or for a folder by the names in it.
bool isCalibration(const Path& path);

/// Whether the rig depends on the size of the pictures, as a ZED's and an OAK's do.
bool servesSeveralSizes(const Path& path);

/// Reads Cairn's files and those of the usual programs and cameras, or a folder that holds one calibration.
/// Where a calibration is two files (left and right, or intrinsics and extrinsics), either one finds the other.
[[nodiscard]] Result<StereoRig> loadCalibration(const Path& path, KittiCameras kitti_cameras = KittiCameras::kColour);

/// From the two camera_info messages of a ROS stereo head. Throws Error.
StereoRig rigOfCameraInfo(const ros::CameraInfo& left, const ros::CameraInfo& right,
                          std::optional<double> baseline_m = {});

/// The rig of a calibration file (`path` may be empty) and the options; without a file or a typed focal length, the one
/// that came with the pictures. Nothing if there is none.
[[nodiscard]] Result<std::optional<StereoRig>> chooseRig(const Path& path, const RigOptions& options,
                                                         const std::optional<StereoRig>& recorded = {},
                                                         cv::Size picture = {});

}  // namespace cairn::stereo
