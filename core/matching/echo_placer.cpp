#include "core/matching/echo_placer.h"

#include <algorithm>

#include "core/common/statistics.h"

namespace cairn::matching {

EchoPlacer::EchoPlacer(const Rig& rig, double beam_rad) : half_width_rad_(beam_rad / 2) {
  for (size_t i = 0; i < rig.sensors.size(); ++i) {
    beams_.push_back({i, rig.sensors[i].mount.position, unitVector(rig.sensors[i].mount.heading_rad)});
  }
  std::ranges::stable_sort(beams_, {}, [](const Ray& ray) { return directionOf(ray.direction); });
}

double EchoPlacer::spacingRad() const {
  std::vector<double> gaps_rad;
  for (size_t i = 1; i < beams_.size(); ++i) {
    gaps_rad.push_back(directionOf(beams_[i].direction) - directionOf(beams_[i - 1].direction));
  }
  return gaps_rad.empty() ? kPi : quantile(gaps_rad, 0.5);
}

std::vector<Ray> EchoPlacer::echoes(std::span<const float> ranges_m, double reach_m) const {
  std::vector<Ray> echoes;
  echoes.reserve(beams_.size());
  for (size_t i = 0; i < beams_.size(); ++i) {
    Ray ray = beams_[i];
    ray.range_m = ranges_m[ray.sensor];
    if (!(ray.range_m < reach_m)) continue;
    if (half_width_rad_ > 0) {
      const auto nearer_by_m = [&](const Ray& other) {
        const bool is_neighbour = dot(other.direction, ray.direction) > 0.7;
        const double by_m = ray.range_m - ranges_m[other.sensor];
        return is_neighbour && by_m > 0 ? by_m : 0;
      };
      const double right_m = nearer_by_m(beams_[(i + beams_.size() - 1) % beams_.size()]);
      const double left_m = nearer_by_m(beams_[(i + 1) % beams_.size()]);
      if (left_m != right_m)
        ray.direction = rotated(ray.direction, left_m > right_m ? half_width_rad_ : -half_width_rad_);
    }
    echoes.push_back(ray);
  }
  return echoes;
}

}  // namespace cairn::matching
