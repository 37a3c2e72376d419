#include "app/project/stereo/snapshot.h"

#include <opencv2/imgproc.hpp>

#include "core/formats/picture.h"

namespace cairn::stereo {
namespace {

/// Inferno, whose lightness rises steadily and so survives colour blindness. With `fading`, low values are clear.
QList<QRgb> colourScale(bool fading) {
  cv::Mat1b levels(256, 1);
  for (int i = 0; i < levels.rows; ++i) levels(i) = static_cast<uchar>(i);
  cv::Mat3b colours;
  cv::applyColorMap(levels, colours, cv::COLORMAP_INFERNO);
  QList<QRgb> scale;
  for (int i = 0; i < colours.rows; ++i)
    scale << qRgba(colours(i)[2], colours(i)[1], colours(i)[0], fading ? std::min(i * 5 / 4, 170) : 255);
  return scale;
}

/// `share(x, y)` runs from 0 to 1.
template <class Share>
QImage scaledImage(int width, int height, const QList<QRgb>& scale, const Share& share) {
  QImage image(width, height, QImage::Format_ARGB32);
  for (int y = 0; y < height; ++y) {
    auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
    for (int x = 0; x < width; ++x) row[x] = scale[std::clamp(static_cast<int>(255 * share(x, y)), 0, 255)];
  }
  return image;
}

}  // namespace

Position positionOf(const Bearing& place) {
  return {place.point()[0], place.distance_m, place.azimuth_rad, place.elevation_rad, place.sigma_m};
}

void Snapshot::setPictures(const PicturePair& pair) {
  pictures = {toImage(pair.left).convertToFormat(QImage::Format_RGB32),
              toImage(pair.right).convertToFormat(QImage::Format_RGB32)};
}

void Snapshot::setEyes(const Eyes& seen) {
  static const QList<QRgb> kScale = colourScale(true);
  eyes = std::make_shared<const Eyes>(seen);
  for (const Eye eye : kEyes)
    heat[eye] = scaledImage(seen.saliency(eye).width(), seen.saliency(eye).height(), kScale, seen.saliency(eye));
}

void Snapshot::setFields(const FieldSearch& search) {
  static const QList<QRgb> kScale = colourScale(false);
  const FieldPair& fields = search.fields();
  for (const Eye eye : kEyes) {
    // From an activity of -1.5 to 1.5, so that the threshold lies just above the middle.
    activity[eye] = scaledImage(fields.width(), fields.height(), kScale, [&](int x, int y) {
      return fields.activity(eye, {x, y}) / 3 + 0.5F;
    });
  }
  field_steps = search.steps();
  inhibited = search.inhibited();
}

void Snapshot::setSightings(std::span<const LocatedLandmark> sightings, size_t frame) {
  std::vector<LocatedLandmark> numbered(sightings.begin(), sightings.end());
  landmarks.clear();
  for (LocatedLandmark& one : numbered) {
    one.frame = frame;
    if (one.landmark.id == 0) one.landmark.id = static_cast<int>(landmarks.size()) + 1;
    landmarks.push_back({one.landmark.id, {one.landmark.pixel, one.landmark.rightPixel()}, one.position});
  }
  table = sightingTable(std::move(numbered));
}

void setScan(Snapshot& snapshot, const Scan& scan) {
  constexpr Spot kOutOfSight{-1e4, -1e4};
  snapshot.landmarks.resize(scan.landmarks.size(), {.pixels = {kOutOfSight, kOutOfSight}});
  for (size_t i = 0; i < scan.landmarks.size(); ++i) {
    snapshot.landmarks[i].number = static_cast<int>(i) + 1;
    snapshot.landmarks[i].position = positionOf(scan.landmarks[i].triangulated);
  }
  snapshot.table = scanTable(scan);
}

Snapshot snapshotOf(const ScanMoment& moment, const HeadModel& model, const Settings& settings) {
  Snapshot snapshot{.settings = settings, .simulated = model.simulated, .target = moment.target};
  snapshot.setPictures(moment.pictures);
  snapshot.setEyes(moment.eyes);
  snapshot.setFields(moment.search);
  for (const std::array<Spot, 2>& pixels : moment.places) snapshot.landmarks.push_back({.pixels = pixels});
  setScan(snapshot, moment.so_far);
  snapshot.azimuth_rad = (moment.gaze.left_pan_rad + moment.gaze.right_pan_rad) / 2;
  snapshot.view_angle_rad = 2 * std::atan(model.size.width / 2.0 / model.cameras[kLeft].focal_px);
  snapshot.rig_text =
      fmt::format("Baseline {:.4g} m. Pans {:.1f}° and {:.1f}°, tilt {:.1f}°.", model.baseline_m,
                  degrees(moment.gaze.left_pan_rad), degrees(moment.gaze.right_pan_rad), degrees(moment.gaze.tilt_rad));
  return snapshot;
}

}  // namespace cairn::stereo
