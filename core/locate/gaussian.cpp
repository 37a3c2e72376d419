#include "core/locate/gaussian.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace cairn::locate {

cv::Matx33d PoseGaussian::outerCovariance() const {
  const Point ahead = unitVector(mean.heading_rad);
  const cv::Matx33d axes(ahead.x_m, -ahead.y_m, 0, ahead.y_m, ahead.x_m, 0, 0, 0, 1);
  return axes * covariance * axes.t();
}

cv::Matx33d informationOf(const cv::Matx33d& covariance) { return (covariance + 1e-10 * cv::Matx33d::eye()).inv(); }

// The normals of a wall that is drawn in cells are a few degrees off, so that even a bare corridor seems to tell how
// far along it the robot is. That much information is taken away from the weakest direction.
void PoseSolver::discountAlongWalls() {
  const double half_sum = (information_(0, 0) + information_(1, 1)) / 2;
  const Point lean{(information_(0, 0) - information_(1, 1)) / 2, information_(0, 1)};
  const double weakest = half_sum - length(lean);
  const double spurious = 2 * half_sum * normal_sigma_rad_ * normal_sigma_rad_;
  if (weakest >= 20 * spurious) return;
  const Point across = unitVector(directionOf(lean) / 2);
  const cv::Vec3d along(-across.y_m, across.x_m, 0);
  const double kept = weakest > spurious ? std::sqrt(1 - spurious / weakest) : 0;
  const cv::Matx33d shrink = cv::Matx33d::eye() - ((1 - kept) * along) * along.t();
  information_ = shrink * information_ * shrink;
  gradient_ = shrink * gradient_;
}

bool PoseSolver::step() {
  discountAlongWalls();
  covariance_ = (prior_information_ + information_).inv();
  const cv::Vec3d change = covariance_ * (prior_information_ * offset_ + gradient_);
  offset_ -= change;
  information_ = {};
  gradient_ = {};
  return std::abs(change[0]) + std::abs(change[1]) + 3 * std::abs(change[2]) < 0.01;
}

}  // namespace cairn::locate
