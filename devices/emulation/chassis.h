#pragma once

#include <mutex>

#include "core/sim/sonar.h"
#include "devices/robot/telemetry.h"

namespace cairn::devices {

/// A simulated robot's body in its world. It keeps its last speeds for ever, as a real one may.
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

  Chassis(sim::World world, Rig rig, const Body& body);

  [[nodiscard]] const sim::World& world() const { return world_; }
  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] State state() const;

  void command(const Velocity& velocity);
  void advanceTo(double time_s);
  /// Lifts the robot and sets it down, which its odometry does not notice.
  void place(const Pose& truth);
  /// A range or kNothingInReach for each sensor.
  std::vector<float> sense();

 private:
  void step(double duration_s);
  [[nodiscard]] double gapToWallsM(const Pose& pose) const;

  const sim::World world_;
  const Rig rig_;
  const Body body_;
  mutable std::mutex mutex_;
  State state_;
  double time_s_ = kNever;
  Random random_{1};
};

}  // namespace cairn::devices
