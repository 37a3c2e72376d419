#include <ceres/loss_function.h>
#include <algorithm>

#include "core/mapping/pose_cost.h"
#include "core/mapping/walls.h"

namespace cairn::mapping {
namespace {

constexpr double kEchoSigmaM = 0.025;
constexpr double kSquareSigmaRad = radians(0.7);

/// The direction of a wall's normal, and its offset from the centre at which it was found.
using WallBlock = std::array<double, 2>;

class EchoOnWallCost final : public ceres::SizedCostFunction<1, 3, 2> {
 public:
  EchoOnWallCost(Point echo, Point centre) : echo_(echo), centre_(centre) {}

  bool Evaluate(double const* const* blocks, double* residuals, double** jacobians) const override {
    const Point lever = rotated(echo_, blocks[0][2]);
    const Point offset = Point{blocks[0][0], blocks[0][1]} + lever - centre_;
    const Point normal = (1 / kEchoSigmaM) * unitVector(blocks[1][0]);
    residuals[0] = dot(normal, offset) - blocks[1][1] / kEchoSigmaM;
    if (!jacobians) return true;
    if (jacobians[0]) std::ranges::copy(std::array{normal.x_m, normal.y_m, cross(lever, normal)}, jacobians[0]);
    if (jacobians[1]) std::ranges::copy(std::array{cross(normal, offset), -1 / kEchoSigmaM}, jacobians[1]);
    return true;
  }

 private:
  Point echo_;
  Point centre_;
};

/// One linear measurement of a wall.
class WallPriorCost final : public ceres::SizedCostFunction<1, 2> {
 public:
  WallPriorCost(WallBlock slope, double expected) : slope_(slope), expected_(expected) {}

  static WallPriorCost* ofDirection(double direction_rad, double sigma_rad) {
    return new WallPriorCost({1 / sigma_rad, 0}, direction_rad / sigma_rad);
  }

  bool Evaluate(double const* const* blocks, double* residuals, double** jacobians) const override {
    residuals[0] = slope_[0] * blocks[0][0] + slope_[1] * blocks[0][1] - expected_;
    if (jacobians && jacobians[0]) std::ranges::copy(slope_, jacobians[0]);
    return true;
  }

 private:
  WallBlock slope_;
  double expected_;
};

/// The echoes of fixed soundings, summed up in two residuals.
void addFixedEchoes(ceres::Problem& problem, const Wall& wall, const matching::LineFit& fit, double count,
                    WallBlock& block) {
  const matching::LineFit::Line fixed = fit.line(wall.line.normal);
  const double root = std::sqrt(count) / kEchoSigmaM;
  const Point offset = fixed.centre - wall.line.centre;
  const double lever_m = cross(wall.line.normal, offset);
  problem.AddResidualBlock(
      new WallPriorCost({root * lever_m, -root}, root * (lever_m * block[0] - dot(wall.line.normal, offset))), nullptr,
      block.data());
  if (fixed.along_m < 2 * kEchoSigmaM) return;
  problem.AddResidualBlock(WallPriorCost::ofDirection(block[0] + std::asin(cross(wall.line.normal, fixed.normal)),
                                                      1 / (root * fixed.along_m)),
                           nullptr, block.data());
}

}  // namespace

void adjustToWalls(std::span<Sounding> soundings, size_t first_free, const std::vector<Wall>& walls,
                   const WallDirections& directions) {
  if (first_free >= soundings.size()) return;
  ceres::CauchyLoss stray(1.5);
  ceres::CauchyLoss slipped(3);
  ceres::CauchyLoss askew(2);
  ceres::Problem problem(withSharedLosses());
  std::vector<PoseBlock> poses;
  for (const Sounding& sounding : soundings) poses.push_back(blockOf(sounding.pose));
  for (size_t i = first_free; i < soundings.size(); ++i) {
    const UncertainPose& step = soundings[i].step;
    problem.AddResidualBlock(new RelativePoseCost(step.pose, step.covariance.inv()), &slipped, poses[i - 1].data(),
                             poses[i].data());
  }
  problem.SetParameterBlockConstant(poses[first_free - 1].data());

  std::vector<WallBlock> blocks;
  blocks.reserve(walls.size());
  for (const Wall& wall : walls) {
    if (std::ranges::none_of(wall.members, [&](const Wall::Member& member) { return member.sounding >= first_free; }))
      continue;
    WallBlock& block = blocks.emplace_back(WallBlock{directionOf(wall.line.normal), 0});
    matching::LineFit fixed;
    double fixed_count = 0;
    for (const auto [sounding, echo] : wall.members) {
      const Point place = soundings[sounding].echoes[echo].surfel.place;
      if (sounding >= first_free) {
        problem.AddResidualBlock(new EchoOnWallCost(place, wall.line.centre), &stray, poses[sounding].data(),
                                 block.data());
      } else {
        fixed.add(soundings[sounding].pose.toOuter(place));
        ++fixed_count;
      }
    }
    if (fixed_count > 0) addFixedEchoes(problem, wall, fixed, fixed_count, block);
    const auto [usual_rad, trust] = directions.near(block[0]);
    if (wall.line.along_m > kLongWallM && trust > 0.1) {
      problem.AddResidualBlock(WallPriorCost::ofDirection(usual_rad, kSquareSigmaRad / trust), &askew, block.data());
    } else {
      problem.AddResidualBlock(WallPriorCost::ofDirection(block[0], 0.5), nullptr, block.data());
    }
  }
  // The window moves on little between calls, so each needs only a step or two.
  if (!minimise(problem, {.most_iterations = 2, .tolerance = 1e-2, .is_sparse = true, .is_nearly_linear = true})
           .is_usable)
    return;
  for (size_t i = first_free; i < soundings.size(); ++i) soundings[i].pose = poseOf(poses[i].data());
}

}  // namespace cairn::mapping
