#include "core/sim/surroundings.h"

#include <algorithm>
#include <array>

namespace cairn::sim {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();
constexpr double kSmallestSquareM = 0.5;
constexpr double kMostSquaresAcross = 512;
constexpr double kWalkerGapM = 0.3;
constexpr double kWalkerPatienceS = 2;

/// The body is a rectangle grown by its corner radius, so the nearest pair of points has an end of the wall or a corner
/// of that rectangle in it.
double gapToWallM(const Wall& wall, const Pose& pose, const Body& body) {
  const Wall near{pose.toInner(wall.from), pose.toInner(wall.to)};
  double gap_m = std::min(body.gapM(near.from), body.gapM(near.to));
  for (const double x_m : {body.front_m - body.corner_m, body.corner_m - body.back_m}) {
    for (const double side : {-1.0, 1.0}) {
      gap_m = std::min(gap_m, near.distanceM({x_m, side * (body.half_width_m - body.corner_m)}) - body.corner_m);
    }
  }
  return gap_m;
}

}  // namespace

class Surroundings::WallIndex {
 public:
  explicit WallIndex(World world) : world_(std::move(world)) {
    Point high = low_ = world_.start.position;
    for (const Wall& wall : world_.walls) {
      for (const Point end : {wall.from, wall.to}) {
        low_ = {std::min(low_.x_m, end.x_m), std::min(low_.y_m, end.y_m)};
        high = {std::max(high.x_m, end.x_m), std::max(high.y_m, end.y_m)};
      }
    }
    square_m_ = std::max(kSmallestSquareM, length(high - low_) / kMostSquaresAcross);
    low_ = low_ - square_m_ * Point{0.5, 0.5};
    counts_ = {static_cast<int>((high - low_).x_m / square_m_) + 2,
               static_cast<int>((high - low_).y_m / square_m_) + 2};
    squares_.resize(indexOf(0, counts_[1]));
    for (const Wall& wall : world_.walls) {
      visitSquares(0.5 * (wall.from + wall.to), 0.5 * (wall.to - wall.from), [&](int column, int row) {
        const Point middle = low_ + square_m_ * Point{column + 0.5, row + 0.5};
        if (wall.distanceM(middle) < 0.71 * square_m_) squares_[indexOf(column, row)].push_back(wall);
      });
    }
  }

  [[nodiscard]] const World& world() const { return world_; }

  /// Walks the squares along the ray, as Amanatides and Woo do. Shortens `range_m` to the wall that it returns.
  const Wall* nearest(Point origin, Point direction, double& range_m) const {
    const std::array from{(origin - low_).x_m / square_m_, (origin - low_).y_m / square_m_};
    const std::array along{direction.x_m, direction.y_m};
    std::array<int, 2> at{};
    std::array<int, 2> step{};
    std::array<double, 2> next_m{};
    std::array<double, 2> stride_m{};
    for (size_t axis = 0; axis < 2; ++axis) {
      if (!(from[axis] >= 0 && from[axis] < counts_[axis])) return nearestOf(world_.walls, origin, direction, range_m);
      at[axis] = static_cast<int>(from[axis]);
      step[axis] = along[axis] < 0 ? -1 : 1;
      stride_m[axis] = square_m_ / std::abs(along[axis]);
      next_m[axis] = stride_m[axis] * (along[axis] < 0 ? from[axis] - at[axis] : at[axis] + 1 - from[axis]);
    }
    for (const Wall* found = nullptr;;) {
      if (const Wall* wall = nearestOf(squares_[indexOf(at[0], at[1])], origin, direction, range_m)) found = wall;
      const size_t axis = next_m[0] < next_m[1] ? 0 : 1;
      at[axis] += step[axis];
      if (next_m[axis] >= range_m || at[axis] < 0 || at[axis] >= counts_[axis]) return found;
      next_m[axis] += stride_m[axis];
    }
  }

  static const Wall* nearestOf(const std::vector<Wall>& walls, Point origin, Point direction, double& range_m) {
    const Wall* found = nullptr;
    for (const Wall& wall : walls) {
      if (const double wall_m = wall.rangeM(origin, direction); wall_m < range_m) {
        range_m = wall_m;
        found = &wall;
      }
    }
    return found;
  }

  template <class Visit>
  void visitWalls(Point middle, double reach_m, const Visit& visit) const {
    visitSquares(middle, {reach_m, reach_m},
                 [&](int column, int row) { std::ranges::for_each(squares_[indexOf(column, row)], visit); });
  }

 private:
  [[nodiscard]] size_t indexOf(int column, int row) const {
    return static_cast<size_t>(row) * static_cast<size_t>(counts_[0]) + static_cast<size_t>(column);
  }

  template <class Visit>
  void visitSquares(Point middle, Point half, const Visit& visit) const {
    const auto square = [&](double offset_m, size_t axis) {
      return static_cast<int>(std::clamp(offset_m / square_m_, 0.0, counts_[axis] - 1.0));
    };
    const Point reach{std::abs(half.x_m) + 1e-6, std::abs(half.y_m) + 1e-6};
    const Point first = middle - reach - low_;
    const Point last = middle + reach - low_;
    for (int row = square(first.y_m, 1); row <= square(last.y_m, 1); ++row) {
      for (int column = square(first.x_m, 0); column <= square(last.x_m, 0); ++column) visit(column, row);
    }
  }

  World world_;
  Point low_;
  double square_m_ = 0;
  std::array<int, 2> counts_{};
  std::vector<std::vector<Wall>> squares_;
};

std::vector<Wall> sidesOf(const Box& box) {
  const auto corner = [&](double x, double y) {
    return box.centre.toOuter(Point{x * box.length_m / 2, y * box.width_m / 2});
  };
  return {{corner(1, 1), corner(-1, 1)},
          {corner(-1, 1), corner(-1, -1)},
          {corner(-1, -1), corner(1, -1)},
          {corner(1, -1), corner(1, 1)}};
}

Surroundings::Surroundings(World world) : index_(std::make_shared<const WallIndex>(std::move(world))) {}

const World& Surroundings::world() const { return index_->world(); }

void Surroundings::add(const Box& box) {
  boxes_.push_back(box);
  for (const Wall& side : sidesOf(box)) box_sides_.push_back(side);
}

void Surroundings::removeBoxesAndWalkers() {
  boxes_.clear();
  box_sides_.clear();
  walkers_.clear();
}

void Surroundings::moveWalkers(double duration_s, const Pose& robot, const Body& body) {
  for (Walker& walker : walkers_) {
    const Point left = walker.way[walker.aim] - walker.position;
    const double step_m = walker.speed_m_per_s * duration_s;
    const bool arrives = length(left) <= step_m;
    const Point next = walker.position + (arrives ? 1 : step_m / length(left)) * left;
    const double gap_m = body.gapM(robot.toInner(next));
    const bool is_blocked = gap_m < Walker::kRadiusM + kWalkerGapM && gap_m < body.gapM(robot.toInner(walker.position));
    walker.stood_s = is_blocked ? walker.stood_s + duration_s : 0;
    if (!is_blocked) walker.position = next;
    if (is_blocked ? walker.stood_s < kWalkerPatienceS : !arrives) continue;
    if (is_blocked || walker.aim == (walker.returns ? 0 : walker.way.size() - 1)) walker.returns = !walker.returns;
    walker.aim = walker.returns ? walker.aim - 1 : walker.aim + 1;
    walker.stood_s = 0;
  }
}

Hit Surroundings::cast(const Pose& ray, double reach_m) const {
  const Point direction = unitVector(ray.heading_rad);
  double range_m = reach_m;
  const Wall* wall = index_->nearest(ray.position, direction, range_m);
  if (const Wall* side = WallIndex::nearestOf(box_sides_, ray.position, direction, range_m)) wall = side;
  Hit hit = wall == nullptr ? Hit{kFar, 0} : Hit{range_m, wall->incidenceRad(direction)};
  for (const Walker& walker : walkers_) {
    const Point offset = walker.position - ray.position;
    const double aside = std::abs(cross(direction, offset)) / Walker::kRadiusM;
    if (aside >= 1) continue;
    const double walker_m = dot(direction, offset) - Walker::kRadiusM * std::sqrt(1 - aside * aside);
    if (walker_m > 0 && walker_m < std::min(hit.range_m, reach_m)) hit = {walker_m, std::asin(aside)};
  }
  return hit;
}

double Surroundings::gapM(const Pose& pose, const Body& body, double most_m) const {
  const double reach_m = std::hypot(std::max(body.front_m, body.back_m), body.half_width_m);
  double gap_m = most_m;
  const auto measure = [&](const Wall& wall) {
    if (wall.distanceM(pose.position) < reach_m + gap_m) gap_m = std::min(gap_m, gapToWallM(wall, pose, body));
  };
  index_->visitWalls(pose.position, reach_m + most_m, measure);
  std::ranges::for_each(box_sides_, measure);
  for (const Walker& walker : walkers_) {
    gap_m = std::min(gap_m, body.gapM(pose.toInner(walker.position)) - Walker::kRadiusM);
  }
  return gap_m;
}

}  // namespace cairn::sim
