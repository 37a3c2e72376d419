#include "app/experiments/navigate/go_trials.h"

#include "app/experiments/navigate/simulated_round.h"
#include "core/common/parallel.h"
#include "core/locate/plan_map.h"
#include "core/sim/plan_world.h"

namespace cairn::navigate {
namespace {

constexpr double kShortestTripM = 5;
constexpr double kBoxSideM = 0.4;
constexpr double kWalkM = 8;
constexpr double kClearOfEndsM = 1.5;
constexpr double kArrivalM = 0.15;
constexpr double kFalseArrivalM = 0.5;
constexpr int kMostDraws = 500;
constexpr size_t kRecordsPerTrackRow = 10;

struct Venue {
  std::string name;
  sim::Surroundings world;
  locate::PlanMapPointer map;
};

struct Outcome {
  std::string plan;
  std::string sensors;
  size_t number = 0;
  Pose start;
  Point goal;
  std::string hindrance = "none";
  Point hindrance_at;
  double shortest_m = 0;
  double driven_m = 0;
  double time_s = 0;
  double error_m = 0;
  bool claims_arrival = false;
  bool has_touched = false;
  std::string ending;
  std::vector<Pose> truths;
  Column<Pose> estimates;

  [[nodiscard]] bool hasArrived() const { return claims_arrival && error_m <= kArrivalM; }
};

Point drawPlace(const Floor& floor, Random& random) {
  const Floor::Lattice& lattice = floor.lattice();
  for (int draw = 0; draw < kMostDraws * kMostDraws; ++draw) {
    const Point inner{random.uniform(0, lattice.clearances.cols), random.uniform(0, lattice.clearances.rows)};
    const Point place = lattice.origin.toOuter(lattice.step_m * inner);
    if (floor.clearanceM(place) > floor.margins().stand_m + lattice.step_m) return place;
  }
  throw Error("the plan has no room for the robot");
}

Polyline drawPath(const Floor& floor, Random& random) {
  for (int draw = 0; draw < kMostDraws; ++draw) {
    const Point start = drawPlace(floor, random);
    Result<Polyline> path = planPath(floor, start, {drawPlace(floor, random), "the goal", 0});
    if (path && lengthOf(*path) >= kShortestTripM) return std::move(*path);
  }
  throw Error("the plan has no trip of {} m", kShortestTripM);
}

/// On the path, at a place where it leaves some way to the goal.
std::optional<sim::Box> drawBox(const Floor& floor, const Polyline& path, Random& random) {
  const auto ends = static_cast<size_t>(kClearOfEndsM / floor.lattice().step_m);
  for (int draw = 0; draw < kMostDraws / 10; ++draw) {
    const sim::Box box{
        {path[ends + random.below(path.size() - 2 * ends)], random.uniform(0, kPi)}, kBoxSideM, kBoxSideM};
    Polyline outline;
    for (const sim::Wall& side : sim::sidesOf({box.centre, 1.5 * kBoxSideM, 1.5 * kBoxSideM})) {
      std::ranges::copy(resampled(Polyline{side.from, side.to}, 0.05), std::back_inserter(outline));
    }
    if (planPath(floor, path.front(), {path.back()}, {outline})) return box;
  }
  return std::nullopt;
}

/// To and fro along a stretch of the path, at first towards the robot.
sim::Walker drawWalker(const Floor& floor, const Polyline& path, Random& random) {
  const auto ends = static_cast<ptrdiff_t>(kClearOfEndsM / floor.lattice().step_m);
  const ptrdiff_t room = std::ssize(path) - 2 * ends;
  const ptrdiff_t count = std::min(static_cast<ptrdiff_t>(kWalkM / floor.lattice().step_m), room);
  const auto first = path.rbegin() + ends + static_cast<ptrdiff_t>(random.below(static_cast<size_t>(room - count + 1)));
  return {Polyline(first, first + count)};
}

Outcome runTrip(const Venue& venue, const TestRobot& robot, const FloorPointer& floor, size_t number, size_t turn,
                uint64_t seed, const Progress& progress) {
  Random random(seed * 1'000'003 + number);
  const Polyline path = drawPath(*floor, random);
  Outcome outcome{venue.name, robot.sensors, number, {path.front(), random.uniform(-kPi, kPi)}, path.back()};
  outcome.shortest_m = lengthOf(orThrow(planPath(*floor, path.front(), {path.back()}, {.prefers_room = false})));
  sim::Surroundings world = venue.world;
  if (const auto box = turn % 4 == 1 ? drawBox(*floor, path, random) : std::nullopt) {
    world.add(*box);
    outcome.hindrance = "box";
    outcome.hindrance_at = box->centre.position;
  } else if (turn % 2 == 1) {
    world.add(drawWalker(*floor, path, random));
    outcome.hindrance = "walker";
    outcome.hindrance_at = world.walkers().front().position;
  }
  SimulatedRound trip(robot, std::move(world), outcome.start, venue.map, floor, {{{{outcome.goal}}}},
                      random.below(1 << 30));
  trip.tracking().hint(
      outcome.start.toOuter(Pose{{random.normal(0.03), random.normal(0.03)}, random.normal(radians(1))}));
  trip.runFor(600 + 30 * outcome.shortest_m, progress);
  outcome.driven_m = trip.drivenM();
  outcome.time_s = trip.timeS();
  outcome.error_m = length(trip.vehicle().truth().position - outcome.goal);
  outcome.claims_arrival = trip.claimsArrival();
  outcome.has_touched = trip.hasTouched();
  outcome.ending = trip.ending().empty() ? "the time ran out" : trip.ending();
  outcome.truths = trip.truths();
  outcome.estimates = trip.tracking().whereabouts().path;
  return outcome;
}

Table tripTable(const std::vector<Outcome>& outcomes) {
  std::vector<Table::Row> rows;
  rows.reserve(outcomes.size());
  for (const Outcome& one : outcomes) {
    const auto hindrance = [&](double value) { return one.hindrance == "none" ? Cell() : Cell(rounded(value, 2)); };
    rows.push_back({one.plan, one.sensors, one.number, rounded(one.start.position.x_m, 2),
                    rounded(one.start.position.y_m, 2), rounded(one.goal.x_m, 2), rounded(one.goal.y_m, 2),
                    one.hindrance, hindrance(one.hindrance_at.x_m), hindrance(one.hindrance_at.y_m),
                    rounded(one.shortest_m, 2), rounded(one.driven_m, 2), rounded(one.time_s, 1),
                    rounded(one.error_m, 3), one.hasArrived(), one.has_touched, one.ending});
  }
  return Table::of(
      {"plan", "sensors", "trip", "start_x_m", "start_y_m", "goal_x_m", "goal_y_m", "hindrance", "hindrance_x_m",
       "hindrance_y_m", "shortest_m", "driven_m", "simulated_time_s", "error_m", "arrived", "touched", "ending"},
      std::move(rows));
}

Table trackTable(const std::vector<Outcome>& outcomes) {
  std::vector<Table::Row> rows;
  for (const Outcome& one : outcomes) {
    for (size_t record = 0; record < one.truths.size(); record += kRecordsPerTrackRow) {
      const Point truth = one.truths[record].position;
      rows.push_back(
          {one.sensors, one.number, record, rounded(truth.x_m, 3), rounded(truth.y_m, 3),
           record < one.estimates.size() ? Cell(rounded(length(one.estimates[record].position - truth), 3)) : Cell()});
    }
  }
  return Table::of({"sensors", "trip", "record", "x_m", "y_m", "estimate_error_m"}, std::move(rows));
}

/// The ratios are of the way driven to the shortest that the robot fits, on trips with nothing in the way.
Table::Row summaryOf(const std::vector<Outcome>& outcomes) {
  double driven_m = 0;
  double shortest_m = 0;
  double worst_ratio = std::nan("");
  for (const Outcome& one : outcomes) {
    if (!one.claims_arrival || one.hindrance != "none") continue;
    driven_m += one.driven_m;
    shortest_m += one.shortest_m;
    worst_ratio = std::fmax(worst_ratio, one.driven_m / one.shortest_m);
  }
  return {outcomes.front().plan,
          outcomes.front().sensors,
          outcomes.size(),
          std::ranges::count_if(outcomes, &Outcome::hasArrived),
          std::ranges::count_if(outcomes, &Outcome::has_touched),
          std::ranges::count_if(outcomes,
                                [](const Outcome& one) { return one.claims_arrival && one.error_m > kFalseArrivalM; }),
          rounded(driven_m / shortest_m, 3),
          rounded(worst_ratio, 3)};
}

}  // namespace

Result<Table> runGoTrials(const GoTrials& trials, const Path& folder, const Progress& progress) {
  return guarded([&] {
    std::vector<TestRobot> robots;
    for (const std::string& sensors : trials.sensors) robots.push_back(TestRobot::with(sensors));
    orThrow(makeFolder(folder));
    std::vector<Outcome> all;
    std::vector<Table::Row> rows;
    const size_t count = trials.buildings.size();
    const auto trips = static_cast<size_t>(trials.trips);
    for (size_t index = 0; index < std::min(count, trips); ++index) {
      const auto run = [&](const Building& building) {
        const Venue venue{building.name, sim::Surroundings(sim::worldOf(building.grid)),
                          locate::PlanMap::of(building.grid)};
        for (const TestRobot& robot : robots) {
          const auto floor = std::make_shared<const Floor>(building.grid, std::vector<Zone>(), robot.body, robot.rig);
          const std::vector<Outcome> outcomes =
              parallelMap((trips - index + count - 1) / count, progress.step(rows.size(), count * robots.size()),
                          [&](size_t turn, const Progress& own) {
                            return runTrip(venue, robot, floor, index + turn * count, turn + index, trials.seed, own);
                          });
          rows.push_back(summaryOf(outcomes));
          all.insert(all.end(), outcomes.begin(), outcomes.end());
        }
      };
      orThrow(guarded([&] { run(trials.buildings[index]); }), trials.buildings[index].name);
    }
    Table summary = Table::of(
        {"plan", "sensors", "trips", "arrived", "contacts", "false_arrivals", "path_ratio", "worst_path_ratio"},
        std::move(rows));
    orThrow(writeFile(folder / "trips.csv", toCsv(tripTable(all))));
    orThrow(writeFile(folder / "tracks.csv", toCsv(trackTable(all))));
    orThrow(writeFile(folder / "summary.csv", toCsv(summary)));
    return summary;
  });
}

}  // namespace cairn::navigate
