#pragma once

#include "app/project/range/range_state.h"
#include "widgets/plot.h"

namespace cairn::range {

/// The whole of the current run. A click moves the cursor, and a drag selects a stretch.
class Overview : public Plot {
 public:
  explicit Overview(RangeState& state);

  /// The part that the other plots show; none if that is all.
  void setInView(std::optional<Interval> view);

 protected:
  void wheelEvent(QWheelEvent* /*event*/) override {}
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }

 private:
  void showRun();
  [[nodiscard]] size_t recordAt(double pixel) const;

  RangeState& state_;
  std::optional<Interval> in_view_;
  std::optional<double> pressed_pixel_;
  bool dragged_ = false;
};

}  // namespace cairn::range
