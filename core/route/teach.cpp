#include "core/route/teach.h"

#include <algorithm>
#include <utility>

#include "core/locate/odometry.h"
#include "core/locate/steps.h"
#include "core/matching/scan_odometry.h"
#include "core/range/analysis.h"
#include "core/route/evidence/panorama.h"

namespace cairn::route {
namespace {

constexpr double kNodeSpacingM = 0.1;
// A view that was taken farther from its record than this is not kept.
constexpr double kFarthestViewM = 0.04;
constexpr double kShortestRouteM = 0.5;
constexpr size_t kMostKeptBeams = 400;
// Slower than this, the robot was pausing.
constexpr double kPauseMPerS = 0.01;

double routeMOf(const RangeLog& log, size_t record) {
  // As a route file rounds it.
  return static_cast<float>(log.travelM()[record] - log.travelM().front());
}

/// Every so many of a dense laser's beams.
template <class T>
std::vector<T> keptBeams(std::span<const T> beams) {
  return matching::evenlyChosen(std::vector<T>(beams.begin(), beams.end()), kMostKeptBeams);
}

double speedOver(const RangeLog& log, size_t from, size_t to) {
  if (log.timesS().empty()) return 0;
  double moving_s = 0;
  for (size_t record = from + 1; record <= to; ++record) {
    const double duration_s = log.timesS()[record] - log.timesS()[record - 1];
    if (locate::progressOf(locate::stepTo(log, record)) >= kPauseMPerS * duration_s) moving_s += duration_s;
  }
  return moving_s > 1e-3 ? std::min((log.travelM()[to] - log.travelM()[from]) / moving_s, 100.0) : 0;
}

std::vector<Node> layNodes(const Drive& drive, const Settings& settings, const Progress& progress) {
  const RangeLog& log = drive.log;
  std::vector<Node> nodes;
  locate::StepReader steps(log.rig());
  Pose step;
  // For each kind of camera: the motion since the last that was kept.
  std::array<std::optional<Pose>, 3> since_view;
  const auto is_due = [&](std::optional<Pose>& since) {
    if (since && locate::progressOf(*since) < 0.95 * settings.view_spacing_m) return false;
    since = Pose();
    return true;
  };
  for (size_t record = 0; record < log.size(); ++record) {
    const Pose motion = steps.read(log, record);
    step = step.toOuter(motion);
    for (auto& since : since_view) {
      if (since) since = since->toOuter(motion);
    }
    Views views;
    if (const auto seen = drive.views.find(record);
        seen != drive.views.end() && locate::progressOf(seen->second.offset) < kFarthestViewM) {
      if (!seen->second.ahead.empty() && is_due(since_view[2])) views.ahead = seen->second.ahead;
      if (log.hasPoses() && !seen->second.skyline.empty() && is_due(since_view[0]))
        views.skyline = seen->second.skyline;
      if (log.hasPoses() && !seen->second.beacons.empty() && is_due(since_view[1]))
        views.beacons = seen->second.beacons;
    }
    const bool is_end = record == 0 || record + 1 == log.size();
    if (!is_end && views.empty() && locate::progressOf(step) < 0.95 * kNodeSpacingM) continue;
    nodes.push_back({.record = record,
                     .route_m = routeMOf(log, record),
                     .step = std::exchange(step, {}),
                     .speed_m_per_s = nodes.empty() ? 0 : speedOver(log, nodes.back().record, record),
                     .ranges_m = keptBeams(log.rangesM(record)),
                     .views = std::move(views)});
    progress.report(static_cast<double>(record) / static_cast<double>(log.size()));
  }
  return nodes;
}

void alignScans(Route& route, const Progress& progress) {
  matching::ScanOdometry scans(route.rig);
  Pose odometry;
  Pose matched;
  for (Node& node : route.nodes) {
    odometry = odometry.toOuter(node.step);
    const Pose before = std::exchange(matched, scans.take(node.ranges_m, odometry));
    node.step = before.toInner(matched);
    progress.report(node.route_m / route.lengthM());
  }
}

/// A rig that the landmark pipeline cannot use, as without side sensors, can still be located by its readings.
std::vector<RangeLandmark> landmarksOf(const RangeLog& log, range::Method method, const Settings& settings,
                                       const Progress& progress) {
  std::vector<RangeLandmark> landmarks;
  const Parameter& threshold = *range::Settings::schema().find("threshold");
  method.settings.threshold =
      std::clamp(method.settings.threshold * settings.landmark_threshold, threshold.min, threshold.max);
  const auto analysis = range::analyse(log, method, progress);
  if (!analysis && settings.keep == Keep::kLandmarks) throw Error(analysis.error());
  if (!analysis) return landmarks;
  for (const range::Landmark& landmark : analysis->landmarks()) {
    landmarks.push_back({landmark.distance_m - log.travelM().front(), landmark.strength});
  }
  return landmarks;
}

void dropScans(Route& route, const Settings& settings) {
  if (settings.keep == Keep::kIntervals && settings.scan_spacing_m <= kNodeSpacingM) return;
  std::vector<double> places_m;
  if (settings.keep == Keep::kLandmarks) {
    for (const RangeLandmark& landmark : route.landmarks) places_m.push_back(landmark.route_m);
  } else {
    const double spacing_m = std::min(settings.scan_spacing_m, route.lengthM());
    for (double count = 0.5; count * spacing_m < route.lengthM(); ++count) places_m.push_back(count * spacing_m);
  }
  std::vector<bool> kept(route.nodes.size());
  for (const double place_m : places_m) {
    const auto node = std::ranges::lower_bound(route.nodes, place_m - kNodeSpacingM / 2, {}, &Node::route_m);
    kept[std::min(static_cast<size_t>(node - route.nodes.begin()), kept.size() - 1)] = true;
  }
  for (size_t i = 0; i < kept.size(); ++i) {
    if (!kept[i]) route.nodes[i].ranges_m = {};
  }
}

}  // namespace

Result<Route> teach(const Drive& drive, const Settings& settings, const std::vector<RecordMark>& marks,
                    const Progress& progress) {
  return teachWith({}, drive, settings, marks, progress);
}

Result<Route> teachWith(const range::Method& landmarks, const Drive& drive, const Settings& settings,
                        const std::vector<RecordMark>& marks, const Progress& progress) {
  return guarded([&] {
    const RangeLog& log = drive.log;
    orThrow(Settings::schema().validated(settings));
    if (log.lengthM() < kShortestRouteM || log.lengthM() > kLongestRouteM) {
      throw Error("the robot travels {:.2f} m, but a route must be {} to {} m long", log.lengthM(), kShortestRouteM,
                  kLongestRouteM);
    }
    Route route{
        .rig = log.rig(), .has_headings = log.hasPoses(), .nodes = layNodes(drive, settings, progress.step(0, 3))};
    route.cameras = drive.cameras;
    route.rig.sensors = keptBeams<Sensor>(log.rig().sensors);
    if (!route.rig.sensors.empty()) {
      if (route.has_headings && route.rig.isLaser()) alignScans(route, progress.step(1, 3));
      route.landmarks = landmarksOf(log, landmarks, settings, progress.step(2, 3));
      dropScans(route, settings);
    }
    measureNearness(route);
    if (route.scanCount() + route.skylineCount() + route.beaconCount() + route.forwardViewCount() == 0) {
      throw Error("there is nothing to know the route by: no {}, panoramas, stereo landmarks or views ahead",
                  settings.keep == Keep::kLandmarks ? "range landmarks" : "ranges");
    }
    for (const RecordMark& mark : marks) {
      if (mark.record >= log.size()) throw Error("the mark '{}' lies past the log's last record", mark.name);
      orThrow(route.addMark({mark.name, routeMOf(log, mark.record)}));
    }
    return route;
  });
}

}  // namespace cairn::route
