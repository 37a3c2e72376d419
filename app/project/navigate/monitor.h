#pragma once

#include "app/project/derived.h"
#include "app/project/plan_store.h"
#include "app/project/robots.h"
#include "core/navigate/floor.h"
#include "core/navigate/plan_tracking.h"

namespace cairn::navigate {

/// Keeps every live robot localised on the current plan, and places its run there.
class Monitor : public QObject {
  Q_OBJECT

 public:
  struct Watched {
    QPointer<devices::LiveRobot> robot;
    RunId run;
    std::string name;
    Body body;
    RangeLog log;
    /// Null until the plan is ready.
    std::shared_ptr<PlanTracking> tracking;
    /// What the tracking is on.
    std::shared_ptr<const locate::PlanMap> map;
    Whereabouts where;
    Column<MapPose> map_poses;
    /// How many of the robot's marks of this run are on the plan.
    size_t marks_placed = 0;

    /// The estimate, carried on by the newest odometry.
    [[nodiscard]] Pose pose() const;
  };

  explicit Monitor(Workspace& workspace);

  /// The connected robots.
  [[nodiscard]] const std::vector<Watched>& robots() const { return robots_; }
  /// Null if there is none.
  [[nodiscard]] const Watched* find(const devices::LiveRobot* robot) const;
  [[nodiscard]] const Watched* inControl() const { return find(workspace_.robots().controlled()); }
  [[nodiscard]] bool isOnPlan(const Watched& watched) const {
    return prepared_.value() && watched.map == prepared_.value()->map;
  }
  /// With the plan's zones. Null while it is being made, and if the robot is not on this plan.
  [[nodiscard]] FloorPointer floorFor(const Watched& watched) const;
  /// Why robots cannot be located or sent on this plan; empty if they can.
  [[nodiscard]] std::string failure() const { return prepared_.failure() + floors_.failure(); }

  /// The robot is said to be about here on the current plan. It may be said before that plan is ready.
  void hint(devices::LiveRobot& robot, const Pose& pose, double sigma_m, double sigma_rad);
  /// The current plan was drawn from the robot's run, whose records lie at these poses.
  void adopt(devices::LiveRobot& robot, Column<Pose> path);

 Q_SIGNALS:
  /// About ten times a second while a robot is connected.
  void changed();

 private:
  struct Sheet {
    PlanId plan;
    QImage picture;
    plan::Frame frame;

    bool operator==(const Sheet& other) const {
      return picture.cacheKey() == other.picture.cacheKey() && frame == other.frame;
    }
  };
  struct Prepared {
    plan::Grid grid;
    std::shared_ptr<const locate::PlanMap> map;
  };
  struct Build {
    Body body;
    RangeLog log;

    bool operator==(const Build& other) const { return body == other.body && log.isSameRun(other.log); }
  };
  struct Flooring {
    std::shared_ptr<const Prepared> prepared;
    std::vector<std::vector<plan::Pixel>> zones;
    std::vector<Build> builds;

    bool operator==(const Flooring&) const = default;
  };
  /// Waits for a robot's tracking on this plan.
  struct Errand {
    QPointer<devices::LiveRobot> robot;
    PlanId plan;
    std::function<void(PlanTracking&)> run;
  };

  [[nodiscard]] std::optional<Sheet> gatherSheet() const;
  [[nodiscard]] std::optional<Flooring> gatherFlooring() const;
  static Prepared prepare(const Sheet& sheet, const Prepared* earlier, const Progress& progress);
  static std::vector<FloorPointer> lay(const Flooring& input, const std::vector<FloorPointer>* earlier,
                                       const Progress& progress);
  void listRobots();
  void update();
  void follow(Watched& watched);
  void placeMarks(Watched& watched);

  Workspace& workspace_;
  std::vector<Watched> robots_;
  std::vector<Errand> errands_;
  QTimer ticks_;
  Derived<Sheet, Prepared> prepared_;
  Derived<Flooring, std::vector<FloorPointer>> floors_;
};

}  // namespace cairn::navigate
