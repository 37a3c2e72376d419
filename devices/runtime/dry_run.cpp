#include "devices/runtime/dry_run.h"

#include "devices/emulation/chassis.h"

namespace cairn::devices {

DryRun::DryRun(std::unique_ptr<Pilot> pilot, std::shared_ptr<navigate::Tracking> tracking, const Velocity& limit,
               double roll_s)
    : procedure_("dry run", std::move(pilot)), tracking_(std::move(tracking)), guard_(limit), roll_s_(roll_s) {}

Velocity DryRun::step(const RangeLog& log, const sim::Vehicle& vehicle) {
  if (ending_) return {};
  const double now_s = log.timesS().back();
  const bool is_first = state_.log.empty();
  if (is_first) guard_.setWatch({log.rig(), vehicle.body(), 0, roll_s_});
  Readings readings{.times_s = std::vector(log.rig().sensors.size(), now_s)};
  for (const float reading_m : log.rangesM(log.size() - 1)) readings.ranges_m.push_back(spelledOut(reading_m));
  state_.telemetry = telemetryOf(vehicle);
  guard_.confirm(now_s);
  guard_.hear(*state_.telemetry, now_s);
  guard_.hear(readings, vehicle.odometry(), now_s);
  if (is_first) orThrow(guard_.arm(now_s));

  state_.identity.body = vehicle.body();
  state_.limit = guard_.limit();
  state_.log = log;
  state_.armed = guard_.isArmed();
  state_.disarmed_because = guard_.takeTrip().value_or("");
  if (tracking_) tracking_->catchUp(log);
  const Procedure::Step step = procedure_.step(state_, {}, frames_, now_s);
  ending_ = step.ending;
  status_ = step.status;
  guard_.submit({step.velocity, Source::kAutomatic, now_s}, now_s);
  state_.verdict = guard_.decide(now_s);
  return state_.verdict.velocity;
}

}  // namespace cairn::devices
