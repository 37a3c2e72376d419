#include "core/formats/plan/nav2_export.h"

#include <yaml-cpp/yaml.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/common/write_guard.h"
#include "core/formats/plan/plan_file.h"
#include "core/matching/occupancy_counter.h"
#include "core/plan/way_graph.h"

namespace cairn::plan {
namespace {

/// The same walls at the same coordinates, in a picture that is not turned: most of Nav2 ignores a map's yaw.
Grid upright(const Grid& grid) {
  const Frame& old = grid.frame;
  if (old.origin.heading_rad == 0) return grid;
  matching::Bounds bounds;
  for (const double x : {0, old.width_px}) {
    for (const double y : {0, old.height_px}) bounds.include(old.toWorld({x, y}));
  }
  const Point size = (1 / old.m_per_px) * (bounds.high - bounds.low);
  Grid turned{{}, {cvCeil(size.x_m - 1e-6), cvCeil(size.y_m - 1e-6), old.m_per_px, {bounds.low}}};
  turned.cells = resampled(
      grid.cells, {turned.frame.width_px, turned.frame.height_px},
      [&](Pixel at) { return old.toPixel(turned.frame.toWorld(at)); }, true);
  return turned;
}

std::string waypointsText(const std::vector<WayGraph::Stop>& stops) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << YAML::Key << "waypoints" << YAML::Value << YAML::BeginMap;
  const auto list = [&](const char* key, std::initializer_list<double> numbers) {
    yaml << YAML::Key << key << YAML::Value << YAML::Flow << YAML::BeginSeq;
    for (const double number : numbers) yaml << fmt::format("{:.6f}", number);
    yaml << YAML::EndSeq;
  };
  std::set<std::string> taken;
  for (const auto& [name, pose] : stops) {
    std::string unique = name;
    for (int i = 2; !taken.insert(unique).second; ++i) unique = fmt::format("{} {}", name, i);
    yaml << YAML::Key << YAML::DoubleQuoted << unique << YAML::Value << YAML::BeginMap;
    list("pose", {pose.position.x_m, pose.position.y_m, 0});
    list("orientation", {std::cos(pose.heading_rad / 2), 0, 0, std::sin(pose.heading_rad / 2)});
    yaml << YAML::EndMap;
  }
  yaml << YAML::EndMap << YAML::EndMap << YAML::Newline;
  return yaml.c_str();
}

std::string graphText(const WayGraph& graph) {
  using Json = nlohmann::ordered_json;
  const auto coordinates = [&](size_t node) {
    return Json::array({rounded(graph.nodes[node].place.x_m, 4), rounded(graph.nodes[node].place.y_m, 4)});
  };
  Json features = Json::array();
  // Nodes and edges draw their ids from one count.
  const auto add = [&](Json properties, const char* type, const Json& places) {
    properties["id"] = features.size();
    features.push_back(
        {{"type", "Feature"}, {"properties", properties}, {"geometry", {{"type", type}, {"coordinates", places}}}});
  };
  for (size_t node = 0; node < graph.nodes.size(); ++node) {
    Json properties = {{"frame", "map"}};
    if (!graph.nodes[node].name.empty()) properties["metadata"] = {{"name", graph.nodes[node].name}};
    add(properties, "Point", coordinates(node));
  }
  for (const auto& [a, b] : graph.edges) {
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      add({{"startid", from}, {"endid", to}}, "LineString", Json::array({coordinates(from), coordinates(to)}));
    }
  }
  return Json{{"type", "FeatureCollection"}, {"features", features}}.dump(1, ' ', false,
                                                                          Json::error_handler_t::replace) +
         "\n";
}

}  // namespace

Result<std::vector<Path>> exportForNav2(const Grid& grid, const std::vector<Mark>& marks,
                                        const std::vector<PlacedPath>& paths, const Path& map_file) {
  return guarded([&] {
    const WayGraph graph = WayGraph::of(grid, marks, paths);
    std::vector<std::pair<Path, std::string>> texts;
    const Path waypoints = Path(map_file).replace_extension("waypoints.yaml");
    const Path ways = Path(map_file).replace_extension("graph.geojson");
    // Those of an earlier export may be in another frame, so they never stay.
    if (!graph.stops.empty() || isPresent(waypoints)) texts.emplace_back(waypoints, waypointsText(graph.stops));
    if (!graph.edges.empty() || isPresent(ways)) texts.emplace_back(ways, graphText(graph));
    for (const auto& [path, text] : texts) WriteGuard::admit(path);
    orThrow(saveRosMap(upright(grid), map_file));
    std::vector<Path> files = {map_file, Path(map_file).replace_extension("png")};
    for (const auto& [path, text] : texts) {
      orThrow(writeFile(path, text));
      files.push_back(path);
    }
    return files;
  });
}

}  // namespace cairn::plan
