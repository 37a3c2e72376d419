#pragma once

#include <opencv2/core/types.hpp>
#include <optional>

#include "core/common/files.h"
#include "core/common/gaze.h"
#include "core/stereo/detect/attention.h"

// The head's frame has its origin midway between the cameras, x forward, y to the left camera and z up.
namespace cairn::stereo {

/// The paper's seven coordinates of a target.
struct TargetCoordinates {
  Spot left;
  Spot right;
  Gaze gaze;
};

/// A place in the head's frame. Azimuth grows to the left, and elevation upwards.
struct Bearing {
  double azimuth_rad = 0;
  double elevation_rad = 0;
  double distance_m = 0;
  /// The expected error of the distance, where it is known.
  double sigma_m = std::nan("");

  static Bearing of(const cv::Vec3d& point_m);
  [[nodiscard]] cv::Vec3d point() const;
};

/// A camera that turns about its optical centre, with its axis through the middle of the picture.
struct HeadCamera {
  double focal_px = 820;
  /// A pixel r focal lengths from the middle looks along r (1 + distortion r^2).
  double distortion = 0;
  /// Where it really points when its head reports zero, and how it is turned about its axis.
  double pan_zero_rad = 0;
  double tilt_zero_rad = 0;
  double roll_rad = 0;
};

/// One camera at one gaze.
class CameraPose {
 public:
  CameraPose(const HeadCamera& camera, cv::Size size, double left_m, double pan_rad, double tilt_rad);

  [[nodiscard]] const cv::Vec3d& origin() const { return origin_; }
  /// Of unit length.
  [[nodiscard]] cv::Vec3d ray(Spot pixel) const;
  /// A point behind the camera lands far outside the picture.
  [[nodiscard]] Spot project(const cv::Vec3d& point_m) const;

 private:
  HeadCamera camera_;
  Spot middle_;
  cv::Vec3d origin_;
  /// Its columns are the picture's right, the picture's down, and the optical axis.
  cv::Matx33d axes_;
};

/// The geometry of two pan-tilt cameras.
struct HeadModel {
  cv::Size size{768, 576};
  double baseline_m = 0.2;
  std::array<HeadCamera, 2> cameras;
  /// How far a head's true angle strays from the one that it reports.
  double angle_sigma_rad = radians(0.01);
  /// Whether it describes the simulator's head.
  bool simulated = false;

  [[nodiscard]] CameraPose pose(Eye eye, const Gaze& gaze) const;
  /// The gaze that centres a point in both pictures, as far as one tilt can.
  [[nodiscard]] Gaze gazeAt(const cv::Vec3d& point_m) const;
  /// Where a left pixel can appear in the right picture, from `nearest_m` outwards.
  [[nodiscard]] SearchLine searchLine(const Gaze& gaze, Spot left, double nearest_m) const;
  /// The point midway between the two rays where they pass closest. Nothing if they do not converge.
  [[nodiscard]] std::optional<Bearing> triangulate(const TargetCoordinates& seen, double sigma_px) const;
};

[[nodiscard]] Result<HeadModel> loadHeadModel(const Path& path);
[[nodiscard]] Result<void> saveHeadModel(const HeadModel& model, const Path& path);

}  // namespace cairn::stereo
