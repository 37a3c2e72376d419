#pragma once

#include <QObject>

#include "app/project/omni/study.h"
#include "app/project/plan_store.h"
#include "widgets/canvas.h"

namespace cairn::omni {

/// The taught and tested places from above, with the present estimate and its uncertainty; on the floor plan, if the
/// project has one.
class PlacesView : public Canvas, private CanvasTool {
  Q_OBJECT

 public:
  explicit PlacesView(const PlanStore& plans);

  void showStudy(std::shared_ptr<const Study> study);
  /// `image` is the one that the estimate is of, unless that is a live frame.
  void showEstimate(const std::optional<Estimate>& estimate, std::optional<size_t> image);
  /// Where a place lies in the view.
  [[nodiscard]] QPointF toView(Point place, const Viewport& viewport) const;

 Q_SIGNALS:
  void imageClicked(size_t image);
  /// By a click with Ctrl.
  void imageToggled(size_t image);

 private:
  void click(const Pointer& pointer) override;
  [[nodiscard]] QPointF toScene(Point place) const;
  void paintPlaces(QPainter& painter, const Viewport& viewport) const;
  void paintEstimate(QPainter& painter, const Viewport& viewport) const;

  const PlanStore& plans_;
  std::optional<plan::Frame> frame_;
  std::vector<Point> taught_;
  std::shared_ptr<const Study> study_ = std::make_shared<const Study>();
  std::optional<Estimate> estimate_;
  std::optional<size_t> image_;
};

/// "located, ± 4.1 cm" or "unknown".
std::string statusOf(const Estimate& estimate);

}  // namespace cairn::omni
