#pragma once

#include "app/project/plan_layers.h"
#include "app/project/plan_store.h"
#include "widgets/canvas.h"

namespace cairn {

inline QPointF toScene(plan::Pixel pixel) { return {pixel.x, pixel.y}; }
inline plan::Pixel toPixel(QPointF scene) { return {scene.x(), scene.y()}; }

/// Draws the current plan, and what lies on it, in a Canvas whose scene is the plan's pixels (Up::kPicture).
class PlanBackdrop {
 public:
  /// The store must have loaded its plan. For one painting only.
  PlanBackdrop(const PlanStore& store, QPainter& painter, const Viewport& viewport);

  /// Gives a canvas the plan's extent and scale, or no extent if there is no plan.
  static void fit(Canvas& canvas, const PlanStore& store);

  [[nodiscard]] const plan::Frame& frame() const { return frame_; }
  [[nodiscard]] QPointF toView(Point world) const { return viewport_.toView(toScene(frame_.toPixel(world))); }
  /// Plans are dark on light in any theme, so what is drawn on them uses the light one.
  [[nodiscard]] static QColor colour(Hue hue, double opacity = 1) { return Theme().colour(hue, opacity); }

  void drawPicture() const;
  /// Lines at round metres.
  void drawGrid() const;
  void drawMarks(Labels& labels) const;
  void drawLayer(const PlanLayer& layer, Hue hue) const;
  void drawRobotAt(const Pose& pose) const;

 private:
  const PlanStore& store_;
  QPainter& painter_;
  Viewport viewport_;
  plan::Frame frame_;
};

}  // namespace cairn
