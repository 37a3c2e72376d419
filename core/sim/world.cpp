#include "core/sim/world.h"

#include <algorithm>

#include "core/common/json.h"
#include "core/common/resources.h"
#include "core/common/text.h"

namespace cairn::sim {
namespace {

constexpr FileFormat kWorldFormat{"cairn-world", 1};
constexpr std::string_view kWorldFolder = "worlds";

World readWorld(const JsonReader& json) {
  const JsonReader start = json["start"];
  World world{.title = json["title"].text(),
              .start = {{start["x_m"].number(), start["y_m"].number()}, radians(start["heading_deg"].number())},
              .route_m = json["route_m"].number(0.1, 10'000)};
  for (const JsonReader& line : json["walls"].items()) {
    std::optional<Point> last;
    for (const JsonReader& corner : line.items()) {
      const auto numbers = corner.numbers(2);
      const Point point{numbers[0], numbers[1]};
      if (last && *last != point) world.walls.push_back({*last, point});
      last = point;
    }
  }
  if (const auto places = json.find("places")) {
    for (const JsonReader& place : places->items()) {
      world.places.push_back({place["name"].text(), {place["x_m"].number(), place["y_m"].number()}});
    }
  }
  return world;
}

}  // namespace

double Wall::rangeM(Point origin, Point direction) const {
  const Point span = to - from;
  const Point offset = from - origin;
  const double slant = cross(direction, span);
  const double along_ray = cross(offset, span) / slant;
  const double along_wall = cross(offset, direction) / slant;
  return along_wall >= 0 && along_wall <= 1 && along_ray > 0 ? along_ray : std::numeric_limits<double>::infinity();
}

double Wall::incidenceRad(Point direction) const {
  return std::asin(std::min(1.0, std::abs(dot(direction, to - from)) / length(to - from)));
}

double Wall::distanceM(Point place) const {
  const Point span = to - from;
  return length(from + std::clamp(dot(place - from, span) / dot(span, span), 0.0, 1.0) * span - place);
}

Hit World::cast(const Pose& ray) const {
  const Point direction = unitVector(ray.heading_rad);
  Hit nearest{std::numeric_limits<double>::infinity(), 0};
  for (const Wall& wall : walls) {
    const double range_m = wall.rangeM(ray.position, direction);
    if (range_m < nearest.range_m) nearest = {range_m, wall.incidenceRad(direction)};
  }
  return nearest;
}

double World::clearanceM(Point place) const {
  double nearest_m = std::numeric_limits<double>::infinity();
  for (const Wall& wall : walls) nearest_m = std::min(nearest_m, wall.distanceM(place));
  return nearest_m;
}

std::vector<std::string> builtInWorlds() { return resourceNames(kWorldFolder); }

bool isWorld(const std::string& name_or_path) {
  return !resourceText(kWorldFolder, lowered(name_or_path)).empty() || formatNameOf(name_or_path) == kWorldFormat.name;
}

Result<World> loadWorld(const std::string& name_or_path) {
  return guarded([&] {
    if (const auto text = resourceText(kWorldFolder, lowered(name_or_path)); !text.empty()) {
      return readWorld(JsonReader::parse(text, name_or_path, kWorldFormat));
    }
    if (!isPresent(name_or_path)) {
      throw Error("the world '{}' is neither a file nor one of {}", name_or_path, joined(builtInWorlds()));
    }
    return readWorld(JsonReader::open(name_or_path, kWorldFormat));
  });
}

}  // namespace cairn::sim
