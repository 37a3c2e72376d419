#pragma once

#include <opencv2/core.hpp>

#include "core/common/geometry.h"

namespace cairn::matching {

/// A covariance or an information matrix over x, y and heading.
using Matrix3 = cv::Matx33d;

inline Matrix3 covarianceOf(double sigma_m, double sigma_rad) {
  return Matrix3::diag({sigma_m * sigma_m, sigma_m * sigma_m, sigma_rad * sigma_rad});
}

inline cv::Vec3d vectorOf(const Pose& pose) { return {pose.position.x_m, pose.position.y_m, pose.heading_rad}; }

/// The pose that lies `share` of the way from `a` to `b`.
inline Pose blended(const Pose& a, const Pose& b, double share) {
  return {a.position + share * (b.position - a.position),
          wrapped(a.heading_rad + share * wrapped(b.heading_rad - a.heading_rad))};
}

/// Turns a small error in the frame of a pose into the error that it causes at `inner`, in the frame of that.
inline Matrix3 leverTo(const Pose& inner) {
  const auto [c, s] = unitVector(inner.heading_rad);
  const auto [x, y] = inner.position;
  return {c, s, s * x - c * y, -s, c, c * x + s * y, 0, 0, 1};
}

/// A pose with the covariance of its error, which is taken in the pose's own frame.
struct UncertainPose {
  Pose pose;
  Matrix3 covariance;

  /// This step followed by another, whose error is independent.
  [[nodiscard]] UncertainPose then(const UncertainPose& step) const {
    const Matrix3 lever = leverTo(step.pose);
    return {pose.toOuter(step.pose), lever * covariance * lever.t() + step.covariance};
  }
  [[nodiscard]] UncertainPose inverse() const { return UncertainPose{{}, covariance}.then({pose.toInner(Pose{}), {}}); }
  /// The squared Mahalanobis distance.
  [[nodiscard]] double chiSquareOf(const Pose& other) const {
    const cv::Vec3d error = vectorOf(pose.toInner(other));
    return error.dot(covariance.solve(error, cv::DECOMP_LU));
  }
  /// Along the direction that is least sure.
  [[nodiscard]] double sigmaM() const {
    const Matrix3& c = covariance;
    return std::sqrt((c(0, 0) + c(1, 1)) / 2 + length({(c(0, 0) - c(1, 1)) / 2, c(0, 1)}));
  }
  [[nodiscard]] double sigmaRad() const { return std::sqrt(covariance(2, 2)); }
};

}  // namespace cairn::matching
