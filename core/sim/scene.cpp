#include "core/sim/scene.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/common/random.h"

namespace cairn::sim {
namespace {

constexpr int kBearingBins = 256;
constexpr double kNowhereM = std::numeric_limits<double>::infinity();

/// Grows with the bearing, without the cost of an arctangent.
int bearingBin(Point direction) {
  const double slope = direction.y_m / (std::abs(direction.x_m) + std::abs(direction.y_m) + 1e-300);
  const double quarters = direction.x_m < 0 ? 3 - slope : 1 + slope;
  return static_cast<int>(quarters * kBearingBins / 4) % kBearingBins;
}

std::array<Wall, 4> facesOf(const Box& box) {
  const auto corner = [&](double along, double across) {
    return box.centre.toOuter(Point{along * box.length_m / 2, across * box.width_m / 2});
  };
  return {{{corner(1, 1), corner(-1, 1)},
           {corner(-1, 1), corner(-1, -1)},
           {corner(-1, -1), corner(1, -1)},
           {corner(1, -1), corner(1, 1)}}};
}

}  // namespace

Scene Scene::of(const World& world, uint64_t seed) { return {.walls = world.walls, .seed = seed}; }

Scene Scene::room(double length_m, double width_m, uint64_t seed) {
  const auto sides = facesOf({.centre = {{length_m / 2, width_m / 2}}, .length_m = length_m, .width_m = width_m});
  return {.walls = {sides.begin(), sides.end()}, .seed = seed};
}

void Scene::furnish(int count) {
  Random random(seed);
  for (int i = 0; i < count && !walls.empty(); ++i) {
    const Wall& wall = walls[random.below(walls.size())];
    const Point span = wall.to - wall.from;
    const double length_m = scale * random.uniform(0.4, 1.2);
    if (length_m >= length(span)) continue;
    const double margin = length_m / 2 / length(span);
    // Centred on the wall, so that it shows on whichever side is the room.
    boxes.push_back({.centre = {wall.from + random.uniform(margin, 1 - margin) * span, directionOf(span)},
                     .length_m = length_m,
                     .width_m = scale * random.uniform(0.5, 1),
                     .top_m = scale * random.uniform(0.5, 1.9)});
  }
}

struct Viewpoint::Contact {
  double distance_m = kNowhereM;
  /// The cosine between the ray and the surface's normal.
  double facing = 1;
  double u_m = 0;
  double v_m = 0;
  float light = 1;
  Surface surface;
};

Viewpoint::Viewpoint(const Scene& scene, Vector3 eye_m)
    : eye_m_(eye_m),
      ceiling_m_(scene.ceiling_m),
      scale_(scene.scale),
      colourfulness_(scene.colourfulness),
      seed_(scene.seed << 32),
      faces_by_bearing_(kBearingBins) {
  uint64_t seed = seed_;
  for (const Wall& wall : scene.walls) addFace(wall, 0, ceiling_m_, {Material::kWall, seed += 64});
  for (const Box& box : scene.boxes) {
    const Surface surface{Material::kFurniture, seed += 64};
    for (const Wall& side : facesOf(box)) addFace(side, box.bottom_m, box.top_m, surface);
    if (eye_m.z > box.top_m || eye_m.z < box.bottom_m) {
      lids_.push_back({box, unitVector(box.centre.heading_rad), surface});
    }
  }
}

void Viewpoint::addFace(Wall wall, double bottom_m, double top_m, Surface surface) {
  const Point eye{eye_m_.x, eye_m_.y};
  Point first = wall.from - eye;
  Point last = wall.to - eye;
  faces_.push_back({first, last - first, length(last - first), bottom_m, top_m, surface});
  if (cross(first, last) < 0) std::swap(first, last);
  const int bins = (bearingBin(last) - bearingBin(first) + kBearingBins) % kBearingBins;
  for (int step = 0; step <= bins; ++step) {
    faces_by_bearing_[static_cast<size_t>((bearingBin(first) + step) % kBearingBins)].push_back(
        static_cast<uint32_t>(faces_.size() - 1));
  }
}

void Viewpoint::meetFaces(Vector3 direction, Contact& nearest) const {
  const Point flat{direction.x, direction.y};
  for (const uint32_t index : faces_by_bearing_[static_cast<size_t>(bearingBin(flat))]) {
    const Face& face = faces_[index];
    const double slant = cross(flat, face.span);
    const double distance_m = cross(face.from, face.span) / slant;
    if (!(distance_m > 0 && distance_m < nearest.distance_m)) continue;
    const double along = cross(face.from, flat) / slant;
    const double height_m = eye_m_.z + distance_m * direction.z;
    if (along < 0 || along > 1 || height_m < face.bottom_m || height_m > face.top_m) continue;
    // Shading depends on the face alone, so a point looks the same from everywhere.
    const auto light = static_cast<float>(0.85 + 0.15 * std::abs(face.span.x_m) / face.length_m);
    nearest = {distance_m, std::abs(slant) / face.length_m, along * face.length_m, height_m, light, face.surface};
  }
}

void Viewpoint::meetLids(Vector3 direction, Contact& nearest) const {
  for (const Lid& lid : lids_) {
    const double distance_m = ((direction.z < 0 ? lid.box.top_m : lid.box.bottom_m) - eye_m_.z) / direction.z;
    if (!(distance_m > 0 && distance_m < nearest.distance_m)) continue;
    const Point offset =
        Point{eye_m_.x, eye_m_.y} + distance_m * Point{direction.x, direction.y} - lid.box.centre.position;
    const double along_m = dot(lid.along, offset);
    const double across_m = cross(lid.along, offset);
    if (2 * std::abs(along_m) > lid.box.length_m || 2 * std::abs(across_m) > lid.box.width_m) continue;
    nearest = {distance_m, std::abs(direction.z), along_m, across_m, 1.1F, lid.surface};
  }
}

SceneHit Viewpoint::look(Vector3 direction, double spread_rad) const {
  const double unit = 1 / std::sqrt(direction.x * direction.x + direction.y * direction.y + direction.z * direction.z);
  direction = {unit * direction.x, unit * direction.y, unit * direction.z};

  Contact nearest;
  const bool looks_down = direction.z < 0;
  if (const double distance_m = ((looks_down ? 0 : ceiling_m_) - eye_m_.z) / direction.z;
      distance_m > 0 && distance_m < 1e6) {
    nearest = {.distance_m = distance_m,
               .facing = std::abs(direction.z),
               .u_m = eye_m_.x + distance_m * direction.x,
               .v_m = eye_m_.y + distance_m * direction.y,
               .surface = {looks_down ? Material::kFloor : Material::kCeiling, seed_}};
  }
  meetFaces(direction, nearest);
  meetLids(direction, nearest);
  if (nearest.distance_m == kNowhereM) return {{0.5F, 0.5F, 0.5F}, kNowhereM};

  const double size_m = nearest.distance_m * spread_rad / std::sqrt(std::max(nearest.facing, 0.01));
  const Colour lit =
      nearest.light * colourOf(nearest.surface, {nearest.u_m / scale_, nearest.v_m / scale_, size_m / scale_});
  const Colour colour = mixed(lit.grey() * Colour{1, 1, 1}, lit, static_cast<float>(colourfulness_));
  return {{std::min(colour.red, 1.0F), std::min(colour.green, 1.0F), std::min(colour.blue, 1.0F)}, nearest.distance_m};
}

}  // namespace cairn::sim
