#include "widgets/plot_content.h"

#include <array>
#include <cmath>
#include <limits>

namespace cairn {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

/// The least and the most of points [first, end). A NaN fails every comparison, and so is left out.
std::pair<float, float> extremesOf(const Series& series, size_t first, size_t end) {
  const float* values = series.y.data() + series.offset;
  float least = kFar;
  float most = -kFar;
  if (constexpr size_t kLanes = 16; series.stride == 1 && end - first >= kLanes) {
    // Side by side, which the compiler turns into vector instructions.
    std::array<float, kLanes> lows{};
    std::array<float, kLanes> highs{};
    lows.fill(least);
    highs.fill(most);
    for (; first < end; first += kLanes) {
      const float* next = values + std::min(first, end - kLanes);
#pragma GCC unroll 4
      for (size_t lane = 0; lane < kLanes; ++lane) {
        lows[lane] = next[lane] < lows[lane] ? next[lane] : lows[lane];
        highs[lane] = next[lane] > highs[lane] ? next[lane] : highs[lane];
      }
    }
    return {std::ranges::min(lows), std::ranges::max(highs)};
  }
  for (; first < end; ++first) {
    least = std::min(least, values[first * series.stride]);
    most = std::max(most, values[first * series.stride]);
  }
  return {least, most};
}

/// As Series::firstFrom within [first, end), looking where even steps would put it first: a search misses the cache.
size_t nextFrom(const Series& series, size_t first, size_t end, size_t likely_steps, double least_x) {
  const double* from = series.x.begin() + first;
  const double* to = series.x.begin() + end;
  const double wanted = least_x - series.x_shift;
  for (const size_t probe : {first + likely_steps - 2, first + likely_steps + 2}) {
    const double* at = series.x.begin() + std::min(probe, end - 1);
    *at < wanted ? from = at : to = std::min(to, at);
  }
  return static_cast<size_t>(std::lower_bound(from, to, wanted) - series.x.begin());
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
    const size_t next = column > columns ? end : nextFrom(series, first, end, per_column, view.from + column * width);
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
