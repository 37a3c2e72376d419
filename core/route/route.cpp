#include "core/route/route.h"

#include <algorithm>

#include "core/common/text.h"

namespace cairn::route {

size_t Route::scanCount() const {
  return static_cast<size_t>(std::ranges::count_if(nodes, [](const Node& node) { return !node.ranges_m.empty(); }));
}

size_t Route::skylineCount() const {
  return static_cast<size_t>(
      std::ranges::count_if(nodes, [](const Node& node) { return !node.views.skyline.empty(); }));
}

size_t Route::beaconCount() const {
  size_t count = 0;
  for (const Node& node : nodes) count += node.views.beacons.size();
  return count;
}

size_t Route::forwardViewCount() const {
  return static_cast<size_t>(std::ranges::count_if(nodes, [](const Node& node) { return !node.views.ahead.empty(); }));
}

Result<void> Route::addMark(RouteMark mark) {
  return guarded([&] {
    constexpr double kRoundingM = 0.01;
    if (trimmed(mark.name).empty()) throw Error("a mark needs a name");
    if (markNamed(mark.name)) throw Error("the route already has a mark {}", excerpt(mark.name));
    if (!(mark.route_m >= 0 && mark.route_m <= lengthM() + kRoundingM)) {
      throw Error("the mark {} lies at {} m, but the route runs from 0 to {:.2f} m", excerpt(mark.name), mark.route_m,
                  lengthM());
    }
    mark.route_m = std::min(mark.route_m, lengthM());
    const auto after = std::ranges::upper_bound(marks, mark.route_m, {}, &RouteMark::route_m);
    marks.insert(after, std::move(mark));
  });
}

Result<RouteMark> Route::markNamed(const std::string& name) const {
  std::vector<std::string> names;
  for (const RouteMark& mark : marks) {
    if (mark.name == name) return mark;
    names.push_back(mark.name);
  }
  return tl::unexpected(
      Error("the route has no mark {}; it has {}", excerpt(name), names.empty() ? "none" : joined(names)));
}

Table summaryTable(const Route& route) {
  std::vector<Table::Row> rows = {{"kind", route.rig.simulated ? "route (simulated)" : "route"},
                                  {"length_m", rounded(route.lengthM(), 2)},
                                  {"headings", route.has_headings ? "yes" : "no"},
                                  {"nodes", route.nodes.size()},
                                  {"sensors", route.rig.sensors.size()},
                                  {"scans", route.scanCount()},
                                  {"range_landmarks", route.landmarks.size()},
                                  {"panoramas", route.skylineCount()},
                                  {"stereo_landmarks", route.beaconCount()},
                                  {"views_ahead", route.forwardViewCount()}};
  for (const RouteMark& mark : route.marks) rows.push_back({"mark_m: " + mark.name, rounded(mark.route_m, 2)});
  return Table::of({"property", "value"}, std::move(rows));
}

}  // namespace cairn::route
