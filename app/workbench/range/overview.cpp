#include "app/workbench/range/overview.h"

#include <QApplication>
#include <QMouseEvent>

#include "app/workbench/range/range_plots.h"

namespace cairn::range {

Overview::Overview(RangeState& state) : Plot("overview"), state_(state) {
  setFixedHeight(68);
  setToolTip("The whole run. Click to go there; drag to select a stretch.");
  connect(&state.session, &RangeSession::changed, this, &Overview::showRun);
  connect(&state.comparer, &RunComparer::changed, this, &Overview::showRun);
  connect(&state.cutter, &RunCutter::changed, this, &Overview::showRun);
  showRun();
}

void Overview::setInView(std::optional<Interval> view) {
  if (std::exchange(in_view_, view) != view) showRun();
}

void Overview::showRun() {
  const Analysis* analysis = state_.session.current();
  if (analysis == nullptr) return setContent({});
  PlotContent plot = overviewPlot(*analysis, state_.comparer.result());
  if (in_view_) plot.shadings.push_back(Shading::of("In view", {*in_view_}, Hue::kGrey));
  if (const auto stretch = state_.cutter.stretch(); stretch && stretch->end <= analysis->log().size()) {
    const Column<double>& travel_m = analysis->log().travelM();
    plot.shadings.push_back(
        Shading::of("Selected", {{travel_m[stretch->first], travel_m[stretch->end - 1]}}, Hue::kOrange));
  }
  setContent(std::move(plot));
}

size_t Overview::recordAt(double pixel) const {
  return nearestIndex(state_.session.current()->log().travelM(), xAt(pixel));
}

void Overview::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) pressed_pixel_ = event->position().x();
  dragged_ = false;
}

void Overview::mouseMoveEvent(QMouseEvent* event) {
  if (!pressed_pixel_ || state_.session.current() == nullptr) return;
  dragged_ = dragged_ || std::abs(event->position().x() - *pressed_pixel_) >= QApplication::startDragDistance() / 2.0;
  if (dragged_) state_.cutter.select(recordAt(*pressed_pixel_), recordAt(event->position().x()));
}

void Overview::mouseReleaseEvent(QMouseEvent* /*event*/) {
  const auto pixel = std::exchange(pressed_pixel_, std::nullopt);
  if (pixel && state_.session.current() != nullptr) state_.workspace.runs().cursor().moveTo(recordAt(*pixel));
}

}  // namespace cairn::range
