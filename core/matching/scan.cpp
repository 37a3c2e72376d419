#include "core/matching/scan.h"

#include <algorithm>

namespace cairn::matching {
namespace {

constexpr double kSurfelSizeM = 0.08;
// Nearer echoes come from the robot itself; farther ones from the floor, as the robot pitches.
constexpr double kNearestEchoM = 0.1;
constexpr double kFarthestEchoM = 30;
constexpr double kFlatWithinM = 0.02;

/// Fits a line to the surfel and its neighbours in the scan, and takes its normal if they lie on it.
bool takeNormal(Scan& scan, size_t index, size_t before, size_t after, double within_m) {
  if (index < before || index + after >= scan.size()) return false;
  Surfel& own = scan[index];
  LineFit fit;
  for (size_t i = index - before; i <= index + after; ++i) {
    const Point offset = scan[i].place - own.place;
    if (dot(offset, offset) > within_m * within_m) return false;
    fit.add(offset);
  }
  const LineFit::Line line = fit.line(own.normal);
  // Stray echoes at the edge of an object line up along the beam.
  const bool is_seen_edge_on = dot(line.normal, own.normal) < 0.07;
  if (line.across_m > std::min(kFlatWithinM, 0.15 * line.along_m) || is_seen_edge_on) return false;
  own.normal = line.normal;
  own.is_flat = true;
  return true;
}

}  // namespace

LineFit::Line LineFit::line(Point facing) const {
  const Point centre = (1 / weight_) * sum_;
  const double xx = xx_ / weight_ - centre.x_m * centre.x_m;
  const double xy = xy_ / weight_ - centre.x_m * centre.y_m;
  const double yy = yy_ / weight_ - centre.y_m * centre.y_m;
  const double half_gap = length({(xx - yy) / 2, xy});
  const double least = (xx + yy) / 2 - half_gap;
  Point normal = xx > yy ? Point{xy, least - xx} : Point{least - yy, xy};
  const double size = length(normal);
  normal = size > 0 ? (dot(normal, facing) < 0 ? -1 / size : 1 / size) * normal : facing;
  return {centre, normal, std::sqrt(std::max(least + 2 * half_gap, 0.0)), std::sqrt(std::max(least, 0.0))};
}

LaserOutline::LaserOutline(const Rig& rig) {
  for (size_t i = 0; i < rig.sensors.size(); ++i) {
    beams_.push_back({i, rig.sensors[i].mount.position, unitVector(rig.sensors[i].mount.heading_rad)});
  }
  std::ranges::stable_sort(beams_, {}, [](const Ray& ray) { return directionOf(ray.direction); });
}

Scan LaserOutline::scanOf(std::span<const float> ranges_m) const {
  Scan scan;
  scan.reserve(beams_.size());
  Point first;
  double count = 0;
  for (const Ray& beam : beams_) {
    const double range_m = ranges_m[beam.sensor];
    if (!(range_m > kNearestEchoM && range_m < kFarthestEchoM)) continue;
    const Point echo = beam.at(range_m);
    if (!scan.empty() && dot(echo - first, echo - first) < kSurfelSizeM * kSurfelSizeM) {
      scan.back().place = scan.back().place + (1 / ++count) * (echo - scan.back().place);
    } else {
      scan.push_back({echo, -1 * beam.direction});
      first = echo;
      count = 1;
    }
  }
  for (size_t i = 0; i < scan.size(); ++i) {
    // Echoes lie far apart on a wall that is far off or seen at a slant.
    const double within_m = 0.3 + 0.15 * length(scan[i].place);
    for (const auto& [before, after] : {std::pair<size_t, size_t>{2, 2}, {1, 1}, {0, 2}, {2, 0}}) {
      if (takeNormal(scan, i, before, after, within_m)) break;
    }
  }
  return scan;
}

}  // namespace cairn::matching
