#pragma once

#include <optional>

#include "core/sim/sonar.h"

namespace cairn::sim {

/// Deviations of the odometry's faults: two that hold for a whole drive, and a random walk of its heading.
/// The defaults are those of wheels that have been calibrated.
struct Drift {
  double scale_error = 0.01;
  double veer_rad_per_m = radians(0.3);
  double heading_noise_rad_per_root_m = radians(0.3);

  [[nodiscard]] constexpr Drift times(double factor) const {
    return {factor * scale_error, factor * veer_rad_per_m, factor * heading_noise_rad_per_root_m};
  }
};

struct VehicleOptions {
  uint64_t seed = 1;
  /// One without a size never touches anything.
  Body body;
  Drift drift;
  /// Deviations of how carefully it is set down at the world's start.
  double start_spread_m = 0;
  double start_spread_rad = 0;
  double acceleration_m_per_s2 = 1.5;
  /// By default those usual for the rig.
  std::optional<SonarFaults> faults;
};

/// The simulated robot. Its odometry starts at zero and drifts, and it stalls against whatever it drives into.
class Vehicle {
 public:
  enum class Touch { kNone, kFront, kRear };

  Vehicle(Surroundings surroundings, Rig rig, const VehicleOptions& options);
  Vehicle(World world, Rig rig, const VehicleOptions& options)
      : Vehicle(Surroundings(std::move(world)), std::move(rig), options) {}

  /// Drives for a moment, in which the walkers walk too.
  void step(const Velocity& commanded, double duration_s);
  /// A reading for each sensor, as a log keeps it.
  std::vector<float> sense();
  /// Lifts the robot and sets it down, which its odometry does not notice.
  void place(const Pose& truth);
  void setDrift(const Drift& drift) { options_.drift = drift; }

  [[nodiscard]] Surroundings& surroundings() { return surroundings_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const Body& body() const { return options_.body; }
  /// In the world's frame.
  [[nodiscard]] const Pose& truth() const { return truth_; }
  [[nodiscard]] const Pose& odometry() const { return odometry_; }
  [[nodiscard]] const Velocity& velocity() const { return velocity_; }
  /// Against the direction of travel. The sensors turn with it.
  [[nodiscard]] double turretRad() const { return turret_rad_; }
  /// It holds until the robot moves away.
  [[nodiscard]] Touch touch() const { return touch_; }
  [[nodiscard]] bool isStalled() const { return is_stalled_; }

 private:
  Surroundings surroundings_;
  Rig rig_;
  VehicleOptions options_;
  SonarFaults faults_;
  Random random_;
  Pose truth_;
  Pose odometry_;
  Velocity velocity_;
  double turret_rad_ = 0;
  Touch touch_ = Touch::kNone;
  bool is_stalled_ = false;
  /// This robot's lasting faults, in deviations of the drift.
  double scale_fault_ = 0;
  double veer_fault_ = 0;
};

}  // namespace cairn::sim
