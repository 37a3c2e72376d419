#include "core/omni/morph/sideways.h"

#include <opencv2/core.hpp>

#include "core/omni/camera/unwrapper.h"

namespace cairn::omni {
namespace {

constexpr int kShiftSteps = 4;
constexpr double kShiftStepDeg = 3;
/// Straight ahead and behind, travel shows no parallax, and so tells no distance.
constexpr double kLeastSine = 0.4;
constexpr double kUntoldWeight = 0.2;
/// A sector that matches well has its shift to about the first of these, and one that misses by the second counts half.
constexpr double kShiftNoiseRad = radians(0.6);
constexpr double kShiftOutlierRad = radians(1);
/// Keeps the offset small where everything is too far away to tell it.
constexpr double kUsualOffsetM = 0.5;

struct SectorShift {
  double left_rad = 0;
  double correlation = 0;
};

/// How far the content of a sector of `from` lies to the left in `to`.
SectorShift shiftOf(const Ring& from, const Ring& to, int sector) {
  const int width = from.width();
  const int first = Difference::firstColumnOf(sector, width);
  const int count = Difference::firstColumnOf(sector + 1, width) - first;
  const int step = std::max(1, cvRound(kShiftStepDeg * width / 360));
  std::array<double, 2 * kShiftSteps + 1> products{};
  for (size_t i = 0; i < products.size(); ++i) {
    const int start = to.around(first - (static_cast<int>(i) - kShiftSteps) * step);
    const int before_edge = std::min(count, width - start);
    products[i] = sumOfProducts(from.columns(first, before_edge), to.columns(start, before_edge));
    if (before_edge < count)
      products[i] +=
          sumOfProducts(from.columns(first + before_edge, count - before_edge), to.columns(0, count - before_edge));
  }
  const auto peak = std::max_element(products.begin() + 1, products.end() - 1);
  const double bend = 2 * peak[0] - peak[-1] - peak[1];
  const double between = bend > 0 ? std::clamp(0.5 * (peak[1] - peak[-1]) / bend, -1.0, 1.0) : 0;
  const double energy = agreementOf(from.columns(first, count), to.columns(first, count)).energy;
  return {(static_cast<double>(peak - products.begin()) - kShiftSteps + between) * step * 2 * kPi / width,
          std::max(0.0, 2 * peak[0] / (energy + 1e-3))};
}

/// A sector's shift, as it follows from a turn and from offsets along the link and aside.
struct ShiftEquation {
  cv::Vec3d slope;
  double shift_rad;
  double weight;
};

/// Reweighted least squares, since a sector that is partly blocked may have any shift. What noise alone would give is
/// taken off.
double solveAsideM(std::span<const ShiftEquation> equations) {
  constexpr int kRounds = 4;
  const double prior = std::pow(kShiftOutlierRad / kUsualOffsetM, 2);
  cv::Vec3d unknowns;
  cv::Matx33d inverse;
  for (int round = 0; round < kRounds; ++round) {
    cv::Matx33d normal = cv::Matx33d::diag({1e-6, prior, prior});
    cv::Vec3d pull;
    for (const auto& [slope, shift_rad, given] : equations) {
      const double miss = round == 0 ? 0 : (shift_rad - slope.dot(unknowns)) / kShiftOutlierRad;
      const double weight = given / (1 + miss * miss);
      normal += weight * slope * slope.t();
      pull += weight * shift_rad * slope;
    }
    inverse = normal.inv();
    unknowns = inverse * pull;
  }
  const double noise_m2 = std::pow(kShiftNoiseRad, 2) * inverse(2, 2);
  return std::sqrt(std::max(0.0, unknowns[2] * unknowns[2] - noise_m2));
}

}  // namespace

double offsetAsideM(const Ring& seen, const Ring& expected, const Difference& difference, const Cell& link) {
  const Point travel = link.positions[1] - link.positions[0];
  if (length(travel) == 0) return 0;
  std::array<Point, Difference::kSectorCount> directions;
  std::array<double, Difference::kSectorCount> nearness_per_m{};
  double mean_nearness_per_m = 0;
  double told = 1e-9;
  for (size_t i = 0; i < directions.size(); ++i) {
    const auto sector = static_cast<int>(i);
    directions[i] = unitVector(bearingOfColumn(sector, Difference::kSectorCount) - directionOf(travel));
    if (std::abs(directions[i].y_m) < kLeastSine) continue;
    const double parallax_rad =
        shiftOf(link.views[2], link.views[1], sector).left_rad - shiftOf(link.views[2], link.views[0], sector).left_rad;
    nearness_per_m[i] = std::max(0.0, parallax_rad / directions[i].y_m / length(travel));
    mean_nearness_per_m += nearness_per_m[i];
    ++told;
  }
  std::vector<ShiftEquation> equations;
  for (size_t i = 0; i < directions.size(); ++i) {
    if (difference.isBlocked(static_cast<int>(i))) continue;
    const bool is_told = std::abs(directions[i].y_m) >= kLeastSine;
    const double nearness = is_told ? nearness_per_m[i] : mean_nearness_per_m / told;
    const SectorShift shift = shiftOf(expected, seen, static_cast<int>(i));
    equations.push_back({{1, nearness * directions[i].y_m, -nearness * directions[i].x_m},
                         shift.left_rad,
                         shift.correlation * shift.correlation * (is_told ? 1 : kUntoldWeight)});
  }
  return solveAsideM(equations);
}

}  // namespace cairn::omni
