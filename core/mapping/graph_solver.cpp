#include <ceres/loss_function.h>

#include "core/mapping/graph.h"
#include "core/mapping/pose_cost.h"

namespace cairn::mapping {
namespace {

constexpr double kTieSigmaM = 0.03;

class TieCost final : public ceres::SizedCostFunction<2, 3, 3> {
 public:
  explicit TieCost(const NodeTie& tie) : points_{tie.from_point, tie.to_point} {}

  bool Evaluate(double const* const* blocks, double* residuals, double** jacobians) const override {
    const Point miss = poseOf(blocks[0]).toOuter(points_[0]) - poseOf(blocks[1]).toOuter(points_[1]);
    residuals[0] = miss.x_m / kTieSigmaM;
    residuals[1] = miss.y_m / kTieSigmaM;
    for (size_t side = 0; jacobians && side < 2; ++side) {
      const Point lever = rotated(points_.at(side), blocks[side][2]);
      const cv::Matx23d slope = cv::Matx23d(1, 0, -lever.y_m, 0, 1, lever.x_m) * ((side == 0 ? 1 : -1) / kTieSigmaM);
      if (jacobians[side]) std::copy_n(slope.val, 6, jacobians[side]);
    }
    return true;
  }

 private:
  std::array<Point, 2> points_;
};

}  // namespace

SolverSummary Graph::solve(size_t first_free, const Progress& progress) {
  std::vector<PoseBlock> blocks;
  blocks.reserve(size());
  for (const Pose& pose : poses_) blocks.push_back(blockOf(pose));
  // A link that disagrees is outvoted. A closure must pull from afar, and a step may have slipped.
  ceres::CauchyLoss outvoted(3);
  ceres::HuberLoss yielding(3);
  ceres::HuberLoss firm(10);
  ceres::Problem problem(withSharedLosses());
  for (const Edge& edge : edges_) {
    if (std::max(edge.from, edge.to) < first_free) continue;
    ceres::LossFunction* loss = edge.kind == Edge::Kind::kStep ? &yielding : &firm;
    if (edge.kind == Edge::Kind::kLink) loss = &outvoted;
    problem.AddResidualBlock(new RelativePoseCost(edge.measured.pose, edge.information), loss, blocks[edge.from].data(),
                             blocks[edge.to].data());
  }
  for (const NodeTie& tie : ties_) {
    problem.AddResidualBlock(new TieCost(tie), nullptr, blocks[tie.from].data(), blocks[tie.to].data());
  }
  for (size_t i = 0; i < size(); ++i) {
    const bool is_fixed = i < first_free || partOf(i) == i;
    if (is_fixed && problem.HasParameterBlock(blocks[i].data())) problem.SetParameterBlockConstant(blocks[i].data());
  }
  SolverSummary summary = minimise(
      problem,
      {.most_iterations = 40, .tolerance = first_free > 0 ? 1e-2 : 1e-4, .is_sparse = true, .is_nearly_linear = true},
      progress);
  for (size_t i = first_free; i < size(); ++i) poses_[i] = poseOf(blocks[i].data());
  return summary;
}

}  // namespace cairn::mapping
