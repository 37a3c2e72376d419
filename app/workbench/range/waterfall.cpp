#include "app/workbench/range/waterfall.h"

#include <QImage>

#include "app/workbench/range/range_plots.h"

namespace cairn::range {
namespace {

double bearingDeg(const Sensor& sensor) { return degrees(wrapped(sensor.mount.heading_rad)); }

/// From the top row down, the sensor that looks most nearly that way.
std::vector<size_t> sensorsByRow(const Rig& rig, Interval bearings_deg, int rows) {
  std::vector<size_t> sensors;
  for (int row = 0; row < rows; ++row) {
    const double wanted_deg = std::lerp(bearings_deg.to, bearings_deg.from, (row + 0.5) / rows);
    const auto off = [&](const Sensor& sensor) { return std::abs(bearingDeg(sensor) - wanted_deg); };
    sensors.push_back(static_cast<size_t>(std::ranges::min_element(rig.sensors, {}, off) - rig.sensors.begin()));
  }
  return sensors;
}

}  // namespace

PlotContent waterfallPlot(const Analysis& analysis) {
  const RangeLog& log = analysis.log();
  const double reach_m = analysis.samples().reach_m;
  const auto [right, left] = std::ranges::minmax_element(log.rig().sensors, {}, bearingDeg);
  const double margin_deg =
      std::max(bearingDeg(*left) - bearingDeg(*right), 10.0) / static_cast<double>(2 * log.rig().sensors.size());
  const Interval bearings_deg{bearingDeg(*right) - margin_deg, bearingDeg(*left) + margin_deg};
  PlotContent plot = plotAlong(analysis, "Bearing (°)");
  plot.y_range = bearings_deg;
  plot.curves.push_back({});
  plot.shadings = {Shading::of(QString("Near; fades to nothing at %1 m").arg(reach_m), {}, Hue::kBlue)};
  plot.backdrop = [=](Interval view, QSize size, const Theme& theme) {
    QImage image(size, QImage::Format_ARGB32);
    const QColor near = theme.colour(Hue::kBlue);
    const std::vector<size_t> sensors = sensorsByRow(log.rig(), bearings_deg, size.height());
    for (int column = 0; column < size.width(); ++column) {
      const auto ranges_m =
          log.rangesM(nearestIndex(log.travelM(), std::lerp(view.from, view.to, (column + 0.5) / size.width())));
      for (int row = 0; const size_t sensor : sensors) {
        // By the root, since most walls are within a third of the reach.
        const double nearness = 1 - std::sqrt(std::fmin(ranges_m[sensor] / reach_m, 1));
        image.setPixel(column, row++,
                       qRgba(near.red(), near.green(), near.blue(), std::min(static_cast<int>(340 * nearness), 255)));
      }
    }
    return image;
  };
  return plot;
}

}  // namespace cairn::range
