#include "core/matching/odometry_model.h"

namespace cairn::matching {
namespace {

/// What is left after calibration, over a metre or a radian. Typical of the wheeled robots in the Radish logs.
struct WheelNoise {
  static constexpr double kSlipM = 0.03;
  static constexpr double kWanderRad = 0.025;
  /// A radian of turning is as noisy as this much driving.
  static constexpr double kTurnAsM = 3;
  /// Even a standing robot's readings and odometry are not taken at the same instant.
  static constexpr double kLeastM = 0.01;
  /// The calibration itself changes, with the floor and the load.
  static constexpr double kChangePerM = 0.001;
};

double effortM(const Pose& step) {
  return WheelNoise::kLeastM + length(step.position) + WheelNoise::kTurnAsM * std::abs(step.heading_rad);
}

}  // namespace

UncertainPose OdometryModel::predict(const Pose& odometry_step) const {
  const cv::Vec2d motion(odometry_step.position.x_m, odometry_step.heading_rad);
  const cv::Vec3d step = vectorOf(odometry_step) + errors_ * motion;
  // A wrong calibration errs the same way step after step, so it is counted as over a whole metre.
  const double size = cv::norm(motion);
  const double doubt = size > 0 ? motion.dot(covariance_ * motion) / size : 0;
  return {{{step[0], step[1]}, step[2]},
          covarianceOf(WheelNoise::kSlipM, WheelNoise::kWanderRad) * (effortM(odometry_step) + doubt)};
}

void OdometryModel::learn(const Pose& odometry_step, const Pose& true_step) {
  const cv::Vec2d motion(odometry_step.position.x_m, odometry_step.heading_rad);
  const UncertainPose expected = predict(odometry_step);
  const double noise = effortM(odometry_step) * (1 + expected.chiSquareOf(true_step) / 9);
  const cv::Vec2d gain = covariance_ * motion / (motion.dot(covariance_ * motion) + noise);
  cv::Vec3d miss = vectorOf(true_step) - vectorOf(expected.pose);
  miss[2] = wrapped(miss[2]);
  errors_ += miss * gain.t();
  covariance_ -= gain * (covariance_ * motion).t();
  covariance_ += cv::Matx22d::diag({std::abs(motion[0]), std::abs(motion[1])}) * WheelNoise::kChangePerM;
}

}  // namespace cairn::matching
