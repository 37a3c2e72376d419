#include "core/omni/tracker.h"

#include <opencv2/core.hpp>

namespace cairn::omni {
namespace {

/// Odometry's variances grow with travel and turning, so the step size does not matter.
constexpr double kSlipM2PerM = 0.04 * 0.04;
constexpr double kVeerRad2PerM = radians(4) * radians(4);
constexpr double kTurnRad2PerRad = radians(4) * radians(4);
constexpr double kSeenHeadingRad = radians(3);
/// The chi-square of three dimensions that chance exceeds once in a thousand times.
constexpr double kGate = 16.3;
constexpr int kContradictionsToRestart = 3;
/// Errors of views from nearly one place are alike, so the pose is never much surer than a single view.
constexpr double kLeastShareOfSigma = 0.6;
constexpr double kLongestBlindTravelM = 2;

cv::Matx33d covarianceOf(const Estimate& estimate) {
  const double variance_m2 = estimate.sigma_m * estimate.sigma_m / 2 + 1e-8;
  return cv::Matx33d::diag({variance_m2, variance_m2, kSeenHeadingRad * kSeenHeadingRad});
}

}  // namespace

void Tracker::move(const Pose& motion) {
  const Point step = rotated(motion.position, pose_->heading_rad);
  const double travel_m = length(step);
  const cv::Matx33d slope(1, 0, -step.y_m, 0, 1, step.x_m, 0, 0, 1);
  covariance_ = slope * covariance_ * slope.t() +
                cv::Matx33d::diag({kSlipM2PerM * travel_m, kSlipM2PerM * travel_m,
                                   kVeerRad2PerM * travel_m + kTurnRad2PerRad * std::abs(motion.heading_rad)});
  pose_ = pose_->toOuter(motion);
  travel_since_m_ += travel_m;
}

bool Tracker::correct(const Estimate& estimate) {
  const Point offset = estimate.pose.position - pose_->position;
  const cv::Vec3d surprise(offset.x_m, offset.y_m, wrapped(estimate.pose.heading_rad - pose_->heading_rad));
  // The paper's methods do not see the heading, which then follows from the positions alone.
  cv::Matx33d noise = covarianceOf(estimate);
  if (model_.settings().method != Method::kMorph) noise(2, 2) = 1e3;
  const cv::Matx33d inverse = (covariance_ + noise).inv();
  if (surprise.dot(inverse * surprise) > kGate) return false;
  const cv::Vec3d change = covariance_ * (inverse * surprise);
  pose_ = Pose{pose_->position + Point{change[0], change[1]}, wrapped(pose_->heading_rad + change[2])};
  covariance_ -= covariance_ * inverse * covariance_;
  return true;
}

void Tracker::restart(const Estimate& estimate) {
  pose_ = estimate.pose;
  covariance_ = covarianceOf(estimate);
  if (model_.settings().method != Method::kMorph) covariance_(2, 2) = 1;
}

Result<Estimate> Tracker::step(const cv::Mat& panorama, const Pose& odometry) {
  return guarded([&] {
    if (pose_) move(last_odometry_.toInner(odometry));
    last_odometry_ = odometry;
    Estimate estimate;
    if (!panorama.empty()) {
      estimate = orThrow(model_.locatePanorama(panorama));
      bool is_believed = pose_ && estimate.is_located && correct(estimate);
      if (pose_ && !is_believed) {
        // Where places look alike, odometry tells which is meant.
        const Vicinity near{pose_->position, 4 * sigmaM() + 10 * last_sigma_m_};
        const Estimate nearby = orThrow(model_.locatePanorama(panorama, near));
        is_believed = nearby.is_located && correct(nearby);
        if (is_believed) estimate = nearby;
      }
      if (!is_believed && estimate.is_located && (!pose_ || ++contradictions_ >= kContradictionsToRestart)) {
        restart(estimate);
        is_believed = true;
      }
      if (is_believed) {
        last_sigma_m_ = estimate.sigma_m;
        travel_since_m_ = 0;
        contradictions_ = 0;
      }
    }
    if (!pose_) return estimate;
    estimate.pose = *pose_;
    estimate.sigma_m = std::max(sigmaM(), kLeastShareOfSigma * last_sigma_m_);
    estimate.is_located = contradictions_ == 0 && travel_since_m_ < kLongestBlindTravelM;
    return estimate;
  });
}

}  // namespace cairn::omni
