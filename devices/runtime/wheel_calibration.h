#pragma once

#include "devices/runtime/procedure.h"

namespace cairn::devices {

/// Finds a text robot's distance and turn scales. The robot drives what it takes for a metre, or turns what it takes
/// for once round, and the user measures what it really did.
class WheelCalibration {
 public:
  enum class Leg { kStraight, kTurn };

  /// Throws Error unless they are a text robot's.
  explicit WheelCalibration(RobotSettings settings);

  /// What to do before the leg, and what to measure after it.
  static std::string_view preparationFor(Leg leg);
  static std::string_view questionAfter(Leg leg);

  /// To be run on the robot, which stands at the leg's start. Throws Error.
  Procedure begin(Leg leg, const RobotState& robot);
  /// Once the procedure has finished and the robot stands. `measured` is in metres, or in degrees.
  [[nodiscard]] Result<void> measure(double measured, const RobotState& robot);

  /// With the scales that were found so far.
  [[nodiscard]] const RobotSettings& result() const { return result_; }

 private:
  /// Those that the robot is connected with.
  RobotSettings settings_;
  RobotSettings result_;
  Leg leg_ = Leg::kStraight;
  Pose start_;
};

}  // namespace cairn::devices
