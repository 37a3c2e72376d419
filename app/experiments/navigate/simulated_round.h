#pragma once

#include "core/navigate/navigator.h"
#include "devices/runtime/dry_run.h"

namespace cairn::navigate {

/// A kind of robot for trials.
struct TestRobot {
  std::string sensors;
  Rig rig;
  Body body;
  Velocity limit;
  /// How long it would roll on if its link died.
  double roll_s = 0;
  sim::SonarFaults faults;

  /// A round base with a laser, or a Pioneer with 16 sonars. Throws Error unless `sensors` is laser or sonar.
  static TestRobot with(const std::string& sensors);
};

/// A simulated robot that is sent on a round, through the loop that drives a real one.
class SimulatedRound {
 public:
  static constexpr double kPeriodS = 0.1;

  /// The robot has odometry that nobody has calibrated, and does not yet know where it is.
  SimulatedRound(const TestRobot& robot, sim::Surroundings world, const Pose& start,
                 std::shared_ptr<const locate::PlanMap> map, FloorPointer floor, Round round, uint64_t seed);

  /// Until the round ends and the robot stands, or for at most so long.
  void runFor(double duration_s, const Progress& progress = {});

  [[nodiscard]] sim::Vehicle& vehicle() { return vehicle_; }
  [[nodiscard]] PlanTracking& tracking() { return *tracking_; }
  [[nodiscard]] RoundControl& control() { return *control_; }
  [[nodiscard]] const std::string& status() const { return loop_->status(); }
  /// Empty while it is under way.
  [[nodiscard]] std::string ending() const { return loop_->ending() ? loop_->ending()->text : ""; }
  [[nodiscard]] bool claimsArrival() const;
  [[nodiscard]] bool hasTouched() const { return has_touched_; }
  /// The true poses, one for each record.
  [[nodiscard]] const std::vector<Pose>& truths() const { return truths_; }
  [[nodiscard]] double drivenM() const { return driven_m_; }
  [[nodiscard]] double timeS() const { return static_cast<double>(log_.size()) * kPeriodS; }

 private:
  sim::Vehicle vehicle_;
  RangeLog log_;
  std::shared_ptr<PlanTracking> tracking_;
  std::shared_ptr<RoundControl> control_;
  std::optional<devices::DryRun> loop_;
  std::vector<Pose> truths_;
  double driven_m_ = 0;
  bool has_touched_ = false;
};

}  // namespace cairn::navigate
