#include "app/workbench/omni/places_view.h"

#include <QPainter>

#include "app/workbench/plan_backdrop.h"
#include "core/formats/text/qt_text.h"

namespace cairn::omni {

std::string statusOf(const Estimate& estimate) {
  return estimate.is_located ? fmt::format("located, ± {:.1f} cm", 100 * estimate.sigma_m) : "unknown";
}

PlacesView::PlacesView(const PlanStore& plans) : Canvas("places", Up::kPicture), plans_(plans) {
  setHint("No places");
  setToolTip("Click a place to see its image. With Ctrl, the click teaches it or leaves it out.");
  setTool(this);
  setPainting([this](QPainter& painter, Viewport viewport) {
    if (plans_.frame()) {
      PlanBackdrop(plans_, painter, viewport).drawPicture();
      viewport.theme = Theme();
    }
    paintPlaces(painter, viewport);
    paintEstimate(painter, viewport);
  });
  connect(&plans, &PlanStore::changed, this, [this] { showStudy(study_); });
}

QPointF PlacesView::toScene(Point place) const {
  return frame_ ? cairn::toScene(frame_->toPixel(place)) : QPointF(place.x_m, -place.y_m);
}

QPointF PlacesView::toView(Point place, const Viewport& viewport) const { return viewport.toView(toScene(place)); }

void PlacesView::showStudy(std::shared_ptr<const Study> study) {
  study_ = std::move(study);
  frame_ = plans_.frame();
  taught_.clear();
  if (study_->own.model) {
    for (const View& view : study_->own.model->views()) taught_.push_back(view.place.position);
  }
  QPolygonF all;
  for (const Point place : taught_) all << toScene(place);
  for (size_t i = 0; study_->has_places && i < study_->set.size(); ++i) all << toScene(study_->set.places[i].position);
  const double metres = frame_ ? frame_->m_per_px : 1;
  const QRectF box = all.boundingRect();
  const double margin = 0.12 * std::max(box.width(), box.height()) + 0.01 / metres;
  setExtent(all.empty() ? QRectF() : box.adjusted(-margin, -margin, margin, margin));
  setMetresPerUnit(metres);
  setLegend({{"Taught", Symbol::kDot, Hue::kOrange},
             {"Tested", Symbol::kDot, Hue::kBlue},
             {"Estimate, 2 sigma", Symbol::kRing, Hue::kGreen}},
            study_->set.is_simulated);
  setTable(study_->images);
}

void PlacesView::showEstimate(const std::optional<Estimate>& estimate, std::optional<size_t> image) {
  estimate_ = estimate;
  image_ = image;
  update();
}

void PlacesView::click(const Pointer& pointer) {
  constexpr double kReachPx = 12;
  if (!study_->has_places || study_->set.size() == 0) return;
  const Viewport seen = viewport();
  const auto distance_px = [&](const Viewpoint& place) {
    return QLineF(toView(place.position, seen), pointer.view).length();
  };
  const auto nearest = std::ranges::min_element(study_->set.places, {}, distance_px);
  if (distance_px(*nearest) > kReachPx) return;
  const auto image = static_cast<size_t>(nearest - study_->set.places.begin());
  Q_EMIT imageClicked(image);
  if (pointer.modifiers.testFlag(Qt::ControlModifier)) Q_EMIT imageToggled(image);
}

void PlacesView::paintPlaces(QPainter& painter, const Viewport& viewport) const {
  constexpr size_t kMostRoundDots = 2000;
  QPolygonF tested;
  for (size_t i = 0; study_->has_places && i < study_->set.size(); ++i)
    tested << toView(study_->set.places[i].position, viewport);
  QPolygonF taught;
  for (const Point place : taught_) taught << toView(place, viewport);
  const bool is_crowded = static_cast<size_t>(tested.size() + taught.size()) > kMostRoundDots;
  painter.setRenderHint(QPainter::Antialiasing, !is_crowded);
  painter.setPen(QPen(viewport.theme.colour(Hue::kBlue), is_crowded ? 1 : 3.5, Qt::SolidLine, Qt::RoundCap));
  painter.drawPoints(tested);
  painter.setPen(QPen(viewport.theme.colour(Hue::kOrange), is_crowded ? 1 : 7, Qt::SolidLine, Qt::RoundCap));
  painter.drawPoints(taught);
  painter.setRenderHint(QPainter::Antialiasing);
}

void PlacesView::paintEstimate(QPainter& painter, const Viewport& viewport) const {
  if (image_ && *image_ < study_->set.size()) {
    drawSymbol(painter, Symbol::kCross, toView(study_->set.places[*image_].position, viewport), viewport.theme.ink());
  }
  if (!estimate_) return;
  const Pose& pose = estimate_->pose;
  const QPointF place = toView(pose.position, viewport);
  const QPointF forward_per_m = toView(pose.toOuter(Point{1, 0}), viewport) - place;
  const double px_per_m = std::hypot(forward_per_m.x(), forward_per_m.y());
  const double radius_px = std::min(2 * estimate_->sigma_m * px_per_m, 1e4);
  const Hue hue = estimate_->is_located ? Hue::kGreen : Hue::kGrey;
  painter.setPen(QPen(viewport.theme.colour(hue), 1.5));
  painter.setBrush(viewport.theme.colour(hue, 0.2));
  painter.drawEllipse(place, radius_px, radius_px);
  painter.drawLine(place, place + forward_per_m * (std::min(radius_px, 40.0) + 14) / px_per_m);
  drawLabel(painter, place - QPointF(0, 6), toQt(statusOf(*estimate_)), viewport.theme);
}

}  // namespace cairn::omni
