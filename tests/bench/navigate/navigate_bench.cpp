#include <ctime>
#include <opencv2/imgproc.hpp>

#include "core/locate/plan_map.h"
#include "core/navigate/navigator.h"
#include "core/sim/plan_world.h"
#include "core/sim/vehicle.h"
#include "tests/bench/bench.h"

namespace cairn::navigate {
namespace {

constexpr Body kBenchBody = Body::round(0.25);

/// 100 x 100 m at 5 cm. Walls 5 m apart are open at alternate ends, so the search has to cover all of the floor.
plan::Grid serpentine() {
  plan::Grid grid{cv::Mat(2000, 2000, CV_8U, cv::Scalar(plan::kFree)), {2000, 2000, 0.05}};
  cv::rectangle(grid.cells, {0, 0, 2000, 2000}, plan::kUnknown, 40);
  for (int wall = 1; wall < 20; ++wall) {
    cv::line(grid.cells, {100 * wall, wall % 2 * 60}, {100 * wall, 1940 + wall % 2 * 60}, plan::kOccupied, 3);
  }
  return grid;
}

void prepareFloor(benchmark::State& state) {
  const plan::Grid grid = serpentine();
  while (state.KeepRunning()) benchmark::DoNotOptimize(Floor(grid, {}, kBenchBody, sim::laserRig()));
}

void planAcross(benchmark::State& state) {
  const Floor floor(serpentine(), {}, kBenchBody, sim::laserRig());
  while (state.KeepRunning()) state.counters["path_m"] = lengthOf(orThrow(planPath(floor, {3, 3}, {{97, 3}})));
}

/// A whole trip past a box. Only the pilot's own calls are counted, in processor time.
void steerPastABox(benchmark::State& state) {
  const sim::World world = orThrow(sim::loadWorld("building"));
  const plan::Grid grid = sim::planOf(world);
  const auto floor = std::make_shared<const Floor>(grid, std::vector<Zone>(), kBenchBody, sim::laserRig());
  const auto map = locate::PlanMap::of(grid);
  while (state.KeepRunning()) {
    sim::Vehicle vehicle(world, sim::laserRig(), {.body = kBenchBody});
    vehicle.surroundings().add(sim::Box{{{10, 5.1}}, 0.4, 0.4});
    RangeLog log(vehicle.rig());
    const auto tracking = std::make_shared<PlanTracking>(map);
    tracking->hint(world.start);
    Navigator pilot(floor, tracking, {{{{{18.4, 16.6}}}}});
    double sum_ms = 0;
    double slowest_ms = 0;
    for (Steering steering; steering.ending.empty(); vehicle.step(steering.velocity, 0.1)) {
      const double time_s = 0.1 * static_cast<double>(log.size());
      log.append(vehicle.sense(), vehicle.odometry(), time_s);
      tracking->catchUp(log);
      const std::clock_t before = std::clock();
      steering = pilot.steer({log, vehicle.odometry(), time_s, kBenchBody, {0.3, 0.8}});
      const double spent_ms = 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
      sum_ms += spent_ms;
      slowest_ms = std::max(slowest_ms, spent_ms);
    }
    state.counters["mean_step_ms"] = sum_ms / static_cast<double>(log.size());
    state.counters["slowest_step_ms"] = slowest_ms;
  }
}

const bench::Case kPrepareFloor("go_prepare_100m", prepareFloor);
const bench::Case kPlanAcross("go_plan_100m", planAcross);
const bench::Case kSteer("go_steer", steerPastABox);

}  // namespace
}  // namespace cairn::navigate
