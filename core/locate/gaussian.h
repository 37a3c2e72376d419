#pragma once

#include <opencv2/core/matx.hpp>

#include "core/common/geometry.h"

namespace cairn::locate {

/// Standard deviations, in the robot's own frame.
struct Spread {
  double along_m = 0;
  double side_m = 0;
  double turn_rad = 0;

  [[nodiscard]] cv::Matx33d covariance() const {
    return cv::Matx33d::diag({along_m * along_m, side_m * side_m, turn_rad * turn_rad});
  }
};

/// A pose and its uncertainty. Offsets from the mean are told in the mean's own frame: ahead, left and turned.
struct PoseGaussian {
  Pose mean;
  cv::Matx33d covariance;

  [[nodiscard]] Pose at(const cv::Vec3d& offset) const { return mean.toOuter(Pose{{offset[0], offset[1]}, offset[2]}); }
  [[nodiscard]] cv::Vec3d offsetOf(const Pose& pose) const {
    const Pose offset = mean.toInner(pose);
    return {offset.position.x_m, offset.position.y_m, offset.heading_rad};
  }
  [[nodiscard]] Spread spread() const {
    return {std::sqrt(covariance(0, 0)), std::sqrt(covariance(1, 1)), std::sqrt(covariance(2, 2))};
  }
  [[nodiscard]] double sigmaM() const { return std::sqrt(covariance(0, 0) + covariance(1, 1)); }
  /// In the frame that the mean is given in.
  [[nodiscard]] cv::Matx33d outerCovariance() const;
};

/// Of a covariance. A direction without any variance, as to the side of a route without headings, stays fixed.
cv::Matx33d informationOf(const cv::Matx33d& covariance);

/// Gauss-Newton on a pose with a Gaussian prior, for points of the robot that should lie on walls.
class PoseSolver {
 public:
  /// `normal_sigma_rad` is how far off the normals of the walls may be.
  PoseSolver(const PoseGaussian& prior, double normal_sigma_rad)
      : prior_(prior), normal_sigma_rad_(normal_sigma_rad), prior_information_(informationOf(prior.covariance)) {}

  /// Of the last solution from the prior's mean.
  [[nodiscard]] const cv::Vec3d& offset() const { return offset_; }
  [[nodiscard]] Pose pose() const { return prior_.at(offset_); }

  /// How far the prior lets `point` stray along `normal`, as a variance. Both are in the robot's frame.
  [[nodiscard]] double priorVariance(Point point, Point normal) const {
    const cv::Vec3d slope = slopeOf(point, normal);
    return slope.dot(prior_.covariance * slope);
  }
  /// At pose(), `point` lies `residual_m` along `normal` from where it should.
  void add(Point point, Point normal, double residual_m, double weight_per_m2) {
    const cv::Vec3d slope = slopeOf(point, normal);
    information_ += (weight_per_m2 * slope) * slope.t();
    gradient_ += weight_per_m2 * residual_m * slope;
  }
  /// Moves to the best pose for what has been added, and forgets that. Returns whether it has come to rest.
  bool step();

  [[nodiscard]] PoseGaussian posterior() const { return {pose(), covariance_}; }
  /// The square of how many of the prior's standard deviations the pose has moved.
  [[nodiscard]] double surprise() const { return offset_.dot(prior_information_ * offset_); }

 private:
  static cv::Vec3d slopeOf(Point point, Point normal) { return {normal.x_m, normal.y_m, cross(point, normal)}; }
  void discountAlongWalls();

  PoseGaussian prior_;
  double normal_sigma_rad_;
  cv::Matx33d prior_information_;
  cv::Vec3d offset_;
  cv::Matx33d covariance_ = prior_.covariance;
  cv::Matx33d information_;
  cv::Vec3d gradient_;
};

}  // namespace cairn::locate
