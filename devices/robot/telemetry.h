#pragma once

#include <optional>
#include <vector>

#include "core/common/drive.h"
#include "devices/link/clock.h"

namespace cairn::devices {

struct Contact {
  bool front_bumper = false;
  bool rear_bumper = false;
  /// A bumper whose place on the robot is not known.
  bool some_bumper = false;
  bool stall = false;

  [[nodiscard]] bool any() const { return *this != Contact(); }
  bool operator==(const Contact&) const = default;
};

/// What a robot says about its drive.
struct Telemetry {
  Pose odometry;
  Velocity velocity;
  Contact contact;
  std::optional<double> battery_v;
  /// Against the direction of travel.
  std::optional<double> turret_rad;
  /// How old it was when it came, where its stamp tells.
  double age_s = 0;
};

/// The sensor answered, and nothing is within its reach. A log keeps this as none, like kNoReading. The guard tells
/// them apart, as kNoReading may also mean too near, or broken.
inline constexpr float kNothingInReach = std::numeric_limits<float>::infinity();

/// The latest reading of each sensor, and when it came.
struct Readings {
  /// A sensor that has not spoken for this long has no reading.
  static constexpr double kKeptS = 1.5;

  std::vector<float> ranges_m;
  std::vector<double> times_s;
  /// How old the new ones were when they came, where their stamps tell.
  double age_s = 0;
  /// The way so far, from a source that gives no pose.
  double distance_m = 0;

  static Readings silent(size_t sensors) { return {std::vector(sensors, kNoReading), std::vector(sensors, kNever)}; }

  void forgetBefore(double time_s) {
    for (size_t i = 0; i < ranges_m.size(); ++i) {
      if (times_s[i] < time_s) ranges_m[i] = kNoReading;
    }
  }
};

}  // namespace cairn::devices
