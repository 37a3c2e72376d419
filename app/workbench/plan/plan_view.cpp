#include "app/workbench/plan/plan_view.h"

#include <QPainter>

#include "app/project/plan/placing.h"
#include "app/workbench/plan/drawing_tools.h"
#include "core/formats/plan/mark_file.h"
#include "core/formats/text/qt_text.h"
#include "widgets/path_painting.h"

namespace cairn::plan {
namespace {

constexpr size_t kMostCaptions = 40;

Hue layerHue(size_t index) { return std::array{Hue::kOrange, Hue::kSky, Hue::kYellow}.at(index % 3); }

}  // namespace

PlanView::PlanView(PlanState& state)
    : Canvas("plan", Up::kPicture),
      workspace_(state.workspace),
      store_(state.workspace.plans()),
      session_(state.session),
      marks_(state.marks),
      layers_(state.workspace.layers()) {
  setPainting([this](QPainter& painter, const Viewport& viewport) { paintAll(painter, viewport); });
  const auto redraw = [this] { update(); };
  connect(&store_, &PlanStore::changed, this, &PlanView::follow);
  connect(&session_, &PlanSession::runsChanged, this, &PlanView::follow);
  connect(&session_, &PlanSession::scoresChanged, this, &PlanView::follow);
  connect(&layers_, &PlanLayers::changed, this, &PlanView::follow);
  connect(&state.workspace.runs().cursor(), &Cursor::moved, this, redraw);
  connect(&marks_, &MarkEditor::selectionChanged, this, redraw);
  connect(&state.ranges, &range::RangeSession::selectionChanged, this, [this] {
    if (const auto landmark = marks_.selectedLandmark()) keepInView(toScene(*landmark));
    update();
  });
  follow();
}

void PlanView::setOverlay(Overlay overlay) {
  overlay_ = std::move(overlay);
  follow();
}

void PlanView::setShown(bool Shown::*what, bool shown) {
  shown_.*what = shown;
  follow();
}

void PlanView::follow() {
  PlanBackdrop::fit(*this, store_);
  const PlanId plan = store_.id();
  if (std::exchange(plan_, plan) != plan) showAll();
  setHint(plan == ItemId::kNone ? "No plan yet" : store_.failure().empty() ? "Reading the plan…" : "");
  setTable(store_.hasScale() ? markTable(store_.work().marks, *store_.frame()) : Table());
  std::vector<LegendEntry> legend;
  if (shown_.paths && !session_.runs().empty()) legend.push_back({"Run", Symbol::kLine, Hue::kBlue});
  if (shown_.landmarks && !session_.runs().empty()) legend.push_back({"Picked", Symbol::kDot, Hue::kRed});
  if (shown_.paths && !doubtfulStretches(store_.work()).empty())
    legend.push_back({"Doubtful", Symbol::kLine, Hue::kYellow});
  if (shown_.clusters && !session_.clusters().empty()) legend.push_back({"Cluster", Symbol::kRing, Hue::kPurple});
  const auto rejected = std::ranges::count(store_.work().marks, Mark::Kind::kRejected, &Mark::kind);
  if (rejected < std::ssize(store_.work().marks)) legend.push_back({"Marked", Symbol::kDiamond, Hue::kGreen});
  if (rejected > 0) legend.push_back({"Rejected", Symbol::kCross, Hue::kInk});
  bool simulated =
      std::ranges::any_of(session_.runs(), [](const PlacedRun& run) { return run.outing.path.log().rig().simulated; });
  for (size_t index = 0; const auto& [name, layer] : layers_.all()) {
    legend.push_back({toQt(name), Symbol::kDot, layerHue(index++)});
    simulated = simulated || layer.simulated;
  }
  if (overlay_.legend) std::ranges::copy(overlay_.legend(), std::back_inserter(legend));
  setLegend(legend, simulated);
}

void PlanView::paintAll(QPainter& painter, const Viewport& viewport) const {
  const PlanBackdrop backdrop(store_, painter, viewport);
  backdrop.drawPicture();
  if (shown_.grid && store_.hasScale()) backdrop.drawGrid();
  if (shown_.paths) paintDoubts(painter, viewport);
  const PlacedRun* current = session_.current();
  for (const PlacedRun& run : session_.runs()) {
    if (&run != current) paintRun(painter, viewport, run, false);
  }
  if (current != nullptr && shown_.readings && !viewport.is_figure)
    paintReadings(painter, backdrop, current->outing.path);
  if (current != nullptr) paintRun(painter, viewport, *current, true);
  const auto captions = shown_.clusters ? paintClusters(painter, viewport, backdrop) : std::vector<Caption>();
  for (size_t index = 0; const auto& [name, layer] : layers_.all()) backdrop.drawLayer(layer, layerHue(index++));
  // The marks' names choose their places first, and a crowd of captions waits for a closer look.
  Labels labels(painter, viewport.rect(), Theme());
  backdrop.drawMarks(labels);
  for (size_t i = 0; captions.size() <= kMostCaptions && i < captions.size(); ++i)
    labels.tryAt(captions[i].first, captions[i].second);
  if (overlay_.paint) overlay_.paint(painter, viewport);
  if (viewport.is_figure) return;
  paintHandles(painter, viewport);
  const Cursor& cursor = workspace_.runs().cursor();
  const bool overlay_has_robot =
      overlay_.paint && current != nullptr && awaitsLocaliser(*workspace_.runs().current()) && cursor.isPlaying();
  if (current != nullptr && !overlay_has_robot) backdrop.drawRobotAt(*session_.robotPose());
}

void PlanView::paintRun(QPainter& painter, const Viewport& viewport, const PlacedRun& run, bool current) const {
  constexpr size_t kMostDots = 3000;
  const Frame frame = *store_.frame();
  const PlacedPath& path = run.outing.path;
  const double opacity = current ? 1 : 0.4;
  painter.setPen(QPen(PlanBackdrop::colour(Hue::kBlue, opacity), 1));
  if (shown_.paths)
    drawPath(painter, viewport, path.log().travelM(), 1.5 / frame.m_per_px,
             [&](size_t record) { return toScene(frame.toPixel(path.pose(record).position)); });
  painter.setPen(QPen(PlanBackdrop::colour(Hue::kGrey), 3, Qt::DotLine));
  for (const auto& [first, end] : path.unplaced()) {
    QPolygonF line;
    for (size_t record = first; shown_.paths && record < std::min(end, path.log().size());
         record += 1 + (end - first) / kMostDots)
      line << viewport.toView(toScene(frame.toPixel(path.pose(record).position)));
    painter.drawPolyline(line);
  }
  if (!shown_.landmarks) return;
  QPolygonF in_view;
  for (const Pixel landmark : run.landmarks) {
    if (const QPointF place = viewport.toView(toScene(landmark)); viewport.rect().contains(place)) in_view << place;
  }
  if (static_cast<size_t>(in_view.size()) > kMostDots) {
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kRed, opacity), 1));
    return painter.drawPoints(in_view);
  }
  for (const QPointF& place : in_view)
    drawSymbol(painter, Symbol::kDot, place, PlanBackdrop::colour(Hue::kRed, opacity));
}

void PlanView::paintDoubts(QPainter& painter, const Viewport& viewport) const {
  painter.setPen(QPen(PlanBackdrop::colour(Hue::kYellow, 0.7), 7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const QPolygonF& stretch : doubtfulStretches(store_.work()))
    painter.drawPolyline(viewport.scene_to_view.map(stretch));
}

void PlanView::paintReadings(QPainter& painter, const PlanBackdrop& backdrop, const PlacedPath& path) const {
  constexpr double kAroundM = 3;
  const Column<double>& travel_m = path.log().travelM();
  const double here_m = travel_m[std::min(workspace_.runs().cursor().position(), travel_m.size() - 1)];
  painter.setPen(QPen(PlanBackdrop::colour(Hue::kOrange), 2));
  drawEchoes(painter, path.log(),
             {nearestIndex(travel_m, here_m - kAroundM), nearestIndex(travel_m, here_m + kAroundM) + 1}, 10, 2500,
             [&](size_t record, Point on_robot) { return backdrop.toView(path.pose(record).toOuter(on_robot)); });
}

std::vector<PlanView::Caption> PlanView::paintClusters(QPainter& painter, const Viewport& viewport,
                                                       const PlanBackdrop& backdrop) const {
  std::vector<Caption> captions;
  painter.setPen(QPen(PlanBackdrop::colour(Hue::kPurple), 1.8));
  painter.setBrush(Qt::NoBrush);
  for (const Cluster& cluster : session_.clusters()) {
    const QPointF place = backdrop.toView(cluster.centre.position);
    if (!viewport.rect().contains(place)) continue;
    const double radius = 6 + cluster.spread_m / backdrop.frame().m_per_px * viewport.zoom();
    const QPointF forward =
        QLineF(place, backdrop.toView(cluster.centre.toOuter(Point{1, 0}))).unitVector().p2() - place;
    painter.drawEllipse(place, radius, radius);
    painter.drawLine(place + radius * forward, place + (radius + 4) * forward);
    // On the right of the way, so that the two directions of a corridor do not cover each other.
    const QString text = QString("%1/%2").arg(cluster.seen).arg(cluster.passes);
    const double half_width = painter.fontMetrics().horizontalAdvance(text) / 2.0 + 3;
    captions.emplace_back(place + QPointF(-forward.y() * (radius + half_width), forward.x() * (radius + 9)), text);
  }
  return captions;
}

void PlanView::paintHandles(QPainter& painter, const Viewport& viewport) const {
  const QColor ink = PlanBackdrop::colour(Hue::kInk);
  painter.setPen(QPen(ink, 1.5));
  painter.setBrush(Qt::NoBrush);
  const auto ring = [&](Pixel at) { painter.drawEllipse(viewport.toView(toScene(at)), 9.0, 9.0); };
  for (const Mark& mark : store_.work().marks) {
    if (marks_.selection().contains(mark.id)) ring(mark.at);
  }
  if (const auto landmark = marks_.selectedLandmark()) ring(*landmark);
}

}  // namespace cairn::plan
