#include "app/experiments/locate/contests.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/locate/belief.h"
#include "core/plan/simulated_plan.h"
#include "core/route/atlas.h"
#include "core/route/rover.h"
#include "core/route/teach.h"
#include "core/sim/plan_world.h"
#include "core/sim/sonar.h"

namespace cairn::locate {
namespace {

constexpr std::array kContestLengthsM = {1.5, 3.0, 5.0, 2.0, 10.0};
constexpr size_t kLookalikesPerContest = 16;
// Readings that follow each other are much alike, so only some are kept.
constexpr size_t kSweepsPerKept = 2;
constexpr size_t kScansPerKept = 5;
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

/// As a survey with poor poses would have drawn it: the walls wide, and wandering.
plan::Grid smeared(plan::Grid grid, Random& random) {
  constexpr double kWidenedM = 0.15;
  constexpr double kWanderM = 0.05;
  constexpr double kWavelengthM = 1.5;
  const double m_per_px = grid.frame.m_per_px;
  const cv::Size size = grid.cells.size();
  cv::Mat2f coarse(cvCeil(size.height * m_per_px / kWavelengthM), cvCeil(size.width * m_per_px / kWavelengthM));
  for (cv::Vec2f& shift : coarse) shift = cv::Vec2d(random.normal(kWanderM), random.normal(kWanderM)) / m_per_px;
  cv::Mat2f sources;
  cv::resize(coarse, sources, size, 0, 0, cv::INTER_CUBIC);
  sources.forEach([](cv::Vec2f& source, const int* at) { source += cv::Vec2f(cv::Vec2i(at[1], at[0])); });
  cv::Mat1b cells;
  cv::remap(grid.cells, cells, sources, {}, cv::INTER_NEAREST, cv::BORDER_REPLICATE);
  const int side = 2 * cvRound(kWidenedM / m_per_px) + 1;
  cv::Mat walls;
  cv::dilate(cells == plan::kOccupied, walls, cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side}));
  grid.cells = cells.setTo(plan::kOccupied, walls);
  return grid;
}

/// Simulated sensors find the walls as they are drawn. To real sensors, the walls of a smeared plan are thinner.
enum class Simulated : uint8_t { kNothing, kReadings, kSmear };

/// Holds stretches of one sensor's log against maps.
class Referee {
 public:
  Referee(const RangeLog& log, const std::vector<Pose>& truth, Simulated simulated, Random& random)
      : log_(log), truth_(truth), simulated_(simulated), random_(random) {}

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
    const double gain = observer.gainOf(kRanges);
    const auto error_m = [&](const Hypothesis& hypothesis, const Observation& at) {
      return length(frame_at(hypothesis.node()).toOuter(hypothesis.pose().position) - truth_[at.record].position);
    };
    const size_t stride = log_.rig().isLaser() ? kScansPerKept : kSweepsPerKept;
    /// With the errors at the end of the drive and at its start.
    struct Traced {
      Trace trace;
      double end_error_m = 0;
      double start_error_m = 0;
      std::optional<Hypothesis> at_end;
    };
    const auto trace = [&](size_t node, const Pose& pose) {
      Hypothesis hypothesis(map, {node, pose}, {}, 1);
      Traced traced;
      double worth_m = 0;
      for (size_t i = seen.size(); i-- > 0;) {
        hypothesis.follow(*seen[std::min(i + 1, seen.size() - 1)], *seen[i]);
        if (!traced.at_end) traced.end_error_m = error_m(traced.at_end.emplace(hypothesis), *seen[i]);
        worth_m += seen[i]->worth_m[kRanges] / gain;
        if (i % stride == 0) traced.trace.add(*hypothesis.likelihoods()[kRanges].comparison, std::exchange(worth_m, 0));
      }
      traced.start_error_m = error_m(hypothesis, *seen.front());
      return traced;
    };

    Contest contest{log_.rig().isLaser(), source, simulated_ != Simulated::kNothing};
    for (const ObservationPointer& observation : seen) contest.length_m += observation->worth_m[kRanges] / gain;
    const size_t layer = simulated_ == Simulated::kReadings ? 0 : map.layerCount() - 1;
    if (true_node) {
      const size_t node = *true_node + layer;
      const Traced traced = trace(node, frame_at(node).toInner(truth_[seen.back()->record]));
      if (std::max(traced.end_error_m, traced.start_error_m) < kRightWithinM) contest.truth = traced.trace;
    }
    std::vector<Hypothesis> places;
    for (const Candidate& candidate : seen.back()->evidence[kRanges]->propose()) {
      if (contest.lookalikes.size() == kLookalikesPerContest) break;
      // Three look-alikes in four are on the layer of the truth.
      if (map.layerCount() > 1 && candidate.node != layer && contest.lookalikes.size() % 4 != 3) continue;
      if (!map.holds(candidate.node, candidate.pose) || map.priorOf(candidate.node, candidate.pose).at_once > 1)
        continue;
      const Traced traced = trace(candidate.node, candidate.pose);
      const auto is_same = [&](const Hypothesis& other) { return isSamePlace(map, other, traced.at_end.value()); };
      if (std::min(traced.end_error_m, traced.start_error_m) < kWrongBeyondM || std::ranges::any_of(places, is_same))
        continue;
      places.push_back(traced.at_end.value());
      contest.lookalikes.push_back(traced.trace);
    }
    contests.push_back(std::move(contest));
  }

  const RangeLog& log_;
  const std::vector<Pose>& truth_;
  Simulated simulated_;
  Random& random_;
};

/// Real logs come from cluttered buildings, and few have a drawing. These show what a clean fit is worth.
void holdInSimulatedWing(size_t count, Random& random, std::vector<Contest>& contests) {
  constexpr double kWingM = 2 * kContestRouteM;
  const sim::Site site = sim::Site::wing(kWingM, random.below(1'000'000));
  const PlanMap plan(plan::gridOf(site.world));
  for (const bool laser : {true, false}) {
    route::Rover rover(site, {.laser = laser}, site.poseAt(1), random.below(1'000'000));
    rover.driveByHand(1, kWingM - 1);
    rover.place(site.poseAt(1));
    rover.driveByHand(1, kWingM - 1);
    Referee referee(rover.drive().log, rover.truths(), Simulated::kReadings, random);
    referee.holdOnPlan(plan, count, contests);
    for (size_t held = 0; held < 2 * count; held += kContestsPerRoute) referee.holdOnRoute(contests);
  }
}

}  // namespace

void Trace::add(const Comparison& comparison, double worth_m) {
  readings_.push_back({comparison.beams.size(), comparison.beam_share, static_cast<float>(worth_m)});
  for (const Features& features : comparison.beams) {
    std::ranges::transform(features, beams_.emplace_back().begin(),
                           [](float feature) { return cv::saturate_cast<int8_t>(INT8_MAX * feature); });
  }
}

void Trace::forEach(const std::function<void(const Comparison&, float)>& visit) const {
  Comparison comparison;
  auto bytes = beams_.begin();
  for (const Reading& reading : readings_) {
    comparison.beams.resize(reading.beams);
    comparison.beam_share = reading.beam_share;
    for (Features& features : comparison.beams)
      std::ranges::transform(*bytes++, features.begin(),
                             [](int8_t byte) { return static_cast<float>(byte) * (1.0F / INT8_MAX); });
    visit(comparison, reading.worth_m);
  }
}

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
    Referee referee(logs[sensor], reference.poses, is_simulated ? Simulated::kReadings : Simulated::kNothing, random);
    for (const plan::Grid& grid : reference.plans) {
      const PlanMap plan(grid);
      referee.holdOnPlan(plan, plan.isSmeared() ? 2 * share : share, contests);
    }
    if (!is_simulated && !PlanMap(reference.plans.front()).isSmeared()) {
      Referee(logs[sensor], reference.poses, Simulated::kSmear, random)
          .holdOnPlan(PlanMap(smeared(reference.plans.front(), random)), count / 2, contests);
    }
    for (size_t held = 0; held < 2 * share; held += kContestsPerRoute) {
      referee.holdOnRoute(contests);
      progress.step(sensor, logs.size()).report(static_cast<double>(held) / static_cast<double>(2 * share));
    }
  }
  holdInSimulatedWing(count / 5, random, contests);
  return contests;
}

}  // namespace cairn::locate
