#include "app/workbench/navigate/growing_view.h"

#include <QPainter>

#include "app/workbench/navigate/robot_painter.h"
#include "core/formats/text/qt_text.h"
#include "widgets/path_painting.h"

namespace cairn::navigate {

GrowingView::GrowingView(NavigateState& state) : Canvas("growing plan", Up::kWorld), state_(state) {
  setPainting([this](QPainter& painter, const Viewport& viewport) { paintAll(painter, viewport); });
  setMetresPerUnit(1);
  connect(&state.growing, &GrowingPlan::changed, this, &GrowingView::follow);
  hide();
  QMetaObject::invokeMethod(this, &GrowingView::follow, Qt::QueuedConnection);
}

Pose GrowingView::worldOrigin(const RunEntry& run, const Truth& truth) const {
  const Pose start = truth.surroundings.world().start.toOuter(run.log.pose(0));
  return state_.growing.drawn()->poseOf(run.log, 0).toOuter(start.toInner(Pose()));
}

void GrowingView::follow() {
  const RunEntry* run = state_.growing.run();
  setVisible(run != nullptr);
  if (run == nullptr || !isVisible()) return;
  const auto drawn = state_.growing.drawn();
  const plan::Frame& frame = drawn->grid.frame;
  QPolygonF places;
  const auto include = [&](Point place) { places << QPointF(place.x_m, place.y_m); };
  include(drawn->poseOf(run->log, run->log.size() - 1).position);
  for (const plan::Pixel corner : {plan::Pixel(), {1.0 * frame.width_px, 1.0 * frame.height_px}})
    include(frame.toWorld(corner));
  const std::optional<Truth> truth = state_.simulator.truthOf(run->id);
  std::vector<LegendEntry> legend = {{"Estimate", Symbol::kDot, Hue::kBlue}};
  if (truth) {
    const Pose origin = worldOrigin(*run, *truth);
    for (const sim::Wall& wall : truth->surroundings.world().walls) include(origin.toOuter(wall.from));
    legend.insert(legend.end(),
                  {{"True pose", Symbol::kDot, Hue::kYellow}, {"True walls", Symbol::kLine, Hue::kOrange}});
  }
  const double margin_m = truth ? 0.03 * places.boundingRect().width() : 2;
  setExtent(places.boundingRect().adjusted(-margin_m, -margin_m, margin_m, margin_m));
  setLegend(legend, run->log.rig().simulated);
}

void GrowingView::paintAll(QPainter& painter, const Viewport& viewport) const {
  const RunEntry* run = state_.growing.run();
  if (run == nullptr) return;
  const auto drawn = state_.growing.drawn();
  const RangeLog& log = run->log;
  painter.fillRect(viewport.rect(), QColor(plan::kUnknown, plan::kUnknown, plan::kUnknown));
  if (!drawn->picture.isNull()) {
    painter.save();
    painter.setTransform(worldToView(drawn->grid.frame, {}).inverted() * viewport.scene_to_view, true);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(0, 0, drawn->picture);
    painter.restore();
  }
  if (const std::optional<Truth> truth = state_.simulator.truthOf(run->id)) {
    const RobotPainter world(painter, transformOf(worldOrigin(*run, *truth)) * viewport.scene_to_view);
    QList<QLineF> walls;
    for (const sim::Wall& wall : truth->surroundings.world().walls)
      walls.append({world.toView(wall.from), world.toView(wall.to)});
    painter.setPen(QPen(Theme().colour(Hue::kOrange), 1));
    painter.drawLines(walls);
    world.drawTruth(*truth);
  }
  const RobotPainter plan(painter, viewport.scene_to_view);
  painter.setPen(QPen(Theme().colour(Hue::kBlue), 1));
  drawPath(painter, viewport, log.travelM(), 1.5, [&](size_t record) {
    const Point place = drawn->poseOf(log, record).position;
    return QPointF(place.x_m, place.y_m);
  });
  const devices::LiveRobot* robot = state_.workspace.robots().find(run->id);
  for (size_t i = 0; robot != nullptr && i < robot->marks().size() && robot->marks()[i] < log.size(); ++i) {
    const QPointF place = plan.toView(drawn->poseOf(log, robot->marks()[i]).position);
    drawSymbol(painter, Symbol::kDiamond, place, Theme().colour(Hue::kGreen));
    drawLabel(painter, place, toQt(devices::markName(i)), Theme());
  }
  const Pose pose = drawn->poseOf(log, log.size() - 1);
  const Body body = robot != nullptr ? robot->state().identity.body : Body();
  plan.drawReadings(log, pose);
  plan.drawBody(pose, body, QPen(Theme().colour(Hue::kBlue), 2), Theme().colour(Hue::kBlue, 0.35));
  plan.drawName(pose, body, toQt(run->name));
}

}  // namespace cairn::navigate
