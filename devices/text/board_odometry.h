#pragma once

#include <deque>

#include "devices/robot/telemetry.h"
#include "devices/text/text_codec.h"

namespace cairn::devices::text {

/// Turns the poses that a board prints into the robot's odometry. Lines have no checksum, boards restart when their
/// motors draw too much, and their wheel constants may be off.
class BoardOdometry {
 public:
  /// The true distance and turn, for each one that the board reports.
  BoardOdometry(double distance_scale, double turn_scale) : distance_scale_(distance_scale), turn_scale_(turn_scale) {}

  /// Nothing for a pose that no robot could have reached since the last. If the next agrees with it, the board has
  /// restarted, and the odometry goes on from where it was.
  std::optional<Telemetry> take(const Pose& printed, double time_s);
  /// What to tell the board, so that the robot moves at `velocity`.
  [[nodiscard]] Velocity asBoardCounts(const Velocity& velocity) const;

 private:
  struct Printed {
    Pose pose;
    double time_s;

    [[nodiscard]] bool leadsTo(const Printed& next) const;
  };

  double distance_scale_;
  double turn_scale_;
  std::optional<Printed> last_;
  std::optional<Printed> doubted_;
  Telemetry telemetry_;
  /// Speeds are taken over several records, as the poses are rounded.
  std::deque<Printed> recent_;
};

}  // namespace cairn::devices::text
