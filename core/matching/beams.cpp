#include "core/matching/beams.h"

#include <algorithm>

#include "core/common/reading.h"

namespace cairn::matching {
namespace {

constexpr double kUsualSonarBeamRad = radians(24);

}  // namespace

Beams::Beams(const Rig& rig, double laser_horizon_m) : horizon_m_(laser_horizon_m) {
  for (size_t i = 0; i < rig.sensors.size(); ++i) {
    sensors_.push_back({i, rig.sensors[i].mount.position, unitVector(rig.sensors[i].mount.heading_rad)});
  }
  std::ranges::stable_sort(sensors_, {}, [](const Ray& ray) { return directionOf(ray.direction); });
  if (!rig.isLaser()) {
    half_width_rad_ = std::clamp(rig.beam_rad > 0 ? rig.beam_rad : kUsualSonarBeamRad, radians(4), radians(90)) / 2;
    horizon_m_ = kSonarHorizonM;
  }
  horizon_m_ = std::min(horizon_m_, rig.reach_m);
}

std::vector<Ray> Beams::rays(std::span<const float> ranges_m) const {
  std::vector<Ray> rays;
  rays.reserve(sensors_.size());
  for (Ray ray : sensors_) {
    const double range_m = spelledOut(ranges_m[ray.sensor]);
    // A laser also hears nothing from black or shiny things, so its silence does not show a clear way.
    if (std::isnan(range_m) || (std::isinf(range_m) && isLaser())) continue;
    ray.range_m = std::min(range_m, horizon_m_);
    ray.echoes = range_m < horizon_m_;
    rays.push_back(ray);
  }
  return rays;
}

std::vector<Ray> thinned(const std::vector<Ray>& rays, double spacing_m) {
  std::vector<Ray> kept;
  for (const Ray& ray : rays) {
    if (kept.empty() || length(ray.end() - kept.back().end()) >= spacing_m) kept.push_back(ray);
  }
  return kept;
}

}  // namespace cairn::matching
