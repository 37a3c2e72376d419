#pragma once

#include "app/project/route/route_state.h"
#include "widgets/canvas.h"

namespace cairn::route {

/// The route from above, on the plan if it is placed there, with the estimate and raw odometry of the current run.
class RouteMap : public Canvas {
 public:
  explicit RouteMap(RouteState& state);

  /// Takes up a new layout or journey.
  void follow();

 private:
  struct Step {
    size_t record = 0;
    /// Nothing where the robot was not located.
    std::optional<Point> estimate;
    Point odometry;
  };

  void traceSteps();
  void showUntaughtDrive();
  void frame(const QPolygonF& path);
  [[nodiscard]] QPointF sceneOf(Point world) const;
  void paintRoute(QPainter& painter, const Viewport& viewport, const Theme& theme) const;
  void paintJourney(QPainter& painter, const Viewport& viewport, const Theme& theme) const;

  const Runs& runs_;
  const RouteSession& session_;
  const RoutePlacing& placing_;
  const PlanStore& store_;
  /// Of the plan that is drawn.
  std::optional<plan::Frame> frame_;
  std::vector<Step> steps_;
  /// The current run's odometry, while there is no route.
  QPolygonF untaught_;
  double untaught_heading_rad_ = 0;
};

}  // namespace cairn::route
