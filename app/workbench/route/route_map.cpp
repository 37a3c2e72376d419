#include "app/workbench/route/route_map.h"

#include <QPainter>

#include "app/workbench/plan_backdrop.h"
#include "app/workbench/route/route_plots.h"
#include "core/formats/text/qt_text.h"
#include "core/matching/beams.h"
#include "widgets/labels.h"

namespace cairn::route {

RouteMap::RouteMap(RouteState& state)
    : Canvas("route-map", Up::kPicture),
      runs_(state.workspace.runs()),
      session_(state.session),
      placing_(state.placing),
      store_(state.workspace.plans()) {
  setHint("No route yet");
  setPainting([this](QPainter& painter, const Viewport& viewport) {
    if (placing_.layout() == nullptr) {
      QPolygonF path;
      for (const QPointF place : std::as_const(untaught_)) path << viewport.toView(place);
      painter.setPen(QPen(viewport.theme.colour(Hue::kOrange), 1.5, Qt::DashLine));
      painter.drawPolyline(path);
      if (!path.empty()) drawRobot(painter, path.back(), sceneOf(unitVector(untaught_heading_rad_)), viewport.theme);
      return;
    }
    const bool on_plan = frame_ && store_.loaded() != nullptr;
    if (on_plan) PlanBackdrop(store_, painter, viewport).drawPicture();
    paintRoute(painter, viewport, on_plan ? Theme() : viewport.theme);
    if (session_.journey() != nullptr) paintJourney(painter, viewport, on_plan ? Theme() : viewport.theme);
  });
}

QPointF RouteMap::sceneOf(Point world) const {
  return frame_ ? toScene(frame_->toPixel(world)) : QPointF(world.x_m, -world.y_m);
}

// Odometry is laid down where the robot was first located, so that all that parts the two lines is its drift.
void RouteMap::traceSteps() {
  steps_.clear();
  const Journey* journey = session_.journey();
  const Layout* layout = placing_.layout();
  if (journey == nullptr || layout == nullptr) return;
  const Fix* first = std::ranges::find_if(journey->fixes, &Fix::isLocated);
  if (first == journey->fixes.end()) return;
  const Pose placed = layout->poseOf(*journey, *first);
  const Pose reckoned = journey->log.pose(static_cast<size_t>(first - journey->fixes.begin()));
  for (size_t i = 0; i < journey->fixes.size(); i += strideOf(*journey)) {
    const Fix& fix = journey->fixes[i];
    steps_.push_back({i, fix.isLocated() ? std::optional(layout->poseOf(*journey, fix).position) : std::nullopt,
                      placed.toOuter(reckoned.toInner(journey->log.pose(i).position))});
  }
}

void RouteMap::frame(const QPolygonF& path) {
  constexpr double kMarginM = 2.5;
  const double m_per_unit = frame_ ? frame_->m_per_px : 1;
  const double margin = kMarginM / m_per_unit;
  setExtent(path.boundingRect().adjusted(-margin, -margin, margin, margin));
  setMetresPerUnit(m_per_unit);
  update();
}

void RouteMap::showUntaughtDrive() {
  constexpr size_t kMostPoints = 2000;
  untaught_.clear();
  const RunEntry* run = runs_.current();
  if (session_.item() != nullptr || run == nullptr || run->log.empty() || !run->log.hasPoses()) return setExtent({});
  for (size_t i = 0; i < run->log.size(); i += run->log.size() / kMostPoints + 1)
    untaught_ << sceneOf(run->log.pose(i).position);
  const Pose last = run->log.pose(run->log.size() - 1);
  untaught_ << sceneOf(last.position);
  untaught_heading_rad_ = last.heading_rad;
  setLegend({{"Odometry, not taught yet", Symbol::kDashes, Hue::kOrange}}, run->log.rig().simulated);
  frame(untaught_);
}

void RouteMap::follow() {
  const Layout* layout = placing_.layout();
  frame_ = layout != nullptr && layout->is_on_plan ? store_.frame() : std::nullopt;
  traceSteps();
  setTable({{"record", "x_m", "y_m", "odometry_x_m", "odometry_y_m"},
            steps_.size(),
            [steps = steps_](size_t i) -> Table::Row {
              const Point estimate = steps[i].estimate.value_or(Point{std::nan(""), std::nan("")});
              return {steps[i].record, rounded(estimate.x_m, 3), rounded(estimate.y_m, 3),
                      rounded(steps[i].odometry.x_m, 3), rounded(steps[i].odometry.y_m, 3)};
            }});
  if (layout == nullptr) return showUntaughtDrive();
  QPolygonF path;
  for (const Pose& pose : layout->poses) path << sceneOf(pose.position);
  setLegend({{"Taught", Symbol::kLine, Hue::kGrey},
             {"Estimate", Symbol::kLine, Hue::kBlue},
             {"Odometry", Symbol::kDashes, Hue::kOrange},
             {"Changes", Symbol::kCross, Hue::kPurple}},
            layout->atlas->route().rig.simulated);
  frame(path);
}

void RouteMap::paintRoute(QPainter& painter, const Viewport& viewport, const Theme& theme) const {
  constexpr size_t kMostScans = 150;
  constexpr size_t kMostEchoesOfAScan = 60;
  const Layout& layout = *placing_.layout();
  const Route& route = layout.atlas->route();
  const auto to_view = [&](Point world) { return viewport.toView(sceneOf(world)); };
  QPolygonF path;
  std::vector<size_t> scans_in_view;
  for (size_t i = 0; i < layout.poses.size(); ++i) {
    const QPointF place = to_view(layout.poses[i].position);
    if (path.empty() || (place - path.back()).manhattanLength() > 2) path << place;
    if (!frame_ && !route.nodes[i].ranges_m.empty() && viewport.rect().contains(place)) scans_in_view.push_back(i);
  }
  // Without a plan, the taught echoes stand in for the walls.
  const matching::Beams beams(route.rig);
  painter.setPen(QPen(theme.colour(Hue::kGrey, 0.7), 1.5));
  for (const size_t node : matching::evenlyChosen(scans_in_view, kMostScans)) {
    for (const matching::Ray& ray :
         matching::evenlyChosen(beams.rays(route.nodes[node].ranges_m), kMostEchoesOfAScan)) {
      if (ray.echoes) painter.drawPoint(to_view(layout.poses[node].toOuter(ray.end())));
    }
  }
  painter.setPen(QPen(theme.colour(Hue::kGrey, 0.45), 5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(path);
  Labels labels(painter, viewport.rect(), theme);
  for (const RouteMark& mark : route.marks) {
    const QPointF place = to_view(layout.poseAt(mark.route_m).position);
    drawSymbol(painter, Symbol::kDiamond, place, theme.colour(Hue::kGreen));
    labels.drawBeside(place, toQt(mark.name));
  }
}

void RouteMap::paintJourney(QPainter& painter, const Viewport& viewport, const Theme& theme) const {
  const Layout& layout = *placing_.layout();
  const Journey& journey = *session_.journey();
  const auto to_view = [&](Point world) { return viewport.toView(sceneOf(world)); };
  QPolygonF odometry;
  std::vector<QPolygonF> estimates(1);
  for (const Step& step : steps_) {
    odometry << to_view(step.odometry);
    if (step.estimate) estimates.back() << to_view(*step.estimate);
    if (!step.estimate && !estimates.back().empty()) estimates.emplace_back();
  }
  painter.setPen(QPen(theme.colour(Hue::kOrange), 1.5, Qt::DashLine));
  if (journey.log.hasPoses()) painter.drawPolyline(odometry);
  painter.setPen(QPen(theme.colour(Hue::kBlue), 1.5));
  for (const QPolygonF& estimate : estimates) painter.drawPolyline(estimate);
  for (const Change& change : journey.changes) {
    const Point place = layout.poseAt(change.route_m).toOuter(Point{0, change.side_m});
    drawSymbol(painter, Symbol::kCross, to_view(place), theme.colour(Hue::kPurple));
  }
  const Fix& fix = *session_.fix();
  if (viewport.is_figure || !fix.isLocated()) return;
  const Pose pose = layout.poseOf(journey, fix);
  const QPointF place = to_view(pose.position);
  const QPointF ahead = to_view(pose.toOuter(Point{1, 0})) - place;
  const double radius = 2 * std::hypot(fix.spread.along_m, fix.spread.side_m) * std::hypot(ahead.x(), ahead.y());
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.colour(Hue::kBlue, 0.25));
  painter.drawEllipse(place, radius, radius);
  drawRobot(painter, place, ahead, theme);
}

}  // namespace cairn::route
