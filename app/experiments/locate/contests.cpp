#include "app/experiments/locate/contests.h"

#include <algorithm>

#include "core/locate/belief.h"
#include "core/route/atlas.h"
#include "core/route/teach.h"
#include "core/sim/plan_world.h"
#include "core/sim/sonar.h"

namespace cairn::locate {
namespace {

constexpr std::array kContestLengthsM = {1.2, 2.5, 5.0};
constexpr size_t kLookalikesPerContest = 16;
constexpr size_t kContestsPerRoute = 12;
constexpr double kContestRouteM = 60;
constexpr double kRightWithinM = 0.5;
constexpr double kWrongBeyondM = 1.2;

struct Records {
  size_t first = 0;
  size_t last = 0;
};

RangeLog asNineSonars(const RangeLog& laser) {
  constexpr double kSectorDeg = 22.5;
  Rig rig{.reach_m = 5, .beam_rad = radians(kSectorDeg)};
  for (int i = -4; i <= 4; ++i) rig.sensors.push_back({{}, {{}, radians(kSectorDeg * i)}});
  RangeLog log(rig);
  for (size_t record = 0; record < laser.size(); ++record) {
    std::vector<float> ranges_m(rig.sensors.size(), spelledOut(kNoEcho));
    for (size_t beam = 0; beam < laser.rig().sensors.size(); ++beam) {
      const auto sector =
          static_cast<size_t>(std::lround(degrees(laser.rig().sensors[beam].mount.heading_rad) / kSectorDeg) + 4);
      if (sector < ranges_m.size()) ranges_m[sector] = std::fmin(ranges_m[sector], laser.rangesM(record)[beam]);
    }
    log.append(ranges_m, laser.pose(record));
  }
  return log;
}

RangeLog asSimulatedSonars(const Reference& reference, Random& random) {
  const sim::Surroundings world(sim::worldOf(reference.plans.front()));
  RangeLog log(orThrow(loadLayout("nomad200")));
  for (size_t record = 0; record < reference.log.size(); ++record)
    log.append(ping(world, log.rig(), reference.poses[record], {}, random), reference.log.pose(record));
  return log;
}

/// Holds stretches of one sensor's log against maps.
class Referee {
 public:
  Referee(const RangeLog& log, const std::vector<Pose>& truth, bool is_simulated, Random& random)
      : log_(log), truth_(truth), is_simulated_(is_simulated), random_(random) {}

  void holdOnPlan(const PlanMap& plan, size_t count, std::vector<Contest>& contests) {
    for (size_t i = 0; i < count; ++i) {
      const Records drive = stretch(kContestLengthsM[i % kContestLengthsM.size()]);
      hold(
          drive, plan, {rangeModel(plan, log_.rig())}, plan.source(), 0, [](size_t) { return Pose(); }, contests);
    }
  }

  void holdOnRoute(std::vector<Contest>& contests) {
    const Records taught = stretch(kContestRouteM);
    RangeLog lesson(log_.rig());
    for (size_t record = taught.first; record <= taught.last; ++record)
      lesson.append(log_.rangesM(record), log_.pose(record));
    Result<route::Route> made = route::teach({lesson});
    if (!made) return;
    const route::AtlasPointer atlas = route::Atlas::of(std::make_shared<const route::Route>(std::move(*made)));
    const auto map = mapOf(atlas, route::Settings().route_width_m);
    const route::Chain& chain = atlas->chain();
    const auto truth_at = [&](size_t node) { return truth_[taught.first + atlas->route().nodes[node].record]; };
    const auto frame_at = [&](size_t node) { return truth_at(node).toOuter(chain.pose(node).toInner(Pose())); };
    const auto node_beside = [&](size_t record, double turned_rad) -> std::optional<size_t> {
      std::optional<size_t> nearest;
      double least_m = 0.6;
      for (size_t node = 0; node < chain.size(); ++node) {
        const Pose offset = truth_at(node).toInner(truth_[record]);
        if (length(offset.position) > least_m || std::abs(wrapped(offset.heading_rad - turned_rad)) > radians(30))
          continue;
        least_m = length(offset.position);
        nearest = node;
      }
      return nearest;
    };
    const MapSource source = log_.rig().isLaser() ? MapSource::kLaserRoute : MapSource::kSonarRoute;
    for (size_t i = 0; i < kContestsPerRoute; ++i) {
      // Every second drive is on the route, if the building was driven twice there. With a laser, some go the other
      // way; sonars then hear too little that was taught.
      const double turned_rad = i % 8 == 2 && log_.rig().isLaser() ? kPi : 0;
      for (int tries = 0; tries < 200; ++tries) {
        const Records drive = stretch(kContestLengthsM[i % kContestLengthsM.size()]);
        if (drive.first <= taught.last && taught.first <= drive.last) continue;
        const bool is_on = node_beside(drive.last, turned_rad) && node_beside(drive.first, turned_rad) &&
                           node_beside((drive.first + drive.last) / 2, turned_rad);
        if (i % 2 == 0 && !is_on && tries < 190) continue;
        hold(drive, *map, atlas->sensorModels(log_.rig(), {}), source,
             is_on ? node_beside(drive.last, turned_rad) : std::nullopt, frame_at, contests);
        break;
      }
    }
  }

 private:
  /// Cut short where the truth leaps, as between two runs in one log.
  Records stretch(double length_m) {
    const Column<double>& travel_m = log_.travelM();
    const double from_m = travel_m.front() + random_.uniform(0, std::max(log_.lengthM() - length_m, 0.0));
    Records records{nearestIndex(travel_m, from_m), nearestIndex(travel_m, from_m)};
    while (records.last + 1 < log_.size() && travel_m[records.last] < from_m + length_m &&
           length(truth_[records.last + 1].position - truth_[records.last].position) < 1) {
      ++records.last;
    }
    return records;
  }

  /// `frame_at` gives the map's frame near a node, in that of the truth.
  void hold(const Records& drive, const Map& map, SensorModels sensors, MapSource source,
            std::optional<size_t> true_node, const std::function<Pose(size_t)>& frame_at,
            std::vector<Contest>& contests) const {
    Observer observer(std::move(sensors), log_.rig(), false);
    std::vector<ObservationPointer> seen;
    for (size_t record = drive.first; record <= drive.last; ++record) {
      if (auto observation = observer.observe(log_, record, nullptr, {})) seen.push_back(std::move(observation));
    }
    if (seen.size() < 3) return;
    const auto error_m = [&](const Hypothesis& hypothesis, const Observation& at) {
      return length(frame_at(hypothesis.node()).toOuter(hypothesis.pose().position) - truth_[at.record].position);
    };
    /// The features, and the errors at the end of the drive and at its start.
    struct Trace {
      Features sums{};
      double end_error_m = 0;
      double start_error_m = 0;
      std::optional<Hypothesis> at_end;
    };
    const auto trace = [&](size_t node, const Pose& pose) {
      Hypothesis hypothesis(map, {node, pose}, {}, 1);
      Trace traced;
      for (size_t i = seen.size(); i-- > 0;) {
        hypothesis.follow(*seen[std::min(i + 1, seen.size() - 1)], *seen[i]);
        if (!traced.at_end) traced.end_error_m = error_m(traced.at_end.emplace(hypothesis), *seen[i]);
        const Features& features = hypothesis.likelihoods()[kRanges].features;
        for (size_t k = 0; k < features.size(); ++k)
          traced.sums[k] += static_cast<float>(seen[i]->worth_m[kRanges]) * features[k];
      }
      traced.start_error_m = error_m(hypothesis, *seen.front());
      return traced;
    };

    Contest contest{log_.rig().isLaser(), source, is_simulated_};
    for (const ObservationPointer& observation : seen) contest.length_m += observation->worth_m[kRanges];
    if (true_node) {
      const size_t layer = map.layerCount() - 1;
      const size_t node = *true_node + (is_simulated_ ? 0 : layer);
      const Trace traced = trace(node, frame_at(node).toInner(truth_[seen.back()->record]));
      if (std::max(traced.end_error_m, traced.start_error_m) < kRightWithinM) contest.truth = traced.sums;
    }
    std::vector<Hypothesis> places;
    for (const Candidate& candidate : seen.back()->evidence[kRanges]->propose()) {
      if (contest.lookalikes.size() == kLookalikesPerContest) break;
      if (!map.holds(candidate.node, candidate.pose) || map.priorOf(candidate.node, candidate.pose).at_once > 1)
        continue;
      const Trace traced = trace(candidate.node, candidate.pose);
      const auto is_same = [&](const Hypothesis& other) { return isSamePlace(map, other, traced.at_end.value()); };
      if (std::min(traced.end_error_m, traced.start_error_m) < kWrongBeyondM || std::ranges::any_of(places, is_same))
        continue;
      places.push_back(traced.at_end.value());
      contest.lookalikes.push_back(traced.sums);
    }
    contests.push_back(std::move(contest));
  }

  const RangeLog& log_;
  const std::vector<Pose>& truth_;
  bool is_simulated_;
  Random& random_;
};

}  // namespace

std::vector<Pose> filledIn(const RangeLog& log, const std::vector<std::optional<Pose>>& poses) {
  std::vector<size_t> known;
  for (size_t record = 0; record < poses.size(); ++record) {
    if (poses[record]) known.push_back(record);
  }
  std::vector<Pose> filled;
  for (size_t record = 0, next = 0; record < log.size(); ++record) {
    while (next + 1 < known.size() && known[next] + known[next + 1] < 2 * record) ++next;
    filled.push_back(poses[known[next]].value().toOuter(log.pose(known[next]).toInner(log.pose(record))));
  }
  return filled;
}

std::vector<Contest> contestsIn(const Reference& reference, size_t count, uint64_t seed, const Progress& progress) {
  if (!reference.log.rig().isLaser() || !reference.log.hasPoses())
    throw Error("it must be a laser's log with odometry");
  Random random(seed);
  const std::array logs = {reference.log, asNineSonars(reference.log), asSimulatedSonars(reference, random)};
  std::vector<Contest> contests;
  for (size_t sensor = 0; sensor < logs.size(); ++sensor) {
    const bool is_simulated = sensor == 2;
    const size_t share = is_simulated ? count / 2 : count;
    Referee referee(logs[sensor], reference.poses, is_simulated, random);
    for (const plan::Grid& grid : reference.plans) referee.holdOnPlan(PlanMap(grid), share, contests);
    for (size_t held = 0; held < 2 * share; held += kContestsPerRoute) {
      referee.holdOnRoute(contests);
      progress.step(sensor, logs.size()).report(static_cast<double>(held) / static_cast<double>(2 * share));
    }
  }
  return contests;
}

}  // namespace cairn::locate
