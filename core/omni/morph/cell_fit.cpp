#include "core/omni/morph/cell_fit.h"

#include <opencv2/core.hpp>

#include "core/omni/camera/unwrapper.h"
#include "core/omni/morph/appearance.h"

namespace cairn::omni {
namespace {

constexpr double kMisfitWindowDeg = 8;
/// A blend of two views has less noise than either, which would draw every estimate toward the middle of its cell.
/// This much of their difference is put back.
constexpr double kBlendNoise = 0.25;

float medianOfSome(const Ring& ring) {
  std::vector<float> some;
  for (size_t i = 0; i < ring.values().size(); i += 23) some.push_back(ring.values()[i]);
  const auto middle = some.begin() + std::ssize(some) / 2;
  std::ranges::nth_element(some, middle);
  return *middle;
}

Ring pixelWeights(const Ring& appearance, const Ring& expected, std::span<const double> elevations_rad) {
  const int width = appearance.width();
  const Ring misfit = pointwise([](float a, float b) { return (a - b) * (a - b); }, appearance, expected)
                          .blurred(kMisfitWindowDeg * width / 360);
  const float usual = medianOfSome(misfit) + 1e-3F;
  Ring weights = pointwise([usual](float local) { return usual / (usual + local); }, misfit);
  // Far from the horizon a pixel covers less of the scene, and a tilt moves it more.
  std::vector<float> row_weights;
  for (const double elevation_rad : elevations_rad)
    row_weights.push_back(static_cast<float>(std::pow(std::cos(elevation_rad), 2)));
  const Difference difference(appearance, expected);
  for (int sector = 0; sector < Difference::kSectorCount; ++sector) {
    const float open = difference.isBlocked(sector) ? 0 : 1;
    for (int x = Difference::firstColumnOf(sector, width); x < Difference::firstColumnOf(sector + 1, width); ++x) {
      const auto column = weights.columns(x);
      for (size_t y = 0; y < column.size(); ++y) column[y] *= open * row_weights[y];
    }
  }
  return weights;
}

/// The cost over one cell, from products alone, with the best turn and tilt for each place already taken out.
struct CellCost {
  const Cell& cell;
  double seen = 0;
  cv::Vec6d shared;
  cv::Matx66d nodes;

  [[nodiscard]] cv::Vec6d weightsAt(const Shares& shares) const { return cv::Vec6d(cell.weightsAt(shares).data()); }

  [[nodiscard]] double at(const Shares& shares) const {
    const cv::Vec6d weights = weightsAt(shares);
    double noise = 0;
    for (size_t side = 0; side < cell.roughnesses.size(); ++side) {
      noise += kBlendNoise * cell.roughnesses[side] * shares[side] * shares[(side + 1) % 3];
    }
    return 1 - weights.dot(shared) / std::sqrt(seen * weights.dot(nodes * weights) * (1 + noise) + 1e-12);
  }
};

/// A coarse lattice, then ever smaller moves of a share from one corner to another.
Shares cheapestShares(const CellCost& cost) {
  constexpr int kLattice = 6;
  const size_t corners = cost.cell.corners;
  Shares best{1, 0, 0};
  double least = cost.at(best);
  const auto consider = [&](const Shares& shares) {
    const double value = cost.at(shares);
    if (!(value < least)) return false;
    least = value;
    best = shares;
    return true;
  };
  for (int third = 0; third <= (corners == 3 ? kLattice : 0); ++third) {
    for (int second = 0; second + third <= kLattice; ++second) {
      consider({1.0 * (kLattice - second - third) / kLattice, 1.0 * second / kLattice, 1.0 * third / kLattice});
    }
  }
  for (double step = 0.5 / kLattice; step > 2e-3;) {
    bool has_moved = false;
    for (size_t move = 0; move < corners * corners; ++move) {
      const size_t from = move / corners;
      const size_t to = move % corners;
      if (from == to || best[from] == 0) continue;
      Shares shares = best;
      shares[to] += std::min(step, best[from]);
      shares[from] -= std::min(step, best[from]);
      has_moved = consider(shares) || has_moved;
    }
    if (!has_moved) step /= 2;
  }
  return best;
}

/// Gauss and Newton's view of the cost around a place, in the directions from the first corner to the others.
struct CostSlopes {
  cv::Matx<double, 6, 2> views;
  cv::Matx22d positions;
  cv::Matx22d inverse_curvature;
  double energy = 0;

  CostSlopes(const CellCost& cost, const Shares& shares) {
    constexpr double kStep = 1e-3;
    const cv::Vec6d weights = cost.weightsAt(shares);
    const cv::Vec6d pull = cost.nodes * weights;
    energy = weights.dot(pull) + 1e-12;
    for (int way = 0; way + 1 < static_cast<int>(cost.cell.corners); ++way) {
      Shares moved = shares;
      moved[0] -= kStep;
      moved[static_cast<size_t>(way) + 1] += kStep;
      cv::Vec6d slope = (cost.weightsAt(moved) - weights) / kStep;
      slope -= weights * (slope.dot(pull) / energy);
      for (int node = 0; node < 6; ++node) views(node, way) = slope[node];
      const Point shift = (1 / kStep) * (cost.cell.positionAt(moved) - cost.cell.positionAt(shares));
      positions(0, way) = shift.x_m;
      positions(1, way) = shift.y_m;
    }
    inverse_curvature = (views.t() * cost.nodes * views * (1 / energy) + cv::Matx22d::eye() * 1e-4).inv();
  }
};

/// Taken in the middle of the cell: near a corner, that view's own noise would pass for a steep slope.
double spreadM2(const CellCost& cost, double least_cost) {
  const CostSlopes slopes(cost, cost.cell.corners == 3 ? Shares{1 / 3.0, 1 / 3.0, 1 / 3.0} : Shares{0.5, 0.5, 0});
  return 2 * std::max(least_cost, 0.0) * cv::trace(slopes.positions * slopes.inverse_curvature * slopes.positions.t());
}

Point overshootAt(const CellCost& cost, const Shares& shares) {
  if (std::ranges::min(std::span(shares).first(cost.cell.corners)) > 0) return {};
  const CostSlopes slopes(cost, shares);
  const cv::Vec2d step = slopes.positions * (slopes.inverse_curvature * (slopes.views.t() * cost.shared));
  return (1 / std::sqrt(slopes.energy * cost.seen + 1e-12)) * Point{step[0], step[1]};
}

}  // namespace

std::array<double, 6> Cell::weightsAt(const Shares& shares) const {
  std::array<double, 6> weights{};
  for (size_t i = 0; i < corners; ++i) weights[i] = shares[i] * (2 * shares[i] - 1);
  for (size_t i = 0; i < roughnesses.size(); ++i) weights[corners + i] = 4 * shares[i] * shares[(i + 1) % 3];
  return weights;
}

Point Cell::positionAt(const Shares& shares) const {
  const auto weights = weightsAt(shares);
  Point position = positions[0];
  for (size_t node = 1; node < positions.size(); ++node)
    position = position + weights[node] * (positions[node] - positions[0]);
  return position;
}

CellFitter::CellFitter(const Ring& appearance, const Ring& expected, std::span<const double> elevations_rad)
    : weights_(pixelWeights(appearance, expected, elevations_rad)) {
  const int width = appearance.width();
  const Ring both = pointwise([](float a, float b) { return 0.5F * (a + b); }, appearance, expected);
  const Ring down = both.slopeDown();
  basis_ = {appearance, both.slopeRight(), Ring(width, down.height()), Ring(width, down.height())};
  std::vector<float> tangents;
  for (const double elevation_rad : elevations_rad) tangents.push_back(static_cast<float>(std::tan(elevation_rad)));
  for (int x = 0; x < width; ++x) {
    const auto bearing_rad = static_cast<float>(bearingOfColumn(x, width));
    const float sine = std::sin(bearing_rad);
    const float cosine = std::cos(bearing_rad);
    const float* lift = down.columns(x).data();
    const float* slide = basis_[1].columns(x).data();
    float* pitch = basis_[2].columns(x).data();
    float* roll = basis_[3].columns(x).data();
    for (size_t y = 0; y < tangents.size(); ++y) {
      pitch[y] = cosine * lift[y] + sine * tangents[y] * slide[y];
      roll[y] = sine * lift[y] - cosine * tangents[y] * slide[y];
    }
  }
  for (size_t i = 0; i < basis_.size(); ++i) {
    const Ring weighted = pointwise(std::multiplies(), basis_[i], weights_);
    for (size_t j = 0; j <= i; ++j) {
      products_[i][j] = products_[j][i] = sumOfProducts(weighted.values(), basis_[j].values());
    }
  }
}

CellFitter::Fit CellFitter::fit(const Cell& cell) const {
  cv::Matx33d motions = cv::Matx33d::eye() * (1e-4 * products_[0][0] + 1e-6);
  cv::Vec3d seen_by_motion;
  for (size_t i = 0; i < kMotions; ++i) {
    seen_by_motion.val[i] = products_[0][i + 1];
    for (size_t j = 0; j < kMotions; ++j) motions.val[kMotions * i + j] += products_[i + 1][j + 1];
  }
  CellCost cost{cell};
  cv::Matx<double, kMotions, 6> nodes_by_motion;
  for (size_t i = 0; i < cell.views.size(); ++i) {
    const Ring weighted = pointwise(std::multiplies(), cell.views[i], weights_);
    cost.shared.val[i] = sumOfProducts(weighted.values(), basis_[0].values());
    for (size_t j = 0; j < kMotions; ++j)
      nodes_by_motion.val[6 * j + i] = sumOfProducts(weighted.values(), basis_[j + 1].values());
    for (size_t j = 0; j <= i; ++j) {
      cost.nodes.val[6 * i + j] = cost.nodes.val[6 * j + i] = sumOfProducts(weighted.values(), cell.views[j].values());
    }
  }
  const cv::Matx33d inverse = motions.inv();
  cost.seen = products_[0][0] - seen_by_motion.dot(inverse * seen_by_motion);
  cost.shared -= nodes_by_motion.t() * (inverse * seen_by_motion);
  cost.nodes -= nodes_by_motion.t() * inverse * nodes_by_motion;

  Fit fit{.shares = cheapestShares(cost), .expected = Ring(weights_.width(), weights_.height())};
  fit.cost = cost.at(fit.shares);
  fit.spread_m2 = spreadM2(cost, fit.cost);
  fit.overshoot = overshootAt(cost, fit.shares);
  cv::Vec6d weights = cost.weightsAt(fit.shares);
  weights *= std::sqrt(cost.seen / (weights.dot(cost.nodes * weights) + 1e-12));
  const cv::Vec3d motion = inverse * (seen_by_motion - nodes_by_motion * weights);
  fit.turn_rad = -motion[0] * 2 * kPi / weights_.width();
  for (size_t i = 0; i < cell.views.size(); ++i) addScaled(fit.expected, weights.val[i], cell.views[i]);
  for (size_t i = 1; i < kMotions; ++i) addScaled(fit.expected, motion.val[i], basis_[i + 1]);
  return fit;
}

}  // namespace cairn::omni
