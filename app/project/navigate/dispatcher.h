#pragma once

#include "app/project/navigate/monitor.h"
#include "core/navigate/navigator.h"

namespace cairn::navigate {

/// Sends the robot that has the controls to a place or on the plan's round: first a proposal to look at, then the
/// drive.
class Dispatcher : public QObject {
  Q_OBJECT

 public:
  struct Proposal {
    QPointer<devices::LiveRobot> robot;
    FloorPointer floor;
    /// As in "to the lab".
    std::string title;
    Round round;
    Polyline path;
  };
  /// A robot's last round. It stays when that has ended, to show what was found.
  struct Mission {
    QPointer<devices::LiveRobot> robot;
    std::shared_ptr<RoundControl> control;
    FloorPointer floor;
    std::shared_ptr<const locate::PlanMap> map;
    RoundReport report;
    size_t news_told = 0;
    /// Empty while it is under way.
    std::string ending;
  };

  Dispatcher(Workspace& workspace, Monitor& monitor);

  void proposeGoal(const Goal& goal);
  void proposeRound(bool patrols);
  /// Null if there is none.
  [[nodiscard]] const Proposal* proposal() const { return proposal_ ? &*proposal_ : nullptr; }
  /// Why the last request gave no proposal; empty if it did.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  /// Arms the robot if need be, and sends it off.
  void confirm();
  void dismiss();

  /// Null if there is none.
  [[nodiscard]] const Mission* missionOf(const devices::LiveRobot* robot) const;
  /// The name of a stop of the plan's round; empty if its mark or route is gone.
  [[nodiscard]] std::string nameOf(const RoundStop& stop) const;
  [[nodiscard]] bool isOnPlan(const Item& route) const;

 Q_SIGNALS:
  void changed();

 private:
  using StopMaker = std::function<Stop()>;

  void propose(std::string title, std::vector<StopMaker> stops, int laps);
  [[nodiscard]] StopMaker makerOf(const RoundStop& stop) const;
  void refuse(std::string cause);
  void update();

  Workspace& workspace_;
  Monitor& monitor_;
  std::optional<Proposal> proposal_;
  std::string refusal_;
  std::vector<Mission> missions_;
  JobLane lane_;
};

/// As messages call it.
std::string goalNameOf(const plan::Mark& mark);

}  // namespace cairn::navigate
