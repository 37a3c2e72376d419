#include "core/range/robust/outline.h"

#include "core/range/robust/edges.h"

namespace cairn::range {
namespace {

constexpr double kChordHorizons = 0.25;
constexpr double kHalfChordDistanceHorizons = 4;
/// A narrower run of beams without an echo is a dark or shiny patch, not an opening.
constexpr double kWidestDropoutRad = radians(4.5);
/// Where a beam without an echo is drawn, as a multiple of the reach.
constexpr double kOutOfReach = 4;

}  // namespace

OutlineTracer::OutlineTracer(const Rig& rig, const Scale& scale, double reach_m) : scale_(scale), reach_m_(reach_m) {
  for (size_t sensor = 0; sensor < rig.sensors.size(); ++sensor) {
    const Pose& mount = rig.sensors[sensor].mount;
    beams_.push_back({sensor, wrapped(mount.heading_rad), mount.position, unitVector(mount.heading_rad)});
  }
  std::ranges::stable_sort(beams_, {}, &Beam::bearing_rad);
}

Outline OutlineTracer::trace(std::span<const float> ranges_m, const Pose& robot, double ahead_m) {
  placeEchoes(ranges_m);
  const double walls_rad = wallsRad();
  const Point along = unitVector(walls_rad);
  for (Point& echo : echoes_) echo = {dot(along, echo), cross(along, echo)};
  Outline outline{robot.toOuter(Pose{{}, walls_rad}), robot.toOuter(Point{ahead_m, 0}), {widths(-1), widths(1)}};
  if (echoes_.empty()) return outline;
  blankUnseen(outline.widths_m[0], walls_rad - beams_.front().bearing_rad, echoes_.front());
  blankUnseen(outline.widths_m[1], beams_.back().bearing_rad - walls_rad, echoes_.back());
  return outline;
}

void OutlineTracer::placeEchoes(std::span<const float> ranges_m) {
  const double far_m = kOutOfReach * reach_m_;
  const auto place = [&](const Beam& beam, double range_m) {
    echoes_.push_back(beam.origin + range_m * beam.direction);
  };
  echoes_.clear();
  size_t silent_from = 0;
  for (size_t beam = 0; beam <= beams_.size(); ++beam) {
    const bool ended = beam == beams_.size();
    if (!ended && std::isnan(ranges_m[beams_[beam].sensor])) continue;
    if (silent_from < beam && beams_[beam - 1].bearing_rad - beams_[silent_from].bearing_rad > kWidestDropoutRad) {
      for (size_t silent = silent_from; silent < beam; ++silent) place(beams_[silent], far_m);
    }
    if (!ended) place(beams_[beam], std::min<double>(ranges_m[beams_[beam].sensor], far_m));
    silent_from = beam + 1;
  }
}

double OutlineTracer::wallsRad() const {
  const double chord_m2 = std::pow(scale_.metres(kChordHorizons), 2);
  const double half_distance_m2 = std::pow(scale_.metres(kHalfChordDistanceHorizons), 2);
  std::complex<double> votes;
  for (size_t from = 0, to = 1; to < echoes_.size(); ++to) {
    const Point chord = echoes_[to] - echoes_[from];
    if (dot(chord, chord) < chord_m2) continue;
    // A chord of twice the length leaps from one object to another.
    const double distance_m2 = dot(echoes_[to], echoes_[to]);
    if (dot(chord, chord) < 4 * chord_m2 && distance_m2 < 4 * reach_m_ * reach_m_) {
      votes += wallVote(chord) / (half_distance_m2 + distance_m2);
    }
    from = to;
  }
  return wallDirection(votes);
}

// The strips between two echoes take the farther of the two. So the shadow behind a jamb starts at the jamb, from
// wherever it is seen.
Outline::Side OutlineTracer::widths(double leftward) const {
  constexpr auto kEnd = static_cast<double>(Outline::kStrips);
  const double strips_per_m = 1 / scale_.metres(Outline::kStripHorizons);
  Outline::Side widths_m;
  widths_m.fill(static_cast<float>(reach_m_));
  const auto narrow = [&](double from, double to, double width_m) {
    const auto end = static_cast<int>(std::clamp(to + 1, 0.0, kEnd));
    for (auto strip = static_cast<int>(std::clamp(from + 1, 0.0, kEnd)); strip < end; ++strip) {
      float& narrowest_m = widths_m[static_cast<size_t>(strip)];
      narrowest_m = std::min(narrowest_m, static_cast<float>(width_m));
    }
  };
  double last_at = 0;
  double last_width_m = 0;
  for (const Point& echo : echoes_) {
    const double at = echo.x_m * strips_per_m + Outline::kStripsBehind;
    const double width_m = leftward * echo.y_m;
    if (width_m > 0) {
      narrow(at - 0.5, at + 0.5, width_m);
      if (last_width_m > 0) narrow(std::min(at, last_at), std::max(at, last_at), std::max(width_m, last_width_m));
    }
    last_at = at;
    last_width_m = width_m;
  }
  return widths_m;
}

void OutlineTracer::blankUnseen(Outline::Side& widths_m, double rearmost_rad, Point rearmost_echo) const {
  const Point rearmost = unitVector(std::min(rearmost_rad, kPi));
  for (size_t strip = 0; strip < Outline::kStrips; ++strip) {
    const double rear_edge = static_cast<double>(strip) - Outline::kStripsBehind - 0.5;
    // What is seen to be free for two horizons is open, whatever lies beyond.
    const Point corner{scale_.metres(rear_edge * Outline::kStripHorizons),
                       std::min<double>(widths_m[strip], scale_.metres(2))};
    const bool behind_echo = rearmost.x_m < 0 && corner.x_m < rearmost_echo.x_m;
    if (behind_echo || cross(rearmost, corner - Point{beams_.front().origin.x_m, 0}) > 0)
      widths_m[strip] = std::nanf("");
  }
}

}  // namespace cairn::range
