#pragma once

#include <optional>

#include "core/common/rig.h"
#include "core/matching/odometry_model.h"
#include "core/matching/scan_matcher.h"

namespace cairn::matching {

/// Follows a laser's motion by matching each scan against what the last metres showed. It corrects wheel odometry, or
/// stands in for it. It closes no loops, so it drifts slowly; mapping::Mapper does that.
class ScanOdometry {
 public:
  /// The rig must be a laser.
  explicit ScanOdometry(const Rig& rig) : outline_(rig) {}

  /// The robot's pose at this record. The first is that of its odometry, or zero.
  Pose take(std::span<const float> ranges_m, const std::optional<Pose>& odometry = std::nullopt);

  /// These describe the last record.
  [[nodiscard]] const Scan& scan() const { return scan_; }
  /// Whether it has moved on far enough to be added to the local map.
  [[nodiscard]] bool isKeyframe() const { return is_keyframe_; }
  /// False if the scan fitted nothing that was seen before, so that the step is a guess.
  [[nodiscard]] bool isTracking() const { return is_tracking_; }
  /// False if it is not tracking, or if the walls left a direction open, as a bare corridor does.
  [[nodiscard]] bool isConstrained() const { return is_constrained_; }
  /// How unsure the step was before the scan was matched.
  [[nodiscard]] const Matrix3& priorCovariance() const { return prior_covariance_; }

 private:
  [[nodiscard]] Match bestMatch(const std::vector<UncertainPose>& steps) const;
  void updateMap();

  LaserOutline outline_;
  OdometryModel wheels_;
  SurfaceMap map_;
  Scan scan_;
  std::optional<Pose> pose_;
  std::optional<Pose> odometry_;
  Pose last_step_;
  /// The motion since the odometry last changed. Odometry that is slower than the laser reports it late.
  Pose unreported_;
  Pose keyframe_;
  Matrix3 prior_covariance_;
  double usual_share_ = 0.8;
  double travel_m_ = 0;
  double pruned_at_m_ = 0;
  bool is_keyframe_ = false;
  bool is_tracking_ = true;
  bool is_constrained_ = true;
};

}  // namespace cairn::matching
