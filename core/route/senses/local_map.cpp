#include "core/route/senses/local_map.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/common/parallel.h"

namespace cairn::route {
namespace {

constexpr double kCellM = 0.0625;
constexpr double kStretchM = 2;
constexpr double kSearchCellM = 0.125;
constexpr double kSearchOffsetM = 1;
constexpr int kSearchHeadings = 72;
constexpr size_t kCandidatesPerMap = 6;

constexpr double kShortOfEchoM = 0.08;
constexpr double kLeastLaserSolidity = 0.15;
constexpr double kLeastSonarSolidity = 0.25;
constexpr double kLeastOneSidedSolidity = 0.6;
constexpr double kNearlyAsSolid = 0.95;
constexpr double kLaserMarginM = 4;
constexpr double kSonarMarginM = 3;
constexpr double kSonarSearchToleranceM = 0.2;
constexpr double kFreeFloorPenalty = 40;
constexpr double kMeritFacingBack = 0.8;

Point lowest(Point a, Point b) { return {std::min(a.x_m, b.x_m), std::min(a.y_m, b.y_m)}; }
Point highest(Point a, Point b) { return {std::max(a.x_m, b.x_m), std::max(a.y_m, b.y_m)}; }

/// In blocks of eight, which compilers turn into single vector instructions.
void addRow(const int8_t* __restrict rewards, int16_t* __restrict sums, size_t count) {
  for (; count > 0; count -= 8, rewards += 8, sums += 8) {
#pragma GCC unroll 1
    for (size_t i = 0; i < 8; ++i) sums[i] = static_cast<int16_t>(sums[i] + rewards[i]);
  }
}

/// How many readings ended in each cell, and how many passed through it.
class Tally {
 public:
  Tally(const Lattice& lattice, const matching::Beams& beams)
      : lattice_(lattice), half_width_rad_(beams.halfWidthRad()), cells_(lattice.size()) {}

  /// The ends of thin rays that fill the beam, a cell apart.
  [[nodiscard]] std::vector<Point> arcOf(const matching::Ray& ray) const {
    const int steps = static_cast<int>(std::ceil(half_width_rad_ * ray.range_m / kCellM));
    if (steps == 0) return {ray.end()};
    const matching::Transform step({{}, half_width_rad_ / steps});
    Point reach = ray.range_m * rotated(ray.direction, -half_width_rad_);
    std::vector<Point> arc;
    for (int i = -steps; i <= steps; ++i, reach = step.turn(reach)) arc.push_back(ray.origin + reach);
    return arc;
  }

  void add(const matching::Ray& ray) {
    ++reading_;
    const double free_m = ray.range_m - kShortOfEchoM - 0.01 * ray.range_m;
    const int steps = static_cast<int>(free_m / kCellM);
    const size_t direction = sixteenthOf(ray.direction);
    for (const Point end : arcOf(ray)) {
      if (Counts* cell = ray.echoes ? firstVisit(end) : nullptr) ++cell->hits;
      const Point step = (kCellM / ray.range_m) * (end - ray.origin);
      for (int i = 0; i <= steps; ++i) {
        Counts* cell = firstVisit(ray.origin + i * step);
        if (cell == nullptr) continue;
        ++cell->passes;
        if (cell->passes_along[direction] < UINT8_MAX) ++cell->passes_along[direction];
      }
    }
  }

  [[nodiscard]] double solidity(Point place) const {
    const Counts& cell = cells_[indexOf(place)];
    return cell.hits / (cell.hits + cell.passes + 0.5);
  }
  /// To beams of about this direction only.
  [[nodiscard]] double solidity(Point place, size_t sixteenth) const {
    const Counts& cell = cells_[indexOf(place)];
    const auto& along = cell.passes_along;
    return cell.hits /
           (cell.hits + along[(sixteenth + 15) % 16] + along[sixteenth] + along[(sixteenth + 1) % 16] + 0.5);
  }
  /// The directions in which beams went through, and those next to them.
  [[nodiscard]] Directions passedAlong(Point place) const {
    const auto& along = cells_[indexOf(place)].passes_along;
    Directions directions = 0;
    for (size_t i = 0; i < along.size(); ++i) {
      if (along[i] > 0) directions |= std::rotl(Directions{7}, static_cast<int>(i) - 1);
    }
    return directions;
  }
  [[nodiscard]] bool isFree(size_t index) const { return cells_[index].passes > 2 * cells_[index].hits; }

 private:
  struct Counts {
    uint32_t last_reading = 0;
    uint16_t hits = 0;
    uint16_t passes = 0;
    std::array<uint8_t, 16> passes_along{};
  };

  [[nodiscard]] size_t indexOf(Point place) const { return static_cast<size_t>(lattice_.indexOf(place)); }
  /// Null if this reading has been counted there.
  Counts* firstVisit(Point place) {
    Counts& cell = cells_[indexOf(place)];
    return std::exchange(cell.last_reading, reading_) == reading_ ? nullptr : &cell;
  }

  Lattice lattice_;
  double half_width_rad_;
  std::vector<Counts> cells_;
  uint32_t reading_ = 0;
};

/// One for each cell.
std::vector<WallPoint> merged(std::vector<std::pair<int, WallPoint>> sources) {
  std::ranges::stable_sort(sources, {}, &std::pair<int, WallPoint>::first);
  std::vector<WallPoint> walls;
  for (size_t first = 0, next = 0; first < sources.size(); first = next) {
    WallPoint sum;
    for (; next < sources.size() && sources[next].first == sources[first].first; ++next) {
      sum.place = sum.place + sources[next].second.place;
      sum.answers |= sources[next].second.answers;
    }
    walls.push_back({(1 / static_cast<double>(next - first)) * sum.place, sum.answers});
  }
  return walls;
}

/// An echo came from where on its arc other readings agree most.
std::vector<Point> sourcesOf(const matching::Ray& ray, const Tally& tally) {
  std::vector<Point> arc = tally.arcOf(ray);
  double best = 0;
  for (const Point point : arc) best = std::max(best, tally.solidity(point));
  std::erase_if(arc, [&](Point point) { return tally.solidity(point) < kNearlyAsSolid * best; });
  return arc;
}

/// What most other readings passed through was a passer-by.
std::vector<WallPoint> wallsOf(const std::vector<matching::Ray>& rays, const Tally& tally, const Lattice& lattice,
                               bool laser) {
  std::vector<std::pair<int, WallPoint>> sources;
  for (const matching::Ray& ray : rays) {
    if (!ray.echoes) continue;
    const size_t direction = sixteenthOf(ray.direction);
    for (const Point point : sourcesOf(ray, tally)) {
      const bool is_solid = tally.solidity(point) >= (laser ? kLeastLaserSolidity : kLeastSonarSolidity) ||
                            (!laser && tally.solidity(point, direction) >= kLeastOneSidedSolidity);
      const auto answers = static_cast<Directions>(~tally.passedAlong(point) | (1U << direction));
      if (is_solid) sources.emplace_back(lattice.indexOf(point), WallPoint{point, answers});
    }
  }
  return merged(std::move(sources));
}

}  // namespace

Lattice Lattice::over(Point low, Point high, double cell_m) {
  const Point cells = (1 / cell_m) * (high - low);
  return {low, cell_m, static_cast<int>(cells.x_m) + 1, static_cast<int>(cells.y_m) + 1};
}

LocalMap::LocalMap(const Chain& chain, const matching::Beams& beams, double from_m, double to_m)
    : frame_(chain.poseAt((from_m + to_m) / 2)), first_node_(chain.nodeAt(from_m)), last_node_(chain.nodeAt(to_m)) {
  // A laser's steps are corrected while teaching, so its readings agree over a longer way.
  const double margin_m = beams.isLaser() ? kLaserMarginM : kSonarMarginM;
  std::vector<matching::Ray> rays;
  Point low;
  Point high;
  for (size_t i = chain.nodeAt(from_m - margin_m); i < chain.size() && chain.routeM(i) <= to_m + margin_m; ++i) {
    const std::vector<float>& ranges_m = chain.route().nodes[i].ranges_m;
    if (ranges_m.empty()) continue;
    const matching::Transform robot(frame_.toInner(chain.pose(i)));
    for (const matching::Ray& own : thinned(beams.rays(ranges_m), beams.isLaser() ? kCellM : 0)) {
      const matching::Ray& ray = rays.emplace_back(robot.toOuter(own));
      const Point width = (ray.range_m * beams.halfWidthRad()) * Point{1, 1};
      low = lowest(low, lowest(ray.origin, ray.end() - width));
      high = highest(high, highest(ray.origin, ray.end() + width));
    }
  }
  lattice_ = Lattice::over(low - Point{kFarM, kFarM}, high + Point{kFarM, kFarM}, kCellM);
  Tally tally(lattice_, beams);
  for (const matching::Ray& ray : rays) tally.add(ray);
  walls_ = wallsOf(rays, tally, lattice_, beams.isLaser());
  measureDistances();
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (tally.isFree(i)) cells_[i] |= kFreeBit;
  }
  prepareSearch(chain, beams.isLaser() ? 0.15 : kSonarSearchToleranceM);
}

// From the walls' exact places: a distance transform of the cells would round them.
void LocalMap::measureDistances() {
  constexpr int kReach = static_cast<int>(kFarM / kCellM) - 1;
  std::vector<float> squares(lattice_.size(), static_cast<float>(kFarM * kFarM));
  for (const auto& [wall, answers] : walls_) {
    const int index = lattice_.indexOf(wall);
    const Point offset = lattice_.centreOf(index % lattice_.columns, index / lattice_.columns) - wall;
    std::array<float, 2 * kReach + 1> across{};
    for (size_t i = 0; i < across.size(); ++i) {
      across[i] = static_cast<float>(std::pow(offset.x_m + (static_cast<double>(i) - kReach) * kCellM, 2));
    }
    for (int row = -kReach; row <= kReach; ++row) {
      const auto up = static_cast<float>(std::pow(offset.y_m + row * kCellM, 2));
      float* line = &squares[static_cast<size_t>(index + row * lattice_.columns - kReach)];
      for (size_t i = 0; i < across.size(); ++i) line[i] = std::min(line[i], up + across[i]);
    }
  }
  cells_.resize(squares.size());
  std::ranges::transform(squares, cells_.begin(), [](float square) {
    return static_cast<uint8_t>((std::sqrt(square) + kDistanceUnitM / 2) / kDistanceUnitM);
  });
}

void LocalMap::prepareSearch(const Chain& chain, double tolerance_m) {
  Point low;
  Point high;
  for (size_t i = first_node_; i <= last_node_; ++i) {
    low = lowest(low, frame_.toInner(chain.pose(i).position));
    high = highest(high, frame_.toInner(chain.pose(i).position));
  }
  const Point offset{kSearchOffsetM / 2, kSearchOffsetM};
  stands_ = Lattice::over(low - offset, high + offset, kSearchCellM);
  stands_.columns = (stands_.columns + 7) / 8 * 8;
  const Point extent = kSearchCellM * Point{1.0 * stands_.columns, 1.0 * stands_.rows};
  const Point top = lattice_.centreOf(lattice_.columns, lattice_.rows);
  rewards_lattice_ = Lattice::over(lattice_.corner - extent, top + extent, kSearchCellM);
  rewards_.reserve(rewards_lattice_.size());
  for (int row = 0; row < rewards_lattice_.rows; ++row) {
    for (int column = 0; column < rewards_lattice_.columns; ++column) {
      const Point place = rewards_lattice_.centreOf(column, row);
      const double near = closeness(wallDistanceM(place), tolerance_m) - closeness(kFarM, tolerance_m);
      rewards_.push_back(static_cast<int8_t>(100 * near - (isFree(place) ? kFreeFloorPenalty * (1 - near) : 0)));
    }
  }
}

// Correlates the echoes with the rewards: for each heading, every echo adds one shifted window to all stands at once.
void LocalMap::propose(const Chain& chain, std::span<const Point> echoes, std::vector<Candidate>& candidates) const {
  const auto columns = static_cast<size_t>(stands_.columns);
  std::vector<int16_t> sums(stands_.size());
  std::vector<Candidate> found;
  for (int heading = 0; heading < kSearchHeadings; ++heading) {
    const double heading_rad = wrapped(2 * kPi * heading / kSearchHeadings);
    const matching::Transform first_stand({stands_.centreOf(0, 0), heading_rad});
    std::ranges::fill(sums, 0);
    for (const Point echo : echoes) {
      const int index = rewards_lattice_.indexOf(first_stand.toOuter(echo));
      if (index < 0 || index % rewards_lattice_.columns + stands_.columns > rewards_lattice_.columns ||
          index / rewards_lattice_.columns + stands_.rows > rewards_lattice_.rows) {
        continue;
      }
      const int8_t* rewards = &rewards_[static_cast<size_t>(index)];
      for (size_t row = 0; row < sums.size(); row += columns, rewards += rewards_lattice_.columns) {
        addRow(rewards, &sums[row], columns);
      }
    }
    // The best of each half, as a corridor's stands are nearly alike.
    for (const size_t half : {size_t{0}, columns / 2}) {
      size_t best = half;
      for (size_t row = half; row < sums.size(); row += columns) {
        for (size_t i = row; i < row + columns / 2; ++i) best = sums[i] > sums[best] ? i : best;
      }
      const Point stand = stands_.centreOf(static_cast<int>(best % columns), static_cast<int>(best / columns));
      found.push_back({first_node_, frame_.toOuter(Pose{stand, heading_rad}), static_cast<double>(sums[best])});
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Candidate::merit);
  found.resize(3 * kCandidatesPerMap);
  for (Candidate& candidate : found) {
    candidate.node = chain.nearestNode(candidate.pose, (first_node_ + last_node_) / 2);
    const Place place = chain.placeOf(candidate.pose, candidate.node);
    if (std::abs(place.turned_rad) > radians(50)) candidate.merit *= kMeritFacingBack;
    if (place.distance_m > 0.7) candidate.merit *= 0.9;
  }
  std::ranges::stable_sort(found, std::greater(), &Candidate::merit);
  candidates.insert(candidates.end(), found.begin(), found.begin() + kCandidatesPerMap);
}

RangeMaps::RangeMaps(const Chain& chain, const Progress& progress)
    : chain_(&chain),
      beams_(chain.route().rig),
      hold_fine_detail_(beams_.isLaser() && static_cast<double>(chain.route().scanCount()) >= chain.route().lengthM()) {
  const auto count = static_cast<size_t>(chain.route().lengthM() / kStretchM) + 1;
  maps_ = parallelMap(count, progress, [&](size_t i, const Progress&) {
    return LocalMap(chain, beams_, static_cast<double>(i) * kStretchM, static_cast<double>(i + 1) * kStretchM);
  });
}

size_t RangeMaps::indexAt(double route_m) const {
  return std::min(static_cast<size_t>(route_m / kStretchM), maps_.size() - 1);
}

std::vector<Candidate> RangeMaps::propose(std::span<const Point> echoes, double from_m, double to_m) const {
  std::vector<Candidate> candidates;
  if (echoes.empty()) return candidates;
  for (size_t i = indexAt(from_m); i <= indexAt(to_m); ++i) maps_[i].propose(*chain_, echoes, candidates);
  return candidates;
}

}  // namespace cairn::route
