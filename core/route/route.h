#pragma once

#include <map>

#include "core/common/range_log.h"
#include "core/common/sensor_suite.h"
#include "core/common/table.h"
#include "core/route/views.h"

namespace cairn::route {

inline constexpr double kLongestRouteM = 10'000;

/// One drive: odometry and ranges, and at some records what the cameras showed. The rig may have no sensors.
struct Drive {
  RangeLog log;
  std::map<size_t, Views> views;
  /// Those that the views came from.
  Cameras cameras;
};

struct Node {
  /// Of the taught log.
  size_t record = 0;
  double route_m = 0;
  /// In the frame of the node before. A route has no other frame, so drift never adds up to an error.
  Pose step;
  /// On the way here; zero if the log has no times.
  double speed_m_per_s = 0;
  /// One for each sensor, or empty where the route keeps none.
  std::vector<float> ranges_m;
  Views views;
};

struct RouteMark {
  std::string name;
  double route_m = 0;

  bool operator==(const RouteMark&) const = default;
};

struct RangeLandmark {
  double route_m = 0;
  double strength = 0;
};

struct Route {
  Rig rig;
  /// Without them the steps run straight ahead, and a robot is located along the route only.
  bool has_headings = true;
  /// At least two.
  std::vector<Node> nodes;
  std::vector<RangeLandmark> landmarks;
  /// In the order of travel.
  std::vector<RouteMark> marks;
  /// Those that it was taught with.
  Cameras cameras;

  [[nodiscard]] SensorSuite sensors() const { return {rig, cameras}; }
  [[nodiscard]] double lengthM() const { return nodes.back().route_m; }
  [[nodiscard]] size_t scanCount() const;
  [[nodiscard]] size_t skylineCount() const;
  [[nodiscard]] size_t beaconCount() const;
  [[nodiscard]] size_t forwardViewCount() const;

  /// Fails if the name is empty or taken, or the place is not on the route.
  [[nodiscard]] Result<void> addMark(RouteMark mark);
  [[nodiscard]] Result<RouteMark> markNamed(const std::string& name) const;
};

using RoutePointer = std::shared_ptr<const Route>;

/// In `property,value` rows.
Table summaryTable(const Route& route);

}  // namespace cairn::route
