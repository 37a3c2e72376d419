#include "core/range/robust/outline.h"

#include <utility>

#include "core/range/robust/edges.h"
#include "core/range/robust/fitted.h"

namespace cairn::range {
namespace {

constexpr double kChordHorizons = 0.25;
constexpr double kHalfChordDistanceHorizons = 4;
/// A narrower run of beams without an echo is a dark or shiny patch, not an opening.
constexpr double kWidestDropoutRad = radians(4.5);
/// Where a beam without an echo is drawn, as a multiple of the reach.
constexpr double kOutOfReach = 4;
/// Neighbouring echoes that differ in range by this much are of different objects.
constexpr double kApartHorizons = 0.2;
/// An object that lies wholly this near, and stands free, is a part of the robot.
constexpr double kBodyHorizons = 0.35;
constexpr double kLeastBlindRad = radians(15);

}  // namespace

OutlineTracer::OutlineTracer(const Rig& rig, const Scale& scale, double reach_m) : scale_(scale), reach_m_(reach_m) {
  for (size_t sensor = 0; sensor < rig.sensors.size(); ++sensor) {
    const Pose& mount = rig.sensors[sensor].mount;
    beams_.push_back({sensor, wrapped(mount.heading_rad), mount.position, unitVector(mount.heading_rad)});
  }
  aim(0);
}

void OutlineTracer::aim(double lead_rad) {
  const double turn_rad = std::exchange(lead_rad_, lead_rad) - lead_rad;
  for (Beam& beam : beams_) {
    beam.bearing_rad = wrapped(beam.bearing_rad + turn_rad);
    beam.origin = rotated(beam.origin, turn_rad);
    beam.direction = unitVector(beam.bearing_rad);
  }
  std::ranges::stable_sort(beams_, {}, &Beam::bearing_rad);
  size_t after_gap = 0;
  blind_rad_ = beams_.front().bearing_rad + 2 * kPi - beams_.back().bearing_rad;
  for (size_t beam = 1; beam < beams_.size(); ++beam) {
    const double gap_rad = beams_[beam].bearing_rad - beams_[beam - 1].bearing_rad;
    if (gap_rad < std::max(blind_rad_, kLeastBlindRad)) continue;
    blind_rad_ = gap_rad;
    after_gap = beam;
  }
  for (size_t beam = 0; beam < after_gap; ++beam) beams_[beam].bearing_rad += 2 * kPi;
  std::ranges::rotate(beams_, beams_.begin() + static_cast<std::ptrdiff_t>(after_gap));
  blind_middle_rad_ = beams_.front().bearing_rad - blind_rad_ / 2;
}

Outline OutlineTracer::trace(std::span<const float> ranges_m, const Pose& robot, double ahead_m, double lead_rad) {
  if (lead_rad != lead_rad_) aim(lead_rad);
  placeEchoes(ranges_m);
  dropThinObjects();
  const double walls_rad = wallsRad();
  const Point along = unitVector(walls_rad);
  for (Point& echo : echoes_) echo = {dot(along, echo), cross(along, echo)};
  Outline outline{robot.toOuter(Pose{{}, lead_rad + walls_rad}),
                  robot.toOuter(ahead_m * unitVector(lead_rad)),
                  {widths(-1), widths(1)}};
  if (echoes_.empty() || blind_rad_ < kLeastBlindRad) return outline;
  outline.looks_back = std::cos(blind_middle_rad_) > 0.5 && blind_rad_ > kPi / 2;
  blankUnseen(outline.widths_m[0], -1, walls_rad);
  blankUnseen(outline.widths_m[1], 1, walls_rad);
  return outline;
}

// Legs of people and chairs, and the robot's own posts. The outline then runs on behind them.
void OutlineTracer::dropThinObjects() {
  distances_m_.resize(echoes_.size());
  std::ranges::transform(echoes_, distances_m_.begin(), [](Point echo) { return length(echo); });
  const double apart_m = scale_.metres(kApartHorizons);
  size_t kept = 0;
  for (size_t first = 0, end = 1; first < echoes_.size(); first = end++) {
    double farthest_m = distances_m_[first];
    for (; end < echoes_.size() && std::abs(distances_m_[end] - distances_m_[end - 1]) < apart_m; ++end)
      farthest_m = std::max(farthest_m, distances_m_[end]);
    const bool stands_free = (first == 0 || distances_m_[first - 1] > distances_m_[first]) &&
                             (end == echoes_.size() || distances_m_[end] > distances_m_[end - 1]);
    const bool small = length(echoes_[end - 1] - echoes_[first]) < scale_.metres(kOutlineFit.thinnest) ||
                       farthest_m < scale_.metres(kBodyHorizons);
    if (stands_free && small) continue;
    for (size_t echo = first; echo < end; ++echo) echoes_[kept++] = echoes_[echo];
  }
  echoes_.resize(kept);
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

void OutlineTracer::blankUnseen(Outline::Side& widths_m, double leftward, double walls_rad) const {
  const Point blind = unitVector(blind_middle_rad_ - walls_rad);
  const double least_cosine = std::cos(blind_rad_ / 2);
  const Point origin = rotated(beams_.front().origin, -walls_rad);
  // An outermost beam that slants away from abeam ends the outline at its echo: what is past that may be in shadow.
  double seen_from_m = -std::numeric_limits<double>::infinity();
  double seen_to_m = std::numeric_limits<double>::infinity();
  for (const Point echo : {echoes_.front(), echoes_.back()}) {
    if (leftward * echo.y_m <= 0 || (echo.x_m - origin.x_m) * blind.x_m <= 0) continue;
    (blind.x_m < 0 ? seen_from_m : seen_to_m) = echo.x_m;
  }
  for (size_t strip = 0; strip < Outline::kStrips; ++strip) {
    const double rear_edge = static_cast<double>(strip) - Outline::kStripsBehind - 0.5;
    // What is seen to be free for two horizons is open, whatever lies beyond.
    const Point corner{scale_.metres(rear_edge * Outline::kStripHorizons),
                       leftward * std::min<double>(widths_m[strip], scale_.metres(2))};
    if (corner.x_m < seen_from_m || corner.x_m > seen_to_m ||
        dot(corner - origin, blind) > least_cosine * length(corner - origin))
      widths_m[strip] = std::nanf("");
  }
}

}  // namespace cairn::range
