#include "widgets/plot_content.h"

#include <cmath>
#include <limits>
#include <opencv2/core/simd_intrinsics.hpp>

namespace cairn {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

/// The least and the most of points [first, end). A NaN fails every comparison, and so is left out.
std::pair<float, float> extremesOf(const Series& series, size_t first, size_t end) {
  const float* values = series.y.data() + series.offset;
  float least = kFar;
  float most = -kFar;
  if (series.stride == 1) {
    using Four = cv::v_float32x4;
    Four low = cv::v_setall_f32(least);
    Four high = cv::v_setall_f32(most);
    for (; first + Four::nlanes <= end; first += Four::nlanes) {
      const Four four = cv::v_load(values + first);
      low = cv::v_select(four < low, four, low);
      high = cv::v_select(four > high, four, high);
    }
    least = cv::v_reduce_min(low);
    most = cv::v_reduce_max(high);
  }
  for (; first < end; ++first) {
    least = std::min(least, values[first * series.stride]);
    most = std::max(most, values[first * series.stride]);
  }
  return {least, most};
}

/// As Series::firstFrom within [first, end), looking nearby first: a search of the whole would miss the cache.
size_t nextFrom(const Series& series, size_t first, size_t end, size_t likely_within, double least_x) {
  const size_t near_end = std::min(first + likely_within, end - 1);
  const double* last = series.x.begin() + (series.at(near_end).x() >= least_x ? near_end : end);
  return static_cast<size_t>(std::lower_bound(series.x.begin() + first, last, least_x - series.x_shift) -
                             series.x.begin());
}

}  // namespace

Series Series::of(const std::vector<QPointF>& points) {
  Series series;
  for (const QPointF& point : points) {
    series.x.append(point.x());
    series.y.append(static_cast<float>(point.y()));
  }
  return series;
}

size_t Series::firstFrom(double least_x) const {
  return static_cast<size_t>(std::lower_bound(x.begin(), x.begin() + size(), least_x - x_shift) - x.begin());
}

bool Series::isSameAs(const Series& other) const {
  return x.continues(other.x) && y.continues(other.y) && size() == other.size() && stride == other.stride &&
         offset == other.offset && x_shift == other.x_shift;
}

Shading Shading::of(QString name, std::vector<Interval> stretches, Hue hue) {
  return {std::move(name), [stretches = std::move(stretches)](Interval, double) { return stretches; }, hue};
}

Interval PlotContent::extent() const {
  if (x_range && x_range->length() > 0) return *x_range;
  if (!categories.empty()) return {-0.5, static_cast<double>(categories.size()) - 0.5};
  Interval all{kFar, -kFar};
  bool has_dots = false;
  for (const Curve& curve : curves) {
    const Series& series = curve.series;
    has_dots = has_dots || curve.style >= Curve::Style::kDots;
    const size_t step = curve.style == Curve::Style::kDots ? 1 : std::max<size_t>(series.size(), 2) - 1;
    for (size_t i = 0; i < series.size(); i += step)
      all = {std::min(all.from, series.at(i).x()), std::max(all.to, series.at(i).x())};
  }
  if (all.from > all.to) return {0, 1};
  const double margin = all.length() == 0 ? 0.5 : has_dots ? 0.03 * all.length() : 0;
  return {all.from - margin, all.to + margin};
}

Table PlotContent::table() const {
  size_t count = 0;
  for (const Curve& curve : curves) count += curve.series.size();
  for (const Markers& set : markers) count += set.count;
  return {{"series", x_label.toStdString(), y_label.toStdString()}, count, [content = *this](size_t row) -> Table::Row {
            for (const Curve& curve : content.curves) {
              if (row < curve.series.size()) {
                const QPointF point = curve.series.at(row);
                const Cell x = content.categories.empty()
                                   ? Cell(rounded(point.x(), 9))
                                   : Cell(content.categories.value(std::lround(point.x())).toStdString());
                return {curve.name.toStdString(), x, static_cast<float>(point.y())};
              }
              row -= curve.series.size();
            }
            auto set = content.markers.begin();
            for (; row >= set->count; ++set) row -= set->count;
            return {set->name.toStdString(), rounded(set->x(row), 9), {}};
          }};
}

QList<QPointF> decimated(const Series& series, Interval view, int columns) {
  // One point beyond each side carries the line to the edge.
  size_t first = std::max<size_t>(series.firstFrom(view.from), 1) - 1;
  const size_t end = std::min(series.firstFrom(view.to) + 1, series.size());
  QList<QPointF> points;
  points.reserve(2 * columns + 4);
  if (end - first <= 2 * static_cast<size_t>(columns)) {
    for (; first < end; ++first) points.append(series.at(first));
    return points;
  }
  const double width = view.length() / columns;
  const size_t per_column = (end - first) / static_cast<size_t>(columns);
  for (int column = 0; column <= columns + 1 && first < end; ++column) {
    const size_t next =
        column > columns ? end : nextFrom(series, first, end, 2 * per_column, view.from + column * width);
    if (next == first + 1) {
      points.append(series.at(first));
    } else if (next > first) {
      const double x = view.from + (column - 0.5) * width;
      auto [near, far] = extremesOf(series, first, next);
      if (near > far) {
        points.append({x, std::nan("")});
      } else {
        // Going on from the nearer extreme halves the length of line to draw.
        if (!points.empty() && std::abs(points.back().y() - far) < std::abs(points.back().y() - near))
          std::swap(near, far);
        points << QPointF(x, near) << QPointF(x, far);
      }
    }
    first = next;
  }
  return points;
}

}  // namespace cairn
