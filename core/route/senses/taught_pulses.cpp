#include "core/route/senses/taught_pulses.h"

#include "core/route/evidence.h"

namespace cairn::route {
namespace {

constexpr double kPulsesAlongRouteM = 4;
constexpr double kPulsesAroundM = 1.5;
// How far a taught pulse may stray and still count as going the same way.
constexpr double kSameLineCosine = 0.98;
constexpr double kSameLineAsideM = 0.25;
constexpr double kSameLineAheadM = 1;
constexpr double kPulsesToBeHalfSure = 2;

}  // namespace

TaughtPulses::TaughtPulses(const Chain& chain, const matching::Beams& beams, size_t node, const Pose& robot) {
  const size_t last = chain.nodeAt(chain.routeM(node) + kPulsesAlongRouteM);
  for (size_t i = chain.nodeAt(chain.routeM(node) - kPulsesAlongRouteM); i <= last; ++i) {
    const std::vector<float>& ranges_m = chain.route().nodes[i].ranges_m;
    const Point offset = chain.pose(i).position - robot.position;
    if (ranges_m.empty() || dot(offset, offset) > kPulsesAroundM * kPulsesAroundM) continue;
    const matching::Transform teacher(robot.toInner(chain.pose(i)));
    for (const matching::Ray& ray : beams.rays(ranges_m)) pulses_.push_back(teacher.toOuter(ray));
  }
}

double TaughtPulses::strangenessOf(const matching::Ray& ray, double tolerance_m) const {
  double count = 0;
  double best = 0;
  for (const matching::Ray& pulse : pulses_) {
    if (dot(pulse.direction, ray.direction) < kSameLineCosine) continue;
    const double ahead_m = dot(ray.direction, pulse.origin - ray.origin);
    const double aside_m = cross(ray.direction, pulse.at(ray.range_m / 2 - ahead_m) - ray.origin);
    if (std::abs(ahead_m) > kSameLineAheadM || std::abs(aside_m) > kSameLineAsideM) continue;
    ++count;
    const double error_m = ray.echoes || pulse.echoes ? length(pulse.end() - ray.origin) - ray.range_m : 0;
    best = std::max(best, closeness(error_m, tolerance_m));
  }
  return (1 - best) * count / (count + kPulsesToBeHalfSure);
}

}  // namespace cairn::route
