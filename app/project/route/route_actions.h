#pragma once

#include <QPointer>
#include <deque>

#include "app/project/route/route_placing.h"
#include "devices/runtime/live_robot.h"

namespace cairn::route {

/// What the Route page's buttons do. A route's file never changes: an edit writes a new one, and so can be undone.
class RouteActions : public QObject {
 public:
  RouteActions(Workspace& workspace, const RouteSession& session, const RoutePlacing& placing)
      : workspace_(workspace), session_(session), placing_(placing) {}

  /// From the current run, with its marks and the plan's. A live run is saved beside the route, to pin it by.
  void teachCurrentRun();
  void addMark(const RouteMark& mark);
  void removeMark(const std::string& name);
  void takePlanMarks();
  /// Adds the chosen route's path as a run, which can then be pinned to plans.
  void addPathAsRun();
  /// A simulated wing on a plan, its route, and a second drive on which a box has moved and the robot is carried off.
  void addDemo();

  /// The current run's; null if it is not live.
  [[nodiscard]] devices::LiveRobot* robot() const;
  /// To a mark, or else to the end.
  [[nodiscard]] Result<void> startRepeat(const std::optional<std::string>& mark);
  /// Stops the robot that was sent off, whichever run is current by now, and the current one.
  void stop();

 private:
  struct Edit {
    ItemId route;
    QString what;
    std::function<void(Route&)> change;
  };

  void editRoute(const QString& what, std::function<void(Route&)> change);
  void startEdit();

  Workspace& workspace_;
  const RouteSession& session_;
  const RoutePlacing& placing_;
  QPointer<devices::LiveRobot> repeating_;
  /// Each waits for the one before, whose file it starts from.
  std::deque<Edit> edits_;
  JobLane editing_{workspace_.jobs(), "Changing the route"};
};

}  // namespace cairn::route
