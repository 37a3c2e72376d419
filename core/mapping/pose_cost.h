#pragma once

#include <ceres/problem.h>
#include <ceres/sized_cost_function.h>

#include <array>

#include "core/matching/uncertain_pose.h"

// What the solvers of this folder share. It brings in Ceres, so only their sources include it.
namespace cairn::mapping {

using PoseBlock = std::array<double, 3>;

inline PoseBlock blockOf(const Pose& pose) { return {pose.position.x_m, pose.position.y_m, pose.heading_rad}; }
inline Pose poseOf(const double* block) { return {{block[0], block[1]}, wrapped(block[2])}; }

/// For a problem whose loss functions live on the stack.
inline ceres::Problem::Options withSharedLosses() {
  ceres::Problem::Options options;
  options.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  options.disable_all_safety_checks = true;
  return options;
}

/// How far the second pose, as seen from the first, is from a measured one, in standard deviations.
class RelativePoseCost final : public ceres::SizedCostFunction<3, 3, 3> {
 public:
  RelativePoseCost(const Pose& measured, const matching::Matrix3& information) : measured_(measured) {
    // Cholesky's factor, written so that it bears a direction without information.
    matching::Matrix3 rest = information;
    for (int i = 0; i < 3; ++i) {
      if (rest(i, i) < 1e-6) continue;
      const cv::Matx13d row = rest.row(i) * (1 / std::sqrt(rest(i, i)));
      for (int j = 0; j < 3; ++j) root_(i, j) = row(j);
      rest -= row.t() * row;
    }
  }

  bool Evaluate(double const* const* blocks, double* residuals, double** jacobians) const override {
    const Pose from = poseOf(blocks[0]);
    const Pose to = poseOf(blocks[1]);
    const auto [c, s] = unitVector(from.heading_rad + measured_.heading_rad);
    const Point miss = to.position - from.toOuter(measured_.position);
    const matching::Matrix3 slope = root_ * matching::Matrix3(c, s, 0, -s, c, 0, 0, 0, 1);
    const double turn_rad = wrapped(to.heading_rad - from.heading_rad - measured_.heading_rad);
    std::copy_n((slope * cv::Vec3d(miss.x_m, miss.y_m, turn_rad)).val, 3, residuals);
    if (!jacobians) return true;
    const Point lever = to.position - from.position;
    const matching::Matrix3 by_from = slope * matching::Matrix3(-1, 0, lever.y_m, 0, -1, -lever.x_m, 0, 0, -1);
    if (jacobians[0]) std::copy_n(by_from.val, 9, jacobians[0]);
    if (jacobians[1]) std::copy_n(slope.val, 9, jacobians[1]);
    return true;
  }

 private:
  Pose measured_;
  matching::Matrix3 root_;
};

}  // namespace cairn::mapping
