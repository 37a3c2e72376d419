#include "core/omni/morph/parallax.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/common/statistics.h"
#include "core/omni/camera/unwrapper.h"

namespace cairn::omni {
namespace {

constexpr int kShiftSteps = 4;
constexpr double kShiftStepDeg = 3;
/// Straight ahead and behind, travel shows no parallax, and so tells no distance.
constexpr double kLeastSine = 0.4;
constexpr double kLeastCorrelation = 0.2;
constexpr double kUntoldWeight = 0.2;
/// A sector that misses by this many times the noise counts half.
constexpr double kOutlierPerNoise = 1.7;
constexpr double kLeastNearnessPerM = 1e-3;

struct Columns {
  int first = 0;
  int count = 0;
};

Columns columnsOf(int sector, int sectors, int width) {
  const int first = sector * width / sectors;
  return {first, (sector + 1) * width / sectors - first};
}

int shiftStepOf(const Ring& view) { return std::max(1, cvRound(kShiftStepDeg * view.width() / 360)); }

/// Of some columns of `from`, and those so many further left in `to`.
double productAt(const Ring& from, Columns columns, const Ring& to, int left) {
  const int start = to.around(columns.first - left);
  const int before_edge = std::min(columns.count, to.width() - start);
  const int after_edge = columns.count - before_edge;
  return sumOfProducts(from.columns(columns.first, before_edge), to.columns(start, before_edge)) +
         (after_edge > 0
              ? sumOfProducts(from.columns(columns.first + before_edge, after_edge), to.columns(0, after_edge))
              : 0);
}

/// How far to the left something at distance one in `direction` seems to move when the camera does. It is rounded to
/// columns, so a rough arctangent will do, and whole turns do not matter.
double shiftRad(Point direction, Point move) {
  return radians(
      cv::fastAtan2(static_cast<float>(cross(move, direction)), static_cast<float>(1 - dot(move, direction))));
}

struct Summit {
  double index = 0;
  double height = 0;
};

/// Of a parabola through the highest inner value and its neighbours.
Summit summitOf(std::span<const double> values) {
  const auto peak = std::max_element(values.begin() + 1, values.end() - 1);
  const double bend = 2 * peak[0] - peak[-1] - peak[1];
  const double between = bend > 0 ? std::clamp(0.5 * (peak[1] - peak[-1]) / bend, -1.0, 1.0) : 0;
  return {static_cast<double>(peak - values.begin()) + between, peak[0]};
}

}  // namespace

double nearnessAt(const Nearness& nearness, double bearing_rad) {
  const auto count = static_cast<double>(nearness.size());
  const double place = (kPi - wrapped(bearing_rad)) / (2 * kPi) * count - 0.5 + count;
  const auto at = [&](size_t sector) {
    const double value = nearness[sector % nearness.size()];
    return std::isnan(value) ? std::fmax(summarise(nearness).mean, 0) : value;
  };
  const auto before = static_cast<size_t>(place);
  return std::lerp(at(before), at(before + 1), place - std::floor(place));
}

Nearness nearnessOf(const Ring& view, std::span<const Neighbour> neighbours, int sectors, double widest_shift_rad) {
  const double column_rad = 2 * kPi / view.width();
  const double step_rad = shiftStepOf(view) * column_rad;
  Nearness nearness(static_cast<size_t>(sectors), std::nan(""));
  // From one step short of infinitely far, so that a peak may lie there.
  std::vector<double> products(static_cast<size_t>(widest_shift_rad / step_rad + 3.5));
  for (int sector = 0; sector < sectors; ++sector) {
    const Columns columns = columnsOf(sector, sectors, view.width());
    const Point direction = unitVector(bearingOfColumn(sector, sectors));
    double lever_m = 0;
    for (const Neighbour& neighbour : neighbours) {
      const double across_m = std::abs(cross(direction, neighbour.pose.position));
      if (across_m > kLeastSine * length(neighbour.pose.position)) lever_m = std::max(lever_m, across_m);
    }
    if (lever_m == 0) continue;
    const double step_per_m = step_rad / lever_m;
    for (size_t i = 0; i < products.size(); ++i) {
      const double tried_per_m = (static_cast<double>(i) - 1) * step_per_m;
      products[i] = 0;
      for (const auto& [other, pose] : neighbours) {
        const double left_rad = shiftRad(direction, tried_per_m * pose.position) - pose.heading_rad;
        products[i] += productAt(view, columns, *other, cvRound(left_rad / column_rad));
      }
    }
    const Summit summit = summitOf(products);
    if (summit.height > kLeastCorrelation * static_cast<double>(neighbours.size()) * productAt(view, columns, view, 0))
      nearness[static_cast<size_t>(sector)] = std::max(0.0, (summit.index - 1) * step_per_m);
  }
  return nearness;
}

Ring seenFrom(const Ring& view, const Nearness& nearness, const Pose& pose) {
  const double px_per_rad = view.width() / (2 * kPi);
  const double turn_px = std::round(pose.heading_rad * px_per_rad);
  Ring right_px(view.width(), view.height());
  Ring down_px(view.width(), view.height());
  for (int x = 0; x < view.width(); ++x) {
    const double ray_rad = bearingOfColumn(x, view.width()) + pose.heading_rad;
    const Point ray = unitVector(ray_rad);
    // The nearness is that of the place where the ray ends, so that is sought twice.
    double sine = 0;
    double nearness_per_m = 0;
    for (int round = 0; round < 2; ++round) {
      nearness_per_m = nearnessAt(nearness, ray_rad + sine);
      sine = std::clamp(nearness_per_m * cross(ray, pose.position), -0.8, 0.8);
    }
    const double growth = std::sqrt(1 - sine * sine) - nearness_per_m * dot(ray, pose.position) - 1;
    std::ranges::fill(right_px.columns(x),
                      static_cast<float>(turn_px - px_per_rad * (pose.heading_rad + std::asin(sine))));
    for (int y = 0; y < view.height(); ++y)
      down_px.columns(x)[static_cast<size_t>(y)] = static_cast<float>(growth * (y - (view.height() - 1) / 2.0));
  }
  return view.turned(turn_px).sampled(right_px, down_px, 1);
}

// Reweighted least squares, since a sector that is partly blocked may have any shift.
void alignByShifts(const Ring& seen, const Ring& expected, const Difference& difference, const Nearness& nearness,
                   double noise_rad, locate::PoseSolver& solver) {
  constexpr int kRounds = 4;
  /// A shift of one radian is one unit along `across` at `place`.
  struct Shift {
    Point place;
    Point across;
    double left_rad;
    double weight;
  };
  const int step = shiftStepOf(seen);
  std::vector<Shift> shifts;
  for (int sector = 0; sector < Difference::kSectorCount; ++sector) {
    if (difference.isBlocked(sector)) continue;
    const Columns columns = columnsOf(sector, Difference::kSectorCount, seen.width());
    std::array<double, 2 * kShiftSteps + 1> products{};
    for (size_t i = 0; i < products.size(); ++i)
      products[i] = productAt(expected, columns, seen, (static_cast<int>(i) - kShiftSteps) * step);
    const Summit summit = summitOf(products);
    const double energy =
        agreementOf(expected.columns(columns.first, columns.count), seen.columns(columns.first, columns.count)).energy;
    const double correlation = std::max(0.0, 2 * summit.height / (energy + 1e-3));
    const double bearing_rad = bearingOfColumn(sector, Difference::kSectorCount);
    const double nearness_per_m = std::max(nearnessAt(nearness, bearing_rad), kLeastNearnessPerM);
    const bool is_told =
        !std::isnan(nearness[static_cast<size_t>(sector) * nearness.size() / Difference::kSectorCount]);
    shifts.push_back({(1 / nearness_per_m) * unitVector(bearing_rad),
                      nearness_per_m * unitVector(bearing_rad + kPi / 2),
                      (summit.index - kShiftSteps) * step * 2 * kPi / seen.width(),
                      std::pow(correlation / noise_rad, 2) * (is_told ? 1 : kUntoldWeight)});
  }
  const cv::Vec3d start = solver.offset();
  for (int round = 0; round < kRounds; ++round) {
    const cv::Vec3d moved = solver.offset() - start;
    for (const auto& [place, across, left_rad, weight] : shifts) {
      const double residual_rad = left_rad + dot(across, {moved[0], moved[1]}) + moved[2];
      const double miss = round == 0 ? 0 : residual_rad / (kOutlierPerNoise * noise_rad);
      solver.add(place, across, residual_rad, weight / (1 + miss * miss));
    }
    solver.step();
  }
}

}  // namespace cairn::omni
