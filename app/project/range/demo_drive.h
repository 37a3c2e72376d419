#pragma once

#include "app/project/workspace.h"
#include "core/sim/corridor_drive.h"

namespace cairn::range {

/// A simulated robot that drives down a corridor again and again, as a live run, until there is other data to look at.
class DemoDrive : public QObject {
 public:
  explicit DemoDrive(Workspace& workspace);

  void start();
  void stop();
  /// Its live run, while it drives.
  [[nodiscard]] RunId run() const { return run_; }
  /// Null before the start.
  [[nodiscard]] const sim::Vehicle* vehicle() const { return drive_ ? &drive_->vehicle() : nullptr; }

 private:
  void beginPass();
  void tick();

  Workspace& workspace_;
  RunId run_;
  size_t other_runs_ = 0;
  sim::DriveOptions options_;
  std::unique_ptr<sim::CorridorDrive> drive_;
  QTimer ticks_;
};

/// The corridor of the demos, and their robot.
sim::World demoWorld();
Rig demoRig();

}  // namespace cairn::range
