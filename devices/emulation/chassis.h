#pragma once

#include <functional>
#include <mutex>

#include "core/sim/vehicle.h"
#include "devices/robot/telemetry.h"

namespace cairn::devices {

/// A sim::Vehicle on a clock, for an emulator. It keeps its last speeds for ever, as a real robot may.
/// May be used from any thread.
class Chassis {
 public:
  struct State {
    /// In the world's frame.
    Pose truth;
    /// Its odometry starts at zero.
    Telemetry telemetry;
    Velocity commanded;
  };
  /// Is called ten times a second, and when a contact begins or ends. Time counts from the first call.
  using Watcher = std::function<void(double time_s, const sim::Vehicle&)>;

  explicit Chassis(sim::Vehicle vehicle, Watcher watcher = {})
      : vehicle_(std::move(vehicle)), watcher_(std::move(watcher)) {}

  [[nodiscard]] const sim::World& world() const { return vehicle_.surroundings().world(); }
  [[nodiscard]] const Rig& rig() const { return vehicle_.rig(); }
  [[nodiscard]] State state() const;
  [[nodiscard]] sim::Surroundings surroundings() const;

  void command(const Velocity& velocity);
  void advanceTo(double time_s);
  /// Lifts the robot and sets it down, which its odometry does not notice.
  void place(const Pose& truth);
  /// To add a box or a walker, say.
  void change(const std::function<void(sim::Vehicle&)>& edit);
  /// A range or kNothingInReach for each sensor.
  std::vector<float> sense();

 private:
  mutable std::mutex mutex_;
  sim::Vehicle vehicle_;
  Watcher watcher_;
  Velocity commanded_;
  double time_s_ = kNever;
  double age_s_ = 0;
  double watched_s_ = kNever;
};

/// What the vehicle's drive would report.
Telemetry telemetryOf(const sim::Vehicle& vehicle);

}  // namespace cairn::devices
