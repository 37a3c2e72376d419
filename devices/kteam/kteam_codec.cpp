#include "devices/kteam/kteam_codec.h"

#include "core/common/table.h"
#include "core/common/text.h"
#include "devices/robot/telemetry.h"

namespace cairn::devices::kteam {
namespace {

constexpr double kTopWheelSpeed = 127;
constexpr double kFullProximity = 1023;
// Sensors that see nothing still read a few counts.
constexpr double kProximityNoise = 15;
constexpr double kTouchingM = 0.001;
constexpr double kLargestNumber = 5e9;

}  // namespace

std::string encode(const Line& line) {
  std::string text(1, line.letter);
  for (const double number : line.numbers) text += fmt::format(",{}", std::llround(number));
  return text + '\n';
}

std::optional<Line> decodeLine(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) return std::nullopt;
  Line line{text.front(), {}};
  for (text.remove_prefix(1); !text.empty();) {
    const size_t end = std::min(text.find(',', 1), text.size());
    const auto number = toNumber(trimmed(text.substr(1, end - 1)));
    if (text.front() != ',' || !number || std::abs(*number) > kLargestNumber) return std::nullopt;
    line.numbers.push_back(*number);
    text.remove_prefix(end);
  }
  return line;
}

Gearing Gearing::of(const RobotSettings& settings) {
  Gearing gearing = settings.robot == RobotKind::kKoala ? Gearing{0.045e-3, 0.3, 16} : Gearing{1e-3 / 12, 0.053, 8};
  if (settings.pulse_mm > 0) gearing.pulse_m = settings.pulse_mm / 1000;
  if (settings.track_mm > 0) gearing.track_m = settings.track_mm / 1000;
  return gearing;
}

Wheels Gearing::speedsFor(const Velocity& velocity) const {
  const double unit_m_per_s = pulse_m / kSpeedPeriodS;
  const double mean = std::trunc(rounded(velocity.forward_m_per_s / unit_m_per_s, 3));
  const double lead = std::round(velocity.turn_rad_per_s * track_m / 2 / unit_m_per_s);
  return {std::clamp(mean - lead, -kTopWheelSpeed, kTopWheelSpeed),
          std::clamp(mean + lead, -kTopWheelSpeed, kTopWheelSpeed)};
}

Velocity Gearing::velocityOf(const Wheels& speeds) const {
  const double unit_m_per_s = pulse_m / kSpeedPeriodS;
  return {(speeds.left + speeds.right) / 2 * unit_m_per_s, (speeds.right - speeds.left) * unit_m_per_s / track_m};
}

Pose Gearing::movedBy(const Pose& pose, const Wheels& pulses) const {
  // After a lost link the arc is long, and its chord much shorter.
  Velocity chord = velocityOf(pulses);
  if (const double half_rad = chord.turn_rad_per_s * kSpeedPeriodS / 2; half_rad != 0)
    chord.forward_m_per_s *= std::sin(half_rad) / half_rad;
  return movedOn(pose, chord, kSpeedPeriodS);
}

float rangeOfProximity(double proximity, double reach_m) {
  if (proximity < 0 || proximity > kFullProximity) return kNoReading;
  if (proximity <= kProximityNoise) return kNothingInReach;
  return static_cast<float>(std::max(kTouchingM, rounded(reach_m * (1 - std::sqrt(proximity / kFullProximity)), 4)));
}

int proximityOfRange(double range_m, double reach_m) {
  if (!(range_m < reach_m)) return 0;
  return static_cast<int>(std::lround(kFullProximity * std::pow(1 - std::max(range_m, 0.0) / reach_m, 2)));
}

}  // namespace cairn::devices::kteam
