#include "app/workbench/stereo/map_browser.h"

#include <QPainter>

#include "core/formats/text/qt_text.h"

namespace cairn::stereo {
namespace {

// A tile is 1 wide in the scene.
constexpr int kTileColumns = 2 * kPatternCount;
constexpr double kTileGap = 0.04;
constexpr double kCaptionHeight = 0.36;
constexpr double kHeadingHeight = 0.45;
constexpr double kRowNameWidth = 0.45;
constexpr int kWidestTilePx = 256;
constexpr size_t kMapsFramed = 4;

/// All maps of one channel share a scale, so that they can be compared.
std::vector<QImage> tilesOf(const FeatureMaps& maps) {
  const int step = (maps.width() + kWidestTilePx - 1) / kWidestTilePx;
  const QSize size(maps.width() / step, std::max(maps.height() / step, 1));
  std::array<float, kChannelCount> peaks{};
  for (int map = 0; map < kMapCount; ++map) {
    float& peak = peaks.at(static_cast<size_t>(map / kTileColumns));
    for (int y = 0; y < size.height(); ++y) {
      for (int x = 0; x < size.width(); ++x) peak = std::max(peak, maps.value(map, x * step, y * step));
    }
  }
  std::vector<QImage> tiles;
  for (int map = 0; map < kMapCount; ++map) {
    QImage& tile = tiles.emplace_back(size, QImage::Format_Grayscale8);
    const float peak = std::max(peaks.at(static_cast<size_t>(map / kTileColumns)), 1e-4F);
    for (int y = 0; y < size.height(); ++y) {
      uchar* row = tile.scanLine(y);
      for (int x = 0; x < size.width(); ++x)
        row[x] = static_cast<uchar>(255 * std::sqrt(maps.value(map, x * step, y * step) / peak));
    }
  }
  return tiles;
}

Table weightTable(const Settings& settings) {
  std::vector<Table::Row> rows;
  for (const float weight : mapWeights(settings)) rows.push_back({mapName(static_cast<int>(rows.size())), weight});
  return Table::of({"map", "weight"}, rows);
}

}  // namespace

MapBrowser::MapBrowser() : Canvas("feature-maps", Up::kPicture) {
  setHint("The 48 feature maps");
  setToolTip("Under each map are its sign and its weight. Click a map to enlarge it, and again to see all.");
  setPainting([this](QPainter& painter, const Viewport& viewport) { paintMaps(painter, viewport); });
  connect(this, &Canvas::hovered, this, [this](QPointF scene) {
    const std::optional<int> map = mapAt(scene);
    Q_EMIT described(map ? toQt(fmt::format("{}, weight {:.3g}", mapName(*map),
                                            mapWeights(snapshot_->settings)[static_cast<size_t>(*map)]))
                         : QString());
  });
  connect(this, &Canvas::clicked, this, [this](QPointF scene) {
    const std::optional<int> map = mapAt(scene);
    const double fitting_zoom = map ? std::min(1.0 * width(), height() / (tileOf(*map).height() + kCaptionHeight)) : 0;
    if (viewport().zoom() > fitting_zoom / 2) return showAll();
    zoomBy(fitting_zoom / viewport().zoom(), rect().center());
    centreOn(tileOf(*map).center());
  });
}

QRectF MapBrowser::tileOf(int map) const {
  const FeatureMaps& maps = snapshot_->eyes->maps(eye_);
  const double height = static_cast<double>(maps.height()) / maps.width();
  const int row = map / kTileColumns;
  return {(map % kTileColumns) * (1 + kTileGap), row * (height + kCaptionHeight), 1, height};
}

std::optional<int> MapBrowser::mapAt(QPointF scene) const {
  for (int map = 0; snapshot_ && snapshot_->eyes && map < kMapCount; ++map) {
    if (tileOf(map).contains(scene)) return map;
  }
  return std::nullopt;
}

void MapBrowser::present(const SnapshotPointer& snapshot, Eye eye, const std::optional<Explanation>& explanation) {
  if (!snapshot_ || snapshot->eyes != snapshot_->eyes || eye != eye_) tiles_.clear();
  snapshot_ = snapshot;
  eye_ = eye;
  framed_ = explanation && eye == kLeft ? explanation->contributions : std::vector<Explanation::Contribution>();
  framed_.resize(std::min(framed_.size(), kMapsFramed));
  setTable(weightTable(snapshot->settings));
  setLegend({}, snapshot->simulated);
  setExtent(snapshot->eyes ? QRectF(QPointF(-kRowNameWidth, -kHeadingHeight),
                                    tileOf(kMapCount - 1).bottomRight() + QPointF(0, kCaptionHeight))
                           : QRectF());
}

void MapBrowser::paintMaps(QPainter& painter, const Viewport& viewport) {
  if (tiles_.empty()) tiles_ = tilesOf(snapshot_->eyes->maps(eye_));
  const MapValues weights = mapWeights(snapshot_->settings);
  const auto write = [&](const QRectF& box, const QString& text) {
    painter.setPen(viewport.theme.ink());
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
  };
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  for (int map = 0; map < kMapCount; ++map) {
    const QRectF tile = viewport.scene_to_view.mapRect(tileOf(map));
    if (!tile.intersects(viewport.rect())) continue;
    painter.drawImage(tile, tiles_[static_cast<size_t>(map)]);
    const QString name = toQt(mapName(map));
    const QString caption =
        (tile.width() > 170 ? name : name.right(1)) +
        QString(tile.width() > 170 ? ", weight %1" : " %1").arg(weights[static_cast<size_t>(map)], 0, 'g', 2);
    write({tile.bottomLeft(), QSizeF(tile.width(), 14)}, caption);
    if (map < kTileColumns && map % 2 == 0)
      write({tile.topLeft() - QPointF(0, 16), QSizeF(2 * tile.width(), 15)}, name.section(' ', 1, 2));
    if (map % kTileColumns != 0) continue;
    painter.save();
    painter.translate(tile.left() - 9, tile.center().y());
    painter.rotate(-90);
    const double room = tile.height() + kCaptionHeight * viewport.zoom();
    write({-room / 2, -7, room, 14}, name.section(' ', 0, 0));
    painter.restore();
  }
  painter.setPen(QPen(viewport.theme.colour(Hue::kOrange), 2));
  for (const auto& [map, share] : framed_) painter.drawRect(viewport.scene_to_view.mapRect(tileOf(map)));
}

}  // namespace cairn::stereo
