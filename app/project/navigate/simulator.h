#pragma once

#include "app/project/navigate/monitor.h"
#include "app/project/range/demo_drive.h"

namespace cairn::navigate {

/// What only a simulation knows.
struct Truth {
  sim::Surroundings surroundings;
  Pose pose;
  Body body;
};

/// Puts simulated robots into the current plan, and changes their world.
class Simulator : public QObject {
 public:
  Simulator(Workspace& workspace, Monitor& monitor, const range::DemoDrive& demo);

  /// In the current plan: at `place`, or else where there is most room. The robot is told where it starts.
  void simulate(devices::RobotKind kind, std::optional<Point> place);
  /// Adds the built-in building and a robot in it. Both go again when other data is opened, unless they were used.
  [[nodiscard]] Result<void> startTour();

  /// Nothing for a real robot.
  [[nodiscard]] std::optional<Truth> truthOf(RunId run) const;
  /// Whether the robot is simulated, in the world of the current plan.
  [[nodiscard]] bool livesInPlan(const Monitor::Watched& watched) const;

  /// These do nothing unless the robot with the controls lives in the plan.
  void carry(const Pose& pose);
  void dropBox(Point place);
  /// The walker goes to and fro between there and where the robot is now.
  void addWalker(Point place);
  void clearFloor();
  /// In multiples of the usual; it also holds for robots that are simulated later.
  void setDrift(double factor);
  [[nodiscard]] double drift() const { return drift_; }

 private:
  [[nodiscard]] std::function<sim::World()> worldMaker() const;
  [[nodiscard]] std::string worldTitle() const;
  void start(devices::RobotKind kind, sim::World world);
  void change(const std::function<void(sim::Vehicle&)>& edit);
  void tellNewcomers();
  void endTourIfUnused();

  Workspace& workspace_;
  Monitor& monitor_;
  const range::DemoDrive& demo_;
  double drift_ = 1;
  /// Those that have been told where they start.
  std::vector<QPointer<devices::LiveRobot>> told_;

  QPointer<devices::LiveRobot> tour_robot_;
  PlanId tour_plan_;
  PlanWork tour_work_;
  bool is_tour_used_ = false;
};

}  // namespace cairn::navigate
