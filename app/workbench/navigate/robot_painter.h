#pragma once

#include <QTransform>

#include "app/project/navigate/navigate_state.h"
#include "widgets/canvas.h"

namespace cairn::navigate {

/// Draws robots and what they know, over a plan. For one painting only.
class RobotPainter {
 public:
  RobotPainter(QPainter& painter, const QTransform& world_to_view) : painter_(painter), world_to_view_(world_to_view) {}

  /// At its size, but never too small to see.
  void drawBody(const Pose& pose, const Body& body, const QPen& pen, const QBrush& brush) const;
  void drawName(const Pose& pose, const Body& body, const QString& name) const;
  void drawLine(std::span<const Point> line, const QPen& pen) const;
  void drawZone(const Zone& zone) const;
  /// The newest readings of a robot at `pose`.
  void drawReadings(const RangeLog& log, const Pose& pose) const;
  /// The outline of a simulated robot where it really is, with the boxes and walkers of its world.
  void drawTruth(const Truth& truth) const;
  /// With the ellipse of two standard deviations, or marked as lost.
  void drawEstimate(const Monitor::Watched& watched) const;
  void drawMission(const Dispatcher::Mission& mission) const;
  void drawProposal(const Dispatcher::Proposal& proposal) const;

  [[nodiscard]] QPointF toView(Point place) const { return world_to_view_.map(QPointF(place.x_m, place.y_m)); }
  [[nodiscard]] double pixelsPerM() const { return std::sqrt(std::abs(world_to_view_.determinant())); }

 private:
  QPainter& painter_;
  QTransform world_to_view_;
};

/// From a plan's metres to the view of a canvas whose scene is that plan's pixels.
QTransform worldToView(const plan::Frame& frame, const Viewport& viewport);
/// From a pose's own frame to the one that it is given in.
QTransform transformOf(const Pose& pose);

}  // namespace cairn::navigate
