#include "core/mapping/patch.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <opencv2/imgproc.hpp>

namespace cairn::mapping {
namespace {

constexpr double kPatchCellM = 0.15;
// A small error in heading moves farther echoes by more than a cell.
constexpr double kPatchReachM = 12;
constexpr double kFreeReachM = 6;
constexpr double kCoincideWithinM = 0.1;

}  // namespace

size_t facingOf(const Surfel& surfel) {
  if (!surfel.is_flat) return 8;
  const auto [x, y] = surfel.normal;
  constexpr double kSineOfHalfASector = 0.3827;
  if (std::abs(y) < kSineOfHalfASector) return x > 0 ? 0 : 4;
  if (std::abs(x) < kSineOfHalfASector) return y > 0 ? 2 : 6;
  if (y > 0) return x > 0 ? 1 : 3;
  return x > 0 ? 7 : 5;
}

std::vector<PlacedNode> trackedAround(const Graph& graph, size_t centre, size_t first, size_t last) {
  std::vector<PlacedNode> nodes;
  for (size_t i = first; i <= last; ++i) {
    nodes.push_back({&graph.node(i), graph.node(centre).tracked.toInner(graph.node(i).tracked)});
  }
  return nodes;
}

Patch::Patch(const std::vector<PlacedNode>& nodes) {
  matching::Bounds bounds;
  for (const PlacedNode& placed : nodes) {
    bounds.include(placed.pose.position - Point{kPatchReachM, kPatchReachM});
    bounds.include(placed.pose.position + Point{kPatchReachM, kPatchReachM});
  }
  matching::OccupancyCounter counter(bounds, kPatchCellM, 3);
  for (const auto& [node, pose] : nodes) {
    const matching::Transform frame(pose);
    for (const Surfel& surfel : node->outline) {
      const double free_share = std::min(1.0, kFreeReachM / length(surfel.place));
      counter.addPass(pose.position, frame.toOuter(free_share * surfel.place));
      counter.addEcho(frame.toOuter(surfel.place));
    }
  }
  Scan kept;
  for (const auto& [node, pose] : nodes) {
    const matching::Transform frame(pose);
    kept.clear();
    for (const Surfel& own : node->outline) {
      if (length(own.place) > kPatchReachM) continue;
      // Beams went through a passer-by's place at other times, and on behind it.
      const Surfel seen = own.movedBy(frame);
      const cv::Point cell = counter.cellOf(seen.place);
      const bool has_moved = counter.passes()(cell) > 2 * counter.echoes()(cell) &&
                             counter.passes()(counter.cellOf(seen.place - 1.5 * kPatchCellM * seen.normal)) > 1;
      if (!has_moved) kept.push_back(seen);
    }
    surfaces_.add(kept, {});
  }
  cv::Mat1b is_near_echo;
  cv::dilate(counter.echoes() > 0, is_near_echo, {});
  is_free_ = (counter.passes() > 1) & ~is_near_echo;
  corner_ = counter.corner();
}

double Patch::conflictM(const Scan& surfels, const Pose& pose) const {
  const matching::Transform frame({pose.position - corner_, pose.heading_rad});
  double conflict_m = 0;
  for (const Surfel& surfel : surfels) {
    const Point place = (1 / kPatchCellM) * frame.toOuter(surfel.place);
    const bool is_inside = place.x_m >= 0 && place.y_m >= 0 && place.x_m < is_free_.cols && place.y_m < is_free_.rows;
    // What is not flat is often a passer-by.
    if (is_inside && is_free_(static_cast<int>(place.y_m), static_cast<int>(place.x_m))) {
      conflict_m += (surfel.is_flat ? 1 : 0.25) * kOutlineSpacingM;
    }
  }
  return conflict_m;
}

Agreement Patch::agreementWith(const Patch& other, const Pose& pose) const {
  const matching::Transform frame(pose);
  std::array<double, 9> shared_m{};
  // Directions are counted from that of the longest walls, lest those fall on the border between two.
  Point fourfold;
  for (const Surfel& own : other.surfels()) {
    const Point twofold{own.normal.x_m * own.normal.x_m - own.normal.y_m * own.normal.y_m,
                        2 * own.normal.x_m * own.normal.y_m};
    if (own.is_flat) {
      fourfold = fourfold + Point{twofold.x_m * twofold.x_m - twofold.y_m * twofold.y_m, 2 * twofold.x_m * twofold.y_m};
    }
  }
  const matching::Transform squared({{}, -directionOf(fourfold) / 4});
  for (const Surfel& own : other.surfels()) {
    const Surfel seen = own.movedBy(frame);
    const Surfel* const known = surfaces_.nearest(seen, 1.2 * kOutlineSpacingM);
    if (!known) continue;
    const Point miss = seen.place - known->place;
    const double miss_m = known->is_flat ? dot(miss, known->normal) : length(miss);
    const double closeness = std::max(0.0, 1 - miss_m * miss_m / (kCoincideWithinM * kCoincideWithinM));
    shared_m.at(facingOf(own.movedBy(squared))) += closeness * kOutlineSpacingM;
  }
  Agreement agreement{.conflict_m =
                          conflictM(other.surfels(), pose) + other.conflictM(surfels(), pose.toInner(Pose{}))};
  for (const double length_m : shared_m) {
    agreement.shared_m += length_m;
    // The offset keeps a lone surfel from counting for much.
    agreement.detail += std::sqrt(length_m + 0.25) - 0.5;
  }
  return agreement;
}

}  // namespace cairn::mapping
