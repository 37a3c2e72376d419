#include "core/locate/evidence/cone.h"

#include <algorithm>

namespace cairn::locate {
namespace {

constexpr std::array kSharesOfHalfWidth = {0.0, -0.5, 0.5, -1.0, 1.0};
constexpr size_t kInnerRays = 3;
constexpr double kSoughtPastEchoM = 0.6;

}  // namespace

Cone::Cone(double half_width_rad) : fatness_(std::tan(half_width_rad / 4)) {
  for (size_t i = 0; i < turns_.size(); ++i) turns_[i] = unitVector(kSharesOfHalfWidth[i] * half_width_rad);
}

Point Cone::directionOf(const matching::Ray& ray, size_t index) const {
  return turns_[index].x_m * ray.direction + turns_[index].y_m * Point{-ray.direction.y_m, ray.direction.x_m};
}

Cone::Arc Cone::arcOf(const matching::Ray& ray) const {
  Arc arc;
  for (size_t i = 0; i < arc.size(); ++i) arc[i] = ray.origin + ray.range_m * directionOf(ray, i);
  return arc;
}

Cone::Walls Cone::wallsIn(const WallGrid& grid, const matching::Transform& robot, const matching::Ray& own) const {
  const matching::Ray ray = robot.toOuter(own);
  const double cell_m = grid.faces.lattice().cell_m;
  const double from_m = std::max(grid.faces.at(ray.origin) - 2 * cell_m, 0.05);
  double nearest_m = ray.range_m + kSoughtPastEchoM;
  Walls walls;
  for (size_t i = 0; i < turns_.size(); ++i) {
    if (i == kInnerRays) walls.inner = walls.first;
    const Point direction = directionOf(ray, i);
    const double fatness = i < kInnerRays ? fatness_ : 0;
    const auto along_m = grid.cast(ray.origin, direction, from_m, nearest_m, fatness);
    if (!along_m) continue;
    // The field is only smooth some cells off a wall.
    const Point before = ray.origin + (*along_m - 2 * cell_m) * direction;
    const auto [gap_m, gradient] = grid.faces.sample(before);
    const Point normal = length(gradient) > 0.3 ? (1 / length(gradient)) * gradient : -1 * direction;
    const double squareness = -dot(normal, direction);
    // A fat ray has touched the wall beside it; a thin one goes on to meet the wall.
    const Point place = fatness * *along_m > cell_m
                            ? before - gap_m * normal
                            : before + std::min(gap_m / std::max(squareness, 0.1), 5 * cell_m) * direction;
    const double range_m = length(place - ray.origin);
    if (range_m >= nearest_m) continue;
    nearest_m = range_m;
    walls.first = {robot.toInner(place), robot.turnBack(normal), (range_m - ray.range_m) * std::max(squareness, 0.3),
                   squareness};
  }
  return walls;
}

Reflector nearestTo(const Cone::Arc& arc, const WallGrid& grid, const matching::Transform& robot) {
  const Point place = std::ranges::min(arc, {}, [&](Point point) { return grid.faces.at(robot.toOuter(point)); });
  const auto [gap_m, gradient] = grid.faces.sample(robot.toOuter(place));
  return {place, robot.turnBack(gradient), gap_m};
}

}  // namespace cairn::locate
