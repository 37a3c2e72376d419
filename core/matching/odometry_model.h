#pragma once

#include "core/matching/uncertain_pose.h"

namespace cairn::matching {

/// Learns how a robot really moves for a step of its odometry. Each of the three errors is taken to be linear in the
/// distance and the turn, which covers a wrong scale, a veer, and a sensor that sits off the axle or askew.
class OdometryModel {
 public:
  [[nodiscard]] UncertainPose predict(const Pose& odometry_step) const;
  /// A Kalman update. Steps that are far from the prediction, such as slips, count for little.
  void learn(const Pose& odometry_step, const Pose& true_step);

  [[nodiscard]] double veerRadPerM() const { return errors_(2, 0); }

 private:
  /// The error in x, y and heading for each metre ahead and each radian turned.
  cv::Matx32d errors_;
  /// Of a row of those, in units of the noise over one metre.
  cv::Matx22d covariance_ = cv::Matx22d::diag({4, 4});
};

}  // namespace cairn::matching
