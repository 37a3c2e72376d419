#include <ctime>

#include "tests/bench/bench.h"
#include "tests/core/route/lesson.h"

namespace cairn::route {
namespace {

constexpr double kBenchLengthM = 2000;

/// Of all threads, so that work which spreads over cores counts as on one.
double processorS() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// From an unknown start, with the time to prepare the route counted in.
void followLongRoute(benchmark::State& state, const Outfit& outfit) {
  const double before_mb = bench::residentMegabytes();
  const Lesson lesson(Site::wing(kBenchLengthM, 1), kBenchLengthM, outfit);
  const Rover rover = lesson.driven(lesson.site, 0, kBenchLengthM);
  const RangeLog& log = rover.drive().log;
  while (state.KeepRunning()) {
    const double started_s = processorS();
    const Journey journey = orThrow(follow(lesson.atlas(), rover.drive()));
    state.counters["times_real_time"] = log.timesS().back() / (processorS() - started_s);
    state.PauseTiming();
    const auto right =
        std::ranges::count_if(lesson.errorsM(journey, rover), [](double error_m) { return error_m < 0.5; });
    state.counters["located"] = static_cast<double>(right) / static_cast<double>(log.size());
    state.counters["added_MB"] = bench::residentMegabytes() - before_mb;
    state.ResumeTiming();
  }
}

/// The worst case: the robot is in another building, so the search never ends.
void searchLongRoute(benchmark::State& state) {
  const Lesson lesson(Site::wing(kBenchLengthM, 1), kBenchLengthM, {.laser = true});
  const Rover rover = lesson.driven(Site::wing(20, 2), 0, 20);
  const AtlasPointer atlas = lesson.atlas();
  while (state.KeepRunning()) {
    const double started_s = processorS();
    benchmark::DoNotOptimize(follow(atlas, rover.drive()));
    state.counters["times_real_time"] = rover.drive().log.timesS().back() / (processorS() - started_s);
  }
}

const bench::Case kFollowSonar("route_follow_2km_sonar", [](benchmark::State& state) { followLongRoute(state, {}); });
const bench::Case kFollowLaser("route_follow_2km_laser",
                               [](benchmark::State& state) { followLongRoute(state, {.laser = true}); });
const bench::Case kSearchLaser("route_search_2km_laser", searchLongRoute);

}  // namespace
}  // namespace cairn::route
