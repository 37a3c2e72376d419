#include "core/omni/morph/sideways.h"

#include "core/omni/morph/parallax.h"

namespace cairn::omni {

double offsetAsideM(const Ring& seen, const Ring& expected, const Difference& difference, const Cell& link) {
  constexpr double kWidestParallaxRad = radians(12);
  constexpr double kShiftNoiseRad = radians(0.6);
  // Keeps the offset small where everything is too far away to tell it.
  constexpr locate::Spread kUsualOffset{0.3, 0.3, 1};
  const Point travel = link.positions[1] - link.positions[0];
  if (length(travel) == 0) return 0;
  const std::array ends = {Neighbour{link.views.data(), {-0.5 * travel}}, Neighbour{&link.views[1], {0.5 * travel}}};
  locate::PoseSolver solver({{}, kUsualOffset.covariance()}, 0);
  alignByShifts(seen, expected, difference,
                nearnessOf(link.views[2], ends, Difference::kSectorCount, kWidestParallaxRad), kShiftNoiseRad, solver);
  const Point left = unitVector(directionOf(travel) + kPi / 2);
  const cv::Vec3d aside(left.x_m, left.y_m, 0);
  // What noise alone would give is taken off.
  const double noise_m2 = aside.dot(solver.posterior().covariance * aside);
  return std::sqrt(std::max(0.0, std::pow(aside.dot(solver.offset()), 2) - noise_m2));
}

}  // namespace cairn::omni
