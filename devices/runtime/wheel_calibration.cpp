#include "devices/runtime/wheel_calibration.h"

#include <utility>

#include "core/common/table.h"

namespace cairn::devices {
namespace {

using Leg = WheelCalibration::Leg;

// Slow, as the true speeds are not known yet.
constexpr double kLegSpeedMPerS = 0.15;
constexpr double kLegTurnRadPerS = 0.6;

class LegPilot final : public Pilot {
 public:
  LegPilot(Leg leg, const Pose& start) : leg_(leg), last_(start) {}

  Steering steer(const Situation& situation) override {
    const Pose step = std::exchange(last_, situation.odometry).toInner(situation.odometry);
    share_ += leg_ == Leg::kStraight ? step.position.x_m : step.heading_rad / (2 * kPi);
    if (share_ >= 1) return {.ending = "it is time to measure"};
    return {.velocity = leg_ == Leg::kStraight ? Velocity{kLegSpeedMPerS, 0} : Velocity{0, kLegTurnRadPerS}};
  }

 private:
  Leg leg_;
  Pose last_;
  double share_ = 0;
};

}  // namespace

WheelCalibration::WheelCalibration(RobotSettings settings) : settings_(std::move(settings)), result_(settings_) {
  if (settings_.robot != RobotKind::kText) throw Error("only a text robot's wheels are calibrated here");
}

std::string_view WheelCalibration::preparationFor(Leg leg) {
  return leg == Leg::kStraight
             ? "Mark the floor under the wheels' axle, and clear 2 m ahead. The robot will drive about 1 m."
             : "Mark the way that the robot faces. It will turn left on the spot, about once round.";
}

std::string_view WheelCalibration::questionAfter(Leg leg) {
  return leg == Leg::kStraight
             ? "How far has the axle moved, in metres?"
             : "How far has it turned, in degrees? 10 past the mark is 370, and 10 short of it is 350.";
}

Procedure WheelCalibration::begin(Leg leg, const RobotState& robot) {
  if (!robot.telemetry) throw Error("the board prints no x, y and heading");
  leg_ = leg;
  start_ = robot.telemetry->odometry;
  return {leg == Leg::kStraight ? "Driving 1 m" : "Turning once", std::make_unique<LegPilot>(leg, start_)};
}

Result<void> WheelCalibration::measure(double measured, const RobotState& robot) {
  return guarded([&] {
    const Pose moved = start_.toInner(robot.telemetry.value().odometry);
    const bool is_straight = leg_ == Leg::kStraight;
    const double counted = is_straight ? length(moved.position) : 360 + degrees(moved.heading_rad);
    const double before = is_straight ? settings_.distance_scale : settings_.turn_scale;
    const auto changed = RobotSettings::schema().changed(
        result_, {{is_straight ? "distance-scale" : "turn-scale", rounded(before * measured / counted, 4)}});
    if (!changed) {
      throw Error("the board counted {:.3g} {}, and {} is too far from that; check the unit, or the sketch's constants",
                  counted, is_straight ? "m" : "degrees", measured);
    }
    result_ = *changed;
  });
}

}  // namespace cairn::devices
