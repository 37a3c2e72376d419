#include "devices/lidar/sweep.h"

#include <optional>
#include <utility>

namespace cairn::devices::lidar {
namespace {

constexpr double kTurnRad = 2 * kPi;
constexpr int kBeams = 360;
constexpr double kBeamRad = kTurnRad / kBeams;
// A triangulating lidar's angles step back where the range changes.
constexpr double kLongestStepBackRad = radians(30);
constexpr double kLongestPauseS = 1;
constexpr double kTallyS = 3;
constexpr double kUsualPeriodS = 0.1;
constexpr double kShortestPeriodS = 0.04;
constexpr double kLongestPeriodS = 0.5;
// Neighbouring echoes lie on one surface if they are no further apart than this, in angle and in shares of the range.
constexpr double kWidestJoinRad = radians(3);
constexpr double kLongestJoin = 0.1;

/// Keeps the nearest echo of each beam.
class Beams {
 public:
  void addPoint(Point echo) { keep(std::lround(directionOf(echo) / kBeamRad), length(echo)); }

  /// The beams that cross the surface between two echoes.
  void addSurface(Point a, Point b) {
    if (cross(a, b) < 0) std::swap(a, b);
    const double from_rad = directionOf(a);
    const double to_rad = from_rad + std::atan2(cross(a, b), dot(a, b));
    for (double beam = std::ceil(from_rad / kBeamRad); beam * kBeamRad < to_rad; ++beam)
      keep(std::lround(beam), cross(a, b) / cross(unitVector(beam * kBeamRad), b - a));
  }

  std::vector<float> ranges_m = std::vector(kBeams, kNoReading);

 private:
  void keep(long beam, double range_m) {
    float& kept = ranges_m[static_cast<size_t>((beam + kBeams + kBeams / 2) % kBeams)];
    kept = std::fmin(kept, static_cast<float>(std::round(1000 * range_m) / 1000));
  }
};

bool areJoined(const std::optional<Point>& a, const std::optional<Point>& b) {
  return a && b && std::abs(std::atan2(cross(*a, *b), dot(*a, *b))) < kWidestJoinRad &&
         length(*a - *b) < kLongestJoin * length(*a);
}

}  // namespace

double SweepCutter::periodS() const {
  const double turns = (tallies_.back().turned_rad - tallies_.front().turned_rad) / kTurnRad;
  if (turns < 0.5) return kUsualPeriodS;
  return std::clamp((tallies_.back().time_s - tallies_.front().time_s) / turns, kShortestPeriodS, kLongestPeriodS);
}

std::vector<Sweep> SweepCutter::take(std::span<const Sample> samples, double now_s) {
  if (samples.empty()) return {};
  if (tallies_.empty() || now_s - tallies_.back().time_s > kLongestPauseS) {
    *this = {};
    turned_rad_ = samples.front().clockwise_rad;
  }
  std::vector<Sweep> sweeps;
  for (const Sample& sample : samples) {
    const double step_rad = wrapped(sample.clockwise_rad - turned_rad_);
    turned_rad_ += step_rad < -kLongestStepBackRad ? step_rad + kTurnRad : step_rad;
    if (turned_rad_ >= (turn_ + 1) * kTurnRad) {
      // The first turn was joined part of the way round.
      if (turn_++ > 0) sweeps.push_back({std::move(samples_)});
      samples_.clear();
    }
    samples_.push_back({turned_rad_ - turn_ * kTurnRad, sample.range_m});
  }
  tallies_.push_back({now_s, turned_rad_});
  while (now_s - tallies_.front().time_s > kTallyS) tallies_.pop_front();
  double turns_ago = turned_rad_ / kTurnRad - turn_ + static_cast<double>(sweeps.size()) - 0.5;
  for (Sweep& sweep : sweeps) {
    sweep.period_s = periodS();
    sweep.middle_s = now_s - turns_ago-- * sweep.period_s;
  }
  return sweeps;
}

Rig rigOf(const std::string& name, double reach_m, const Mounting& mounting) {
  Rig rig{.name = name, .reach_m = reach_m};
  for (int beam = 0; beam < kBeams; ++beam) {
    const double bearing_rad = radians(beam - kBeams / 2.0);
    rig.sensors.push_back({nameForBearing(bearing_rad), {mounting.pose.position, bearing_rad}});
  }
  return rig;
}

std::vector<float> deskewed(const Sweep& sweep, const Mounting& mounting, const Pose& motion_per_s) {
  // From the lidar's place at the middle of the sweep, along the carrier's axes.
  std::vector<std::optional<Point>> echoes;
  for (const Sample& sample : sweep.samples) {
    const double bearing_rad = mounting.upside_down ? sample.clockwise_rad : -sample.clockwise_rad;
    const Point on_carrier = mounting.pose.toOuter(sample.range_m * unitVector(bearing_rad));
    const double lead_s = (sample.clockwise_rad / kTurnRad - 0.5) * sweep.period_s;
    const Pose carrier{lead_s * motion_per_s.position, lead_s * motion_per_s.heading_rad};
    const bool counts = sample.range_m > 0 && mounting.carrier.gapM(on_carrier) > 0;
    echoes.push_back(counts ? std::optional(carrier.toOuter(on_carrier) - mounting.pose.position) : std::nullopt);
  }
  Beams beams;
  bool joined_before = false;
  for (size_t i = 0; i < echoes.size(); ++i) {
    const bool joined_after = i + 1 < echoes.size() && areJoined(echoes[i], echoes[i + 1]);
    if (joined_after) beams.addSurface(echoes[i].value(), echoes[i + 1].value());
    // A table's leg may be so thin that no beam crosses it.
    if (echoes[i] && !(joined_before && joined_after)) beams.addPoint(echoes[i].value());
    joined_before = joined_after;
  }
  return std::move(beams.ranges_m);
}

}  // namespace cairn::devices::lidar
