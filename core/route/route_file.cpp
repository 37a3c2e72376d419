#include "core/route/route_file.h"

#include <algorithm>

#include "core/common/container.h"

namespace cairn::route {
namespace {

constexpr FileFormat kRouteFormat{"cairn-route", 2};
constexpr size_t kLargestRouteBytes = size_t{1} << 30;
constexpr float kMillimetres = 1000;
// Of a sensor from the robot, or a node from the one before.
constexpr double kFarthestPoseM = 20;
constexpr uint8_t kHasRanges = 1;
constexpr uint8_t kHasSkyline = 2;
constexpr uint8_t kHasViewAhead = 4;
constexpr uint16_t kStoredUnknown = 0;
constexpr uint16_t kStoredNoEcho = 65535;

void putNumbers(ContainerWriter& body, std::initializer_list<double> numbers) {
  for (const double number : numbers) body.put(static_cast<float>(number));
}

double takeNumber(ContainerReader& body, double largest) {
  const double value = body.take<float>();
  body.require(std::abs(value) <= largest, "a number is out of range");
  return value;
}

Pose takePose(ContainerReader& body) {
  return {{takeNumber(body, kFarthestPoseM), takeNumber(body, kFarthestPoseM)}, takeNumber(body, 7)};
}

uint16_t storedReading(float range_m) {
  if (std::isnan(range_m)) return isNoEcho(range_m) ? kStoredNoEcho : kStoredUnknown;
  return static_cast<uint16_t>(std::clamp(std::round(range_m * kMillimetres), 1.0F, kStoredNoEcho - 1.0F));
}

float readingOf(uint16_t stored) {
  if (stored == kStoredUnknown) return kNoReading;
  return stored == kStoredNoEcho ? kNoEcho : static_cast<float>(stored) / kMillimetres;
}

void putNode(ContainerWriter& body, const Node& node) {
  const Views& views = node.views;
  body.put(static_cast<uint32_t>(node.record));
  putNumbers(body,
             {node.route_m, node.step.position.x_m, node.step.position.y_m, node.step.heading_rad, node.speed_m_per_s});
  body.put(static_cast<uint8_t>((node.ranges_m.empty() ? 0 : kHasRanges) | (views.skyline.empty() ? 0 : kHasSkyline) |
                                (views.ahead.empty() ? 0 : kHasViewAhead)));
  body.put(static_cast<uint16_t>(views.beacons.size()));
  for (const float range_m : node.ranges_m) body.put(storedReading(range_m));
  for (const int8_t value : views.skyline.contrast) body.put(value);
  if (!views.skyline.empty()) body.put(views.skyline.nearness_per_m);
  body.putAll<int8_t>(views.ahead.cells);
  for (const Beacon& beacon : views.beacons) {
    putNumbers(body, {beacon.place.x_m, beacon.place.y_m, beacon.height_m, beacon.sigma_m});
    body.put(beacon.look);
  }
}

Node takeNode(ContainerReader& body, size_t sensors) {
  Node node{.record = body.take<uint32_t>(),
            .route_m = takeNumber(body, kLongestRouteM),
            .step = takePose(body),
            .speed_m_per_s = takeNumber(body, 1000)};
  const auto contents = body.take<uint8_t>();
  node.views.beacons.resize(body.take<uint16_t>());
  if ((contents & kHasRanges) != 0) node.ranges_m.resize(sensors);
  for (float& range_m : node.ranges_m) range_m = readingOf(body.take<uint16_t>());
  if ((contents & kHasSkyline) != 0) {
    Skyline& skyline = node.views.skyline;
    skyline.contrast.resize(Skyline::kColumns * Skyline::kRows);
    for (int8_t& value : skyline.contrast) value = body.take<int8_t>();
    for (float& nearness : skyline.nearness_per_m) nearness = static_cast<float>(takeNumber(body, 1000));
  }
  if ((contents & kHasViewAhead) != 0) {
    const std::string_view cells = body.takeBytes(locate::ForwardView::kSize);
    node.views.ahead.cells.assign(cells.begin(), cells.end());
  }
  for (Beacon& beacon : node.views.beacons) {
    beacon = {{takeNumber(body, 1000), takeNumber(body, 1000)},
              takeNumber(body, 1000),
              takeNumber(body, 1000),
              body.take<decltype(beacon.look)>()};
  }
  return node;
}

// Local maps are sized by where the nodes of a few metres of route lie, so steps must agree with those metres.
bool stepsMatchTravel(const std::vector<Node>& nodes) {
  constexpr double kCheckedAtOnceM = 10;
  Pose since;
  double from_m = 0;
  for (const Node& node : nodes) {
    since = since.toOuter(node.step);
    if (length(since.position) > 2 * (node.route_m - from_m) + kCheckedAtOnceM) return false;
    if (node.route_m < from_m + kCheckedAtOnceM) continue;
    since = {};
    from_m = node.route_m;
  }
  return true;
}

}  // namespace

std::string encode(const Route& route) {
  JsonWriter head(kRouteFormat);
  head.set("rig", route.rig.name).set("simulated", route.rig.simulated).set("headings", route.has_headings);
  if (std::isfinite(route.rig.reach_m)) head.set("reach_m", route.rig.reach_m);
  head.set("beam_deg", degrees(route.rig.beam_rad));
  head.set("sensors", static_cast<int>(route.rig.sensors.size())).set("nodes", static_cast<int>(route.nodes.size()));
  writeCameras(route.cameras, head);
  head.setEach("marks", route.marks,
               [](const RouteMark& mark) { return JsonWriter().set("name", mark.name).set("route_m", mark.route_m); });
  head.setEach("landmarks", route.landmarks, [](const RangeLandmark& landmark) {
    return JsonWriter().set("route_m", rounded(landmark.route_m, 3)).set("strength", rounded(landmark.strength, 2));
  });

  ContainerWriter body(head);
  for (const Sensor& sensor : route.rig.sensors) {
    putNumbers(body, {sensor.mount.position.x_m, sensor.mount.position.y_m, wrapped(sensor.mount.heading_rad)});
  }
  for (const Node& node : route.nodes) putNode(body, node);
  return std::move(body).finish();
}

Result<Route> decode(std::string_view content, const std::string& origin) {
  return guarded([&] {
    ContainerReader body(content, origin, kRouteFormat, "route");
    const JsonReader& head = body.head();

    Route route{.rig = {.name = head["rig"].text(),
                        .beam_rad = radians(head["beam_deg"].number(0, 180)),
                        .simulated = head["simulated"].flag()},
                .has_headings = head["headings"].flag()};
    route.cameras = readCameras(head);
    if (const auto reach = head.find("reach_m")) route.rig.reach_m = reach->number(0.001);
    route.rig.sensors.resize(static_cast<size_t>(head["sensors"].integer(0, kMostSensors)));
    for (Sensor& sensor : route.rig.sensors) {
      sensor.mount = takePose(body);
      sensor.name = nameForBearing(sensor.mount.heading_rad);
    }
    for (int left = head["nodes"].integer(2); left > 0; --left) {
      Node node = takeNode(body, route.rig.sensors.size());
      body.require(route.nodes.empty() ? node.route_m == 0 : node.route_m >= route.lengthM(), "nodes are out of order");
      route.nodes.push_back(std::move(node));
    }
    body.require(body.atEnd(), "it holds more nodes than its head says");
    body.require(stepsMatchTravel(route.nodes), "its steps are far longer than the way along it");
    for (const JsonReader& mark : head["marks"].items()) {
      orThrow(route.addMark({mark["name"].text(), mark["route_m"].number()}), mark.where());
    }
    for (const JsonReader& landmark : head["landmarks"].items()) {
      route.landmarks.push_back({landmark["route_m"].number(), landmark["strength"].number()});
    }
    return route;
  });
}

Result<void> saveRoute(const Route& route, const Path& path) { return writeFile(path, encode(route)); }

Result<Route> loadRoute(const Path& path) {
  return guarded([&] {
    orThrow(checkReadable(path));
    if (!isRouteFile(path)) throw Error("{}: this is not a route; `route teach` makes one from a log", path.string());
    return orThrow(decode(orThrow(readFile(path, kLargestRouteBytes)), path.string()));
  });
}

bool isRouteFile(const Path& path) { return ContainerReader::isFileOf(kRouteFormat, path); }

}  // namespace cairn::route
