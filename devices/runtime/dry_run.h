#pragma once

#include "core/navigate/tracking.h"
#include "core/sim/vehicle.h"
#include "devices/runtime/procedure.h"

namespace cairn::devices {

/// What Autopilot and a robot's session do, for a simulated vehicle on the clock of its log: the same tracking,
/// procedure and guard, as fast as they will go.
class DryRun {
 public:
  /// The tracking may be null. The robot would roll on for `roll_s` if its link died, which the guard allows for.
  DryRun(std::unique_ptr<Pilot> pilot, std::shared_ptr<navigate::Tracking> tracking, const Velocity& limit,
         double roll_s);

  /// Takes the log's newest record, which is the vehicle's, and returns what the guard lets the vehicle do.
  Velocity step(const RangeLog& log, const sim::Vehicle& vehicle);
  /// Nothing while the pilot drives.
  [[nodiscard]] const std::optional<Ending>& ending() const { return ending_; }
  [[nodiscard]] const std::string& status() const { return status_; }

 private:
  Procedure procedure_;
  std::shared_ptr<navigate::Tracking> tracking_;
  Guard guard_;
  double roll_s_;
  RobotState state_;
  FrameFeed frames_;
  std::optional<Ending> ending_;
  std::string status_;
};

}  // namespace cairn::devices
