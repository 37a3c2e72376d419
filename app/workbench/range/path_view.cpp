#include "app/workbench/range/path_view.h"

#include <QPainter>

#include "core/plan/placed_path.h"
#include "widgets/path_painting.h"

namespace cairn::range {
namespace {

// As multiples of the reach, so that the view suits a robot of any size.
constexpr double kViewReaches = 1.2;
constexpr double kReadingReaches = 4;
constexpr double kPathReaches = 20;

}  // namespace

PathView::PathView() : Canvas("path", Up::kWorld) {
  setMetresPerUnit(1);
  setPainting([this](QPainter& painter, const Viewport& viewport) {
    paintReadings(painter, viewport);
    paintRun(painter, viewport);
  });
  connect(this, &Canvas::clicked, this, &PathView::click);
}

void PathView::setAnalysis(const Analysis* analysis) {
  analysis_ = analysis != nullptr ? *analysis : Analysis();
  const RangeLog& log = analysis_.log();
  setLegend({{"Path", Symbol::kLine}, {"Echoes", Symbol::kDot, Hue::kGrey}, {"Landmarks", Symbol::kDot, Hue::kRed}},
            log.rig().simulated);
  setTable(plan::poseTable({log, {}}, log.size()));
  setRecord(record_);
}

void PathView::setRecord(size_t record) {
  if (analysis_.log().empty()) return setExtent({});
  record_ = std::min(record, analysis_.log().size() - 1);
  const double half_m = kViewReaches * analysis_.samples().reach_m;
  setExtent({placeOf(record_) - QPointF(half_m, half_m), QSizeF(2 * half_m, 2 * half_m)});
  keepInView(placeOf(record_));
}

void PathView::setSelected(std::optional<size_t> landmark) {
  selected_ = landmark;
  update();
}

QPointF PathView::placeOf(size_t record) const {
  const Point place = analysis_.log().pose(record).position;
  return {place.x_m, place.y_m};
}

std::pair<size_t, size_t> PathView::recordsWithin(double travel_m) const {
  const Column<double>& travel = analysis_.log().travelM();
  return {nearestIndex(travel, travel[record_] - travel_m), nearestIndex(travel, travel[record_] + travel_m) + 1};
}

std::pair<size_t, size_t> PathView::landmarksNearby() const {
  const auto index_at = [this](double offset_m) {
    const double distance_m = analysis_.log().travelM()[record_] + offset_m;
    return static_cast<size_t>(std::ranges::lower_bound(analysis_.landmarks(), distance_m, {}, &Landmark::distance_m) -
                               analysis_.landmarks().begin());
  };
  const double within_m = kReadingReaches * analysis_.samples().reach_m;
  return {index_at(-within_m), index_at(within_m)};
}

void PathView::paintReadings(QPainter& painter, const Viewport& viewport) const {
  constexpr size_t kMostEchoes = 12'000;
  const double reach_m = analysis_.samples().reach_m;
  painter.setPen(QPen(viewport.theme.colour(Hue::kGrey), 1));
  drawEchoes(painter, analysis_.log(), recordsWithin(kReadingReaches * reach_m), reach_m, kMostEchoes,
             [&](size_t record, Point on_robot) {
               const Point place = analysis_.log().pose(record).toOuter(on_robot);
               return viewport.toView({place.x_m, place.y_m});
             });
}

void PathView::paintRun(QPainter& painter, const Viewport& viewport) const {
  const Theme& theme = viewport.theme;
  for (const auto& [reaches, opacity] : {std::pair(kPathReaches, 0.25), std::pair(kReadingReaches, 1.0)}) {
    const auto [first, end] = recordsWithin(reaches * analysis_.samples().reach_m);
    painter.setPen(QPen(theme.colour(Hue::kBlue, opacity), 1));
    drawPath(painter, viewport, std::span(analysis_.log().travelM()).subspan(first, end - first), 1,
             [&, from = first](size_t i) { return placeOf(from + i); });
  }
  for (auto [landmark, end] = landmarksNearby(); landmark < end; ++landmark) {
    const QPointF place = viewport.toView(placeOf(analysis_.recordOf(analysis_.landmarks()[landmark])));
    drawSymbol(painter, Symbol::kDot, place, theme.colour(Hue::kRed));
    if (landmark == selected_ && !viewport.is_figure) drawSymbol(painter, Symbol::kRing, place, theme.ink());
  }
  const double heading_rad = analysis_.log().pose(record_).heading_rad;
  drawRobot(painter, viewport.toView(placeOf(record_)), {std::cos(heading_rad), -std::sin(heading_rad)}, theme);
}

void PathView::click(QPointF scene) {
  const auto pixels_to = [&, zoom = viewport().zoom()](size_t record) {
    return QLineF(placeOf(record), scene).length() * zoom;
  };
  for (auto [landmark, end] = landmarksNearby(); landmark < end; ++landmark) {
    if (pixels_to(analysis_.recordOf(analysis_.landmarks()[landmark])) > 6) continue;
    Q_EMIT landmarkClicked(landmark);
    return;
  }
  size_t nearest = record_;
  for (auto [record, end] = recordsWithin(kPathReaches * analysis_.samples().reach_m); record < end; ++record) {
    if (pixels_to(record) < pixels_to(nearest)) nearest = record;
  }
  if (pixels_to(nearest) < 12) Q_EMIT recordClicked(nearest);
}

}  // namespace cairn::range
