#include "app/experiments/navigate/simulated_round.h"

#include "core/common/text.h"

namespace cairn::navigate {

TestRobot TestRobot::with(const std::string& sensors) {
  if (sensors == "laser") {
    const devices::RobotTraits& base = devices::traitsOf(devices::RobotKind::kRos);
    return {sensors, sim::laserRig(), base.body, base.limit, 0.5, sim::SonarFaults::of(sim::laserRig())};
  }
  if (sensors != "sonar") throw Error("the sensors {} are neither laser nor sonar", excerpt(sensors));
  const devices::RobotTraits& pioneer = devices::traitsOf(devices::RobotKind::kPioneer);
  return {sensors, orThrow(loadLayout(pioneer.layout)), pioneer.body, pioneer.limit, 2, {.miss_chance = 0.05}};
}

SimulatedRound::SimulatedRound(const TestRobot& robot, sim::Surroundings world, const Pose& start,
                               std::shared_ptr<const locate::PlanMap> map, FloorPointer floor, Round round,
                               uint64_t seed)
    : vehicle_(std::move(world), robot.rig,
               {.seed = seed, .body = robot.body, .drift = sim::Drift().times(2), .faults = robot.faults}),
      log_(vehicle_.rig()),
      tracking_(std::make_shared<PlanTracking>(std::move(map))) {
  vehicle_.place(start);
  auto pilot = std::make_unique<Navigator>(std::move(floor), tracking_, std::move(round));
  control_ = pilot->control();
  loop_.emplace(std::move(pilot), tracking_, robot.limit, robot.roll_s);
}

void SimulatedRound::runFor(double duration_s, const Progress& progress) {
  for (const double end_s = timeS() + duration_s; timeS() < end_s;) {
    if (loop_->ending() && vehicle_.velocity().isZero()) return;
    log_.append(vehicle_.sense(), vehicle_.odometry(), timeS());
    truths_.push_back(vehicle_.truth());
    vehicle_.step(loop_->step(log_, vehicle_), kPeriodS);
    driven_m_ += length(vehicle_.truth().position - truths_.back().position);
    has_touched_ |= vehicle_.touch() != sim::Vehicle::Touch::kNone;
    progress.report(0);
  }
}

bool SimulatedRound::claimsArrival() const {
  return loop_->ending() && loop_->ending()->kind == devices::Ending::Kind::kFinished;
}

}  // namespace cairn::navigate
