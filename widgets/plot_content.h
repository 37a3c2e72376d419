#pragma once

#include <QImage>
#include <QPointF>
#include <QStringList>
#include <optional>

#include "core/common/column.h"
#include "core/common/table.h"
#include "widgets/theme.h"

// What a plot shows. Columns are shared, not copied, so a million points cost nothing to hand over.
namespace cairn {

struct Interval {
  double from = 0;
  double to = 0;

  [[nodiscard]] double length() const { return to - from; }
  bool operator==(const Interval&) const = default;
};

/// Point i is (x[i] + x_shift, y[i * stride + offset]). NaN leaves a gap.
struct Series {
  Column<double> x;
  Column<float> y;
  size_t stride = 1;
  size_t offset = 0;
  double x_shift = 0;

  static Series of(const std::vector<QPointF>& points);

  [[nodiscard]] size_t size() const { return std::min(x.size(), y.size() / stride); }
  [[nodiscard]] QPointF at(size_t index) const { return {x[index] + x_shift, y[index * stride + offset]}; }
  /// The first point at or after this x, which must be ascending.
  [[nodiscard]] size_t firstFrom(double least_x) const;
  /// Judged without reading the values.
  [[nodiscard]] bool isSameAs(const Series& other) const;
};

struct Curve {
  /// All but dots need ascending x. An area is shaded from zero up to its line.
  enum class Style { kLine, kDashed, kArea, kDots, kLineAndDots };

  /// Curves without a name stay out of the legend.
  QString name;
  Series series;
  Hue hue = Hue::kBlue;
  Style style = Style::kLine;
  double opacity = 1;
  /// Whether the y axis grows to show it. A curve that a slider moves should not move the axis too.
  bool scales_axis = true;
};

/// Places along x, in ascending order, flagged in a row at the top.
struct Markers {
  QString name;
  size_t count = 0;
  std::function<double(size_t)> x;
  Hue hue = Hue::kRed;
  /// Whether a line runs down from each.
  bool stems = true;
};

/// Stretches of x with a tinted background.
struct Shading {
  QString name;
  /// Those that reach into an interval. They may be merged where they lie closer than `resolution`.
  std::function<std::vector<Interval>(Interval, double resolution)> within;
  Hue hue = Hue::kGrey;

  static Shading of(QString name, std::vector<Interval> stretches, Hue hue);
};

struct PlotContent {
  /// With their units.
  QString x_label;
  QString y_label;
  std::vector<Curve> curves;
  std::vector<Markers> markers;
  std::vector<Shading> shadings;
  /// If given, fills the area within the axes, under all else.
  std::function<QImage(Interval view, QSize size, const Theme&)> backdrop;
  /// By default it is what the curves span.
  std::optional<Interval> x_range;
  /// By default it holds zero and all that is in view.
  std::optional<Interval> y_range;
  /// If given, x counts these from zero.
  QStringList categories;
  bool simulated = false;
  /// Shown while there is no curve.
  QString hint;

  [[nodiscard]] Interval extent() const;
  /// A row for each point and marker.
  [[nodiscard]] Table table() const;
};

/// The points to draw for `view` on `columns` pixels: the lowest and highest in each, and a NaN for each gap.
QList<QPointF> decimated(const Series& series, Interval view, int columns);

}  // namespace cairn
