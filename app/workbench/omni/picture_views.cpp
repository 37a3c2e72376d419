#include "app/workbench/omni/picture_views.h"

#include <QPainter>
#include <QPainterPath>

#include "core/formats/text/qt_text.h"

namespace cairn::omni {
namespace {

/// The two edges of each strut follow.
enum Handle : size_t { kCentreHandle, kInnerHandle, kOuterHandle, kForwardHandle, kFirstStrutHandle };

/// Away from where struts usually are, and inside a frame that cuts off the top and bottom of the rim.
constexpr double kRingHandleDeg = 90;

double tenths(double value) { return rounded(value, 1); }

QColor blended(const QColor& from, const QColor& to, float share) {
  return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                          std::lerp(from.blueF(), to.blueF(), share));
}

}  // namespace

MirrorView::MirrorView() : PictureView("mirror") {
  setHint("No image");
  setToolTip("Drag the handles to move the centre, the rings, the robot's front or a strut's edges.");
  setOverlay([this](QPainter& painter, const Viewport& viewport) { paintMirror(painter, viewport); });
  connect(this, &PictureView::handleDragged, this, &MirrorView::moveHandle);
}

void MirrorView::showImage(const Glimpse& glimpse) {
  setPicture(glimpse.image);
  setLegend({{"Rings", Symbol::kLine, Hue::kOrange}, {"Struts", Symbol::kPatch, Hue::kPurple}}, glimpse.is_simulated);
}

QPointF MirrorView::centre() const { return {mirror_.centre_x_px + 0.5, mirror_.centre_y_px + 0.5}; }

QPointF MirrorView::pointAt(double angle_deg, double radius_px) const {
  return centre() + radius_px * QPointF(std::sin(radians(angle_deg)), -std::cos(radians(angle_deg)));
}

void MirrorView::showMirror(const std::optional<Mirror>& mirror, bool is_adjustable) {
  mirror_ = mirror.value_or(Mirror());
  if (mirror && !mirror_.isPlaced()) {
    // Where no rim was found, the handles start from the largest circle in the image.
    const double outer_px = std::min(picture().width(), picture().height()) / 2.0;
    mirror_.centre_x_px = picture().width() / 2.0;
    mirror_.centre_y_px = picture().height() / 2.0;
    mirror_.inner_px = tenths(outer_px / 5);
    mirror_.outer_px = outer_px;
  }
  struts_ = guarded([&] { return parseStruts(mirror_.struts); }).value_or(std::vector<Strut>());
  const double middle_px = (mirror_.inner_px + mirror_.outer_px) / 2;
  std::vector<QPointF> handles{centre(), pointAt(kRingHandleDeg, mirror_.inner_px),
                               pointAt(kRingHandleDeg, mirror_.outer_px), pointAt(mirror_.forward_deg, middle_px)};
  for (const Strut& strut : struts_) {
    for (const double side : {-0.5, 0.5})
      handles.push_back(pointAt(strut.angle_deg + side * strut.width_deg, 0.8 * mirror_.outer_px));
  }
  setHandles(is_adjustable && mirror_.isPlaced() ? handles : std::vector<QPointF>());
  std::vector<Table::Row> rows;
  for (const auto& [name, value] : Mirror::schema().valuesOf(mirror_)) rows.push_back({name, toText(value)});
  setTable(Table::of({"parameter", "value"}, rows));
}

void MirrorView::moveHandle(size_t handle, QPointF scene) {
  constexpr double kThinnestRingPx = 8;
  const QPointF offset = scene - centre();
  const double radius_px = std::min(std::hypot(offset.x(), offset.y()), 10'000.0);
  const double angle_deg = degrees(std::atan2(offset.x(), -offset.y()));
  Mirror moved = mirror_;
  if (handle == kCentreHandle) {
    moved.centre_x_px = tenths(std::clamp(scene.x() - 0.5, 1.0, picture().width() + 1.0));
    moved.centre_y_px = tenths(std::clamp(scene.y() - 0.5, 1.0, picture().height() + 1.0));
  } else if (handle == kInnerHandle) {
    moved.inner_px = tenths(std::min(radius_px, std::max(0.0, moved.outer_px - kThinnestRingPx)));
  } else if (handle == kOuterHandle) {
    moved.outer_px = tenths(std::max(radius_px, moved.inner_px + kThinnestRingPx));
  } else if (handle == kForwardHandle) {
    moved.forward_deg = tenths(angle_deg);
  } else if (const size_t edge = handle - kFirstStrutHandle; edge / 2 < struts_.size()) {
    std::vector<Strut> struts = struts_;
    Strut& strut = struts[edge / 2];
    const double side = edge % 2 == 0 ? -1 : 1;
    const double fixed_deg = strut.angle_deg - side * strut.width_deg / 2;
    strut.width_deg = tenths(std::max(1.0, side * std::remainder(angle_deg - fixed_deg, 360)));
    strut.angle_deg = tenths(fixed_deg + side * strut.width_deg / 2);
    moved.struts = strutsText(struts);
  }
  Q_EMIT adjusted(Mirror::schema().valuesOf(moved));
}

void MirrorView::paintMirror(QPainter& painter, const Viewport& viewport) const {
  if (!mirror_.isPlaced() || picture().isNull()) return;
  const QPointF middle = viewport.toView(centre());
  const auto box_of = [&](double radius_px) {
    const QPointF corner = viewport.zoom() * QPointF(radius_px, radius_px);
    return QRectF(middle - corner, middle + corner);
  };
  for (const Strut& strut : struts_) {
    const double start_deg = 90 - strut.angle_deg - strut.width_deg / 2;
    QPainterPath wedge;
    wedge.arcMoveTo(box_of(mirror_.outer_px), start_deg);
    wedge.arcTo(box_of(mirror_.outer_px), start_deg, strut.width_deg);
    wedge.arcTo(box_of(mirror_.inner_px), start_deg + strut.width_deg, -strut.width_deg);
    painter.fillPath(wedge, viewport.theme.colour(Hue::kPurple, 0.55));
  }
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(viewport.theme.colour(Hue::kOrange), 1.5));
  painter.drawEllipse(box_of(mirror_.inner_px));
  painter.drawEllipse(box_of(mirror_.outer_px));
  const QPointF front = viewport.toView(pointAt(mirror_.forward_deg, (mirror_.inner_px + mirror_.outer_px) / 2));
  painter.drawLine(viewport.toView(pointAt(mirror_.forward_deg, mirror_.inner_px)), front);
  drawLabel(painter, front, "Front", viewport.theme);
}

SectorView::SectorView() : PictureView("panorama") { setHint("No panorama"); }

void SectorView::showGlimpse(const Glimpse& glimpse) {
  setPicture(glimpse.panorama);
  setLegend({{"Sector borders", Symbol::kLine, Hue::kYellow}, {"Dropped as blocked", Symbol::kPatch, Hue::kRed}},
            glimpse.is_simulated);
  const std::vector<Sector> sectors = glimpse.estimate ? glimpse.estimate->sectors : std::vector<Sector>();
  const double width = glimpse.model_width_px;
  std::vector<Table::Row> rows;
  rows.reserve(sectors.size());
  for (const Sector& sector : sectors) {
    rows.push_back({rounded(degrees(bearingOfColumn(sector.first_column - 0.5, glimpse.model_width_px)), 1),
                    rounded(360 * sector.columns / width, 1), sector.is_dropped ? 1 : 0});
  }
  setTable(Table::of({"left_edge_deg", "width_deg", "dropped"}, rows));
  setOverlay([sectors, width, frame = QRectF(glimpse.panorama.rect())](QPainter& painter, const Viewport& viewport) {
    painter.save();
    painter.setClipRect(viewport.scene_to_view.mapRect(frame));
    painter.setPen(QPen(viewport.theme.colour(Hue::kYellow), 1));
    for (const Sector& sector : sectors) {
      for (const double first : {sector.first_column - width, 1.0 * sector.first_column}) {
        const QRectF box = viewport.scene_to_view.mapRect(
            QRectF(first / width * frame.width(), 0, sector.columns / width * frame.width(), frame.height()));
        if (sector.is_dropped) {
          painter.fillRect(box, viewport.theme.colour(Hue::kRed, 0.4));
          painter.drawLine(box.topLeft(), box.bottomRight());
          painter.drawLine(box.bottomLeft(), box.topRight());
        }
        painter.drawLine(box.topLeft(), box.bottomLeft());
        painter.drawLine(box.topRight(), box.bottomRight());
      }
    }
    painter.restore();
  });
}

WeightView::WeightView() : PictureView("weights") { setHint("No ORF weights"); }

void WeightView::showGlimpse(const Glimpse& glimpse) {
  const cv::Mat1f weights = glimpse.weights;
  float largest = 1e-30F;
  for (int y = 0; y < weights.rows; ++y) {
    for (int x = 0; x < weights.cols; ++x) largest = std::fmax(largest, std::abs(weights(y, x)));
  }
  const Theme light;
  QImage picture(weights.cols, weights.rows, QImage::Format_ARGB32);
  for (int y = 0; y < weights.rows; ++y) {
    for (int x = 0; x < weights.cols; ++x) {
      const float share = 1.5F * weights(y, x) / largest;
      const QColor full = light.colour(share > 0 ? Hue::kRed : Hue::kBlue);
      picture.setPixelColor(x, y,
                            std::isnan(share) ? light.colour(Hue::kGrey, 0.4)
                                              : blended(Qt::white, full, std::min(1.0F, std::abs(share))));
    }
  }
  setPicture(picture);
  const QString axis = toQt(glimpse.weights_axis);
  setLegend(weights.empty() ? std::vector<LegendEntry>()
                            : std::vector<LegendEntry>{{QString("Weights of situation %1: raise %2")
                                                            .arg(glimpse.weights_situation)
                                                            .arg(axis),
                                                        Symbol::kPatch, Hue::kRed},
                                                       {"lower " + axis, Symbol::kPatch, Hue::kBlue},
                                                       {"gap", Symbol::kPatch, Hue::kGrey}},
            glimpse.is_simulated);
  setTable({{"column", "row", "weight_m"}, weights.total(), [weights](size_t index) -> Table::Row {
              const auto [row, column] = std::div(static_cast<int>(index), weights.cols);
              return {column, row, weights(row, column)};
            }});
}

}  // namespace cairn::omni
