#include "core/route/evidence/skyline_match.h"

#include "core/route/chain.h"

namespace cairn::route {
namespace {

constexpr size_t kSectorColumns = Skyline::kColumns / Skyline::kSectors;
constexpr size_t kSectorSize = kSectorColumns * Skyline::kRows;
constexpr int kNearnessSteps = 40;
constexpr double kNearnessStepPerM = 0.05;
// Straight ahead and behind nothing shifts, and this is taken.
constexpr double kUsualNearnessPerM = 0.25;
constexpr double kFarthestNeighbourM = 2.5;

/// A blank sector is like nothing, not even another blank one.
double scaleOf(const int8_t* sector) {
  constexpr double kFaint = 0.15 * Skyline::kUsualContrast;
  return 1 / std::sqrt(productOf(sector, sector, kSectorSize) + kFaint * kFaint * kSectorSize);
}

struct Neighbour {
  SkylineMatch match;
  Pose pose;
};

using Likenesses = std::array<std::array<double, kNearnessSteps>, Skyline::kSectors>;

/// Odometry may be a few degrees off, so the turn that explains the neighbour best is taken.
Likenesses likenessesIn(const Neighbour& neighbour, const Skyline& skyline) {
  Likenesses best{};
  double best_total = -std::numeric_limits<double>::infinity();
  for (const double turn_deg : {0.0, -1.5, 1.5, -3.0, 3.0}) {
    const Pose pose{neighbour.pose.position, neighbour.pose.heading_rad + radians(turn_deg)};
    Likenesses tried{};
    double total = -0.1 * std::abs(turn_deg);
    for (size_t sector = 0; sector < Skyline::kSectors; ++sector) {
      for (size_t step = 0; step < kNearnessSteps; ++step) {
        tried[sector][step] =
            neighbour.match.likeness(skyline, sector, static_cast<double>(step) * kNearnessStepPerM, pose);
      }
      total += std::ranges::max(tried[sector]);
    }
    if (total > best_total) {
      best_total = total;
      best = tried;
    }
  }
  return best;
}

void fitNearness(Skyline& skyline, const std::vector<Neighbour>& neighbours) {
  std::vector<Likenesses> likenesses;
  likenesses.reserve(neighbours.size());
  for (const Neighbour& neighbour : neighbours) likenesses.push_back(likenessesIn(neighbour, skyline));
  for (size_t sector = 0; sector < Skyline::kSectors; ++sector) {
    double best = -std::numeric_limits<double>::infinity();
    for (size_t step = 0; step < kNearnessSteps; ++step) {
      const double nearness_per_m = static_cast<double>(step) * kNearnessStepPerM;
      double score = -0.15 * std::abs(nearness_per_m - kUsualNearnessPerM);
      for (const Likenesses& one : likenesses) score += one[sector][step];
      if (score <= best) continue;
      best = score;
      skyline.nearness_per_m[sector] = static_cast<float>(nearness_per_m);
    }
  }
}

}  // namespace

Point sectorDirection(size_t sector) {
  static const auto kDirections = [] {
    std::array<Point, Skyline::kSectors> directions;
    for (size_t i = 0; i < directions.size(); ++i) {
      directions[i] = unitVector(2 * kPi * (static_cast<double>(i) + 0.5) / Skyline::kSectors);
    }
    return directions;
  }();
  return kDirections[sector];
}

SkylineMatch::SkylineMatch(const Skyline& seen) : contrast_(seen.contrast) {
  contrast_.insert(contrast_.end(), seen.contrast.begin(), seen.contrast.begin() + kSectorSize);
  for (size_t column = 0; column <= Skyline::kColumns; ++column) {
    scales_.push_back(scaleOf(&contrast_[column * Skyline::kRows]));
  }
}

double SkylineMatch::likeness(const Skyline& taught, size_t sector, double nearness_per_m, const Pose& pose) const {
  const double bearing_rad = directionOf(sectorDirection(sector) - nearness_per_m * pose.position) - pose.heading_rad;
  const double turns = bearing_rad / (2 * kPi) - 0.5 / Skyline::kSectors;
  const double column = (turns - std::floor(turns)) * Skyline::kColumns;
  const size_t first = std::min(static_cast<size_t>(column), Skyline::kColumns - 1);
  const int8_t* wanted = &taught.contrast[sector * kSectorSize];
  const auto at = [&](size_t i) { return scales_[i] * productOf(wanted, &contrast_[i * Skyline::kRows], kSectorSize); };
  const double before = at(first);
  return scaleOf(wanted) * (before + (column - static_cast<double>(first)) * (at(first + 1) - before));
}

void measureNearness(Route& route) {
  std::vector<std::pair<Skyline*, Pose>> views;
  Pose pose;
  for (Node& node : route.nodes) {
    pose = pose.toOuter(node.step);
    if (!node.views.skyline.empty()) views.emplace_back(&node.views.skyline, pose);
  }
  for (size_t i = 0; i < views.size(); ++i) {
    std::vector<Neighbour> neighbours;
    for (const size_t other : {i - 1, i + 1}) {
      if (other >= views.size()) continue;
      const Pose offset = views[i].second.toInner(views[other].second);
      if (length(offset.position) < kFarthestNeighbourM)
        neighbours.push_back({SkylineMatch(*views[other].first), offset});
    }
    fitNearness(*views[i].first, neighbours);
  }
}

}  // namespace cairn::route
