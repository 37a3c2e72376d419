#include "core/route/local_grid.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cairn::route {
namespace {

constexpr double kShortOfEchoM = 0.08;
// What most other readings passed through was a passer-by.
constexpr double kLeastLaserSolidity = 0.15;
constexpr double kLeastSonarSolidity = 0.25;
// A smooth wall sends a slanting pulse away, which then seems to pass through it.
constexpr double kLeastOneSidedSolidity = 0.6;
constexpr double kNearlyAsSolid = 0.95;
constexpr double kLaserWallErrorM = 0.03;
constexpr double kSonarWallErrorM = 0.035;

size_t sixteenthOf(Point direction) {
  return static_cast<size_t>(std::lround(16 + 8 * directionOf(direction) / kPi)) % 16;
}

/// How many readings ended in each cell, and how many passed through it. A wide beam counts once in each that it
/// covers.
class Tally {
 public:
  Tally(const matching::Lattice& lattice, double half_width_rad)
      : lattice_(lattice),
        half_width_rad_(half_width_rad),
        cells_(lattice.size()),
        visits_(half_width_rad > 0 ? lattice.size() : 0) {}

  /// The ends of thin rays that fill the beam, a cell apart.
  void arcOf(const matching::Ray& ray, std::vector<Point>& arc) const {
    arc.clear();
    const int steps = static_cast<int>(std::ceil(half_width_rad_ * ray.range_m / kLocalCellM));
    if (steps == 0) return arc.push_back(ray.end());
    const matching::Transform step({{}, half_width_rad_ / steps});
    Point reach = ray.range_m * rotated(ray.direction, -half_width_rad_);
    for (int i = -steps; i <= steps; ++i, reach = step.turn(reach)) arc.push_back(ray.origin + reach);
  }

  void add(const matching::Ray& ray) {
    ++reading_;
    const int steps = static_cast<int>((0.99 * ray.range_m - kShortOfEchoM) / kLocalCellM);
    const size_t direction = visits_.empty() ? 0 : sixteenthOf(ray.direction);
    arcOf(ray, arc_);
    for (const Point end : arc_) {
      if (const size_t index = indexOf(end); ray.echoes && isFirstVisit(index)) ++cells_[index].hits;
      const Point step = (1 / ray.range_m) * (end - ray.origin);
      Point cell = (1 / kLocalCellM) * (ray.origin - lattice_.corner);
      for (int i = 0; i <= steps; ++i, cell = cell + step) {
        const auto index =
            static_cast<size_t>(static_cast<int>(cell.y_m) * lattice_.columns + static_cast<int>(cell.x_m));
        if (!isFirstVisit(index)) continue;
        ++cells_[index].passes;
        if (!visits_.empty() && visits_[index].passes_along[direction] < UINT8_MAX)
          ++visits_[index].passes_along[direction];
      }
    }
  }

  [[nodiscard]] double solidity(Point place) const {
    const Counts& cell = cells_[indexOf(place)];
    return cell.hits / (cell.hits + cell.passes + 0.5);
  }
  [[nodiscard]] bool isWall(Point place, Point seen_along) const {
    if (visits_.empty()) return solidity(place) >= kLeastLaserSolidity;
    if (solidity(place) >= kLeastSonarSolidity) return true;
    const size_t sixteenth = sixteenthOf(seen_along);
    const auto& along = visits_[indexOf(place)].passes_along;
    const int hits = cells_[indexOf(place)].hits;
    const int passes = along[(sixteenth + 15) % 16] + along[sixteenth] + along[(sixteenth + 1) % 16];
    return hits / (hits + passes + 0.5) >= kLeastOneSidedSolidity;
  }
  [[nodiscard]] bool isFloor(size_t index) const { return cells_[index].passes > 2 * cells_[index].hits; }

 private:
  struct Counts {
    uint16_t hits = 0;
    uint16_t passes = 0;
  };
  /// Only for wide beams.
  struct Visits {
    uint32_t last_reading = 0;
    std::array<uint8_t, 16> passes_along{};
  };

  [[nodiscard]] size_t indexOf(Point place) const { return static_cast<size_t>(lattice_.indexOf(place)); }
  bool isFirstVisit(size_t index) {
    return visits_.empty() || std::exchange(visits_[index].last_reading, reading_) != reading_;
  }

  matching::Lattice lattice_;
  double half_width_rad_;
  std::vector<Counts> cells_;
  std::vector<Visits> visits_;
  std::vector<Point> arc_;
  uint32_t reading_ = 0;
};

matching::Lattice latticeOver(const std::vector<matching::Ray>& rays, double half_width_rad) {
  Point low;
  Point high;
  for (const matching::Ray& ray : rays) {
    const double width_m = ray.range_m * half_width_rad;
    for (const Point place : {ray.origin, ray.end()}) {
      low = {std::min(low.x_m, place.x_m - width_m), std::min(low.y_m, place.y_m - width_m)};
      high = {std::max(high.x_m, place.x_m + width_m), std::max(high.y_m, place.y_m + width_m)};
    }
  }
  const Point margin{0.6, 0.6};
  return matching::Lattice::over(low - margin, high + margin, kLocalCellM);
}

/// The mean of the points in each cell.
std::vector<Point> mergedByCell(std::vector<std::pair<int, Point>> points) {
  std::ranges::stable_sort(points, {}, &std::pair<int, Point>::first);
  std::vector<Point> means;
  for (size_t first = 0, next = 0; first < points.size(); first = next) {
    Point sum;
    for (; next < points.size() && points[next].first == points[first].first; ++next) sum = sum + points[next].second;
    means.push_back((1 / static_cast<double>(next - first)) * sum);
  }
  return means;
}

}  // namespace

locate::WallGrid localGridOf(const std::vector<matching::Ray>& rays, const matching::Beams& beams, const Pose& frame) {
  const matching::Lattice lattice = latticeOver(rays, beams.halfWidthRad());
  Tally tally(lattice, beams.halfWidthRad());
  for (const matching::Ray& ray : rays) tally.add(ray);

  // An echo came from where on its arc other readings agree most.
  std::vector<std::pair<int, Point>> sources;
  std::vector<Point> arc;
  for (const matching::Ray& ray : rays) {
    if (!ray.echoes) continue;
    tally.arcOf(ray, arc);
    double best = 0;
    for (const Point point : arc) best = std::max(best, tally.solidity(point));
    for (const Point point : arc) {
      if (tally.solidity(point) >= kNearlyAsSolid * best && tally.isWall(point, ray.direction))
        sources.emplace_back(lattice.indexOf(point), point);
    }
  }
  cv::Mat1b cells(lattice.rows, lattice.columns);
  for (size_t i = 0; i < lattice.size(); ++i)
    cells.data[i] = tally.isFloor(i) ? locate::WallGrid::kFloor : locate::WallGrid::kUnseen;
  return {frame,
          matching::DistanceField::ofPoints(mergedByCell(std::move(sources)), lattice, locate::WallGrid::kReachM),
          cells, beams.isLaser() ? kLaserWallErrorM : kSonarWallErrorM};
}

}  // namespace cairn::route
