#include "app/project/range/demo_drive.h"

namespace cairn::range {

sim::World demoWorld() { return orThrow(sim::loadWorld("g")); }

Rig demoRig() { return orThrow(loadLayout("nomad200")); }

DemoDrive::DemoDrive(Workspace& workspace) : workspace_(workspace) {
  ticks_.setInterval(static_cast<int>(1000 * options_.period_s));
  connect(&ticks_, &QTimer::timeout, this, &DemoDrive::tick);
}

void DemoDrive::start() {
  constexpr double kHeadStartM = 16;
  stop();
  other_runs_ = workspace_.runs().all().size();
  run_ = workspace_.runs().addLive("Simulated robot");
  beginPass();
  while (drive_->log().lengthM() < kHeadStartM && drive_->readRecord()) {
  }
  tick();
  ticks_.start();
}

void DemoDrive::stop() {
  ticks_.stop();
  workspace_.runs().removeLive(std::exchange(run_, {}));
}

void DemoDrive::beginPass() {
  drive_ = std::make_unique<sim::CorridorDrive>(demoWorld(), demoRig(), options_);
  drive_->readRecord();
  ++options_.seed;
}

void DemoDrive::tick() {
  if (workspace_.runs().all().size() > other_runs_ + 1) return stop();
  // A user who has paused to look at a pass should not lose it.
  if (!drive_->readRecord() && workspace_.runs().cursor().isPlaying()) beginPass();
  workspace_.runs().publish(run_, drive_->log());
}

}  // namespace cairn::range
