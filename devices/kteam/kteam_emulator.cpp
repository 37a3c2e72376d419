#include "devices/kteam/kteam.h"

#include "devices/kteam/kteam_codec.h"
#include "devices/link/bytes.h"

namespace cairn::devices::kteam {
namespace {

constexpr double kBatterySteps = 640;
constexpr double kAmbientLight = 450;

// The speed of a wheel on its way to a target.
double speedToward(double pulses, double top_speed, double acceleration) {
  constexpr double kSettlingPeriods = 4;
  constexpr double kOnTargetPulses = 2;
  const double left = std::abs(pulses);
  if (left < kOnTargetPulses) return 0;
  return std::copysign(std::min({top_speed, std::sqrt(2 * acceleration / 256 * left), left / kSettlingPeriods}),
                       pulses);
}

class KTeamEmulator final : public Emulator {
 public:
  KTeamEmulator(RobotKind robot, Chassis& chassis)
      : is_koala_(robot == RobotKind::kKoala), gearing_(Gearing::of({.robot = robot})), chassis_(chassis) {}

  void receive(Client client, std::string_view bytes) override {
    scanner_.add(bytes);
    while (const auto text = scanner_.next()) {
      std::string reply = answer(decodeLine(*text).value_or(Line()));
      reply.insert(reply.size() - 1, "\r");
      send(client, reply);
    }
  }

  void advanceTo(double time_s) override {
    // The motor controllers keep their pace, however late this call comes.
    for (time_s_ = std::max(time_s_, time_s - 2); target_ && time_s_ + 2 * kSpeedPeriodS < time_s;)
      step(time_s_ + kSpeedPeriodS);
    step(time_s);
  }

 private:
  void step(double time_s) {
    time_s_ = time_s;
    chassis_.advanceTo(time_s);
    const Pose odometry = chassis_.state().telemetry.odometry;
    const Pose step = std::exchange(odometry_, odometry).toInner(odometry);
    const double lead_m = step.heading_rad * gearing_.track_m / 2;
    counters_.left += (step.position.x_m - lead_m) / gearing_.pulse_m;
    counters_.right += (step.position.x_m + lead_m) / gearing_.pulse_m;
    if (!target_) return;
    chassis_.command(
        gearing_.velocityOf({speedToward(target_->left - counters_.left, top_speeds_.left, accelerations_.left),
                             speedToward(target_->right - counters_.right, top_speeds_.right, accelerations_.right)}));
  }

  std::string answer(const Line& line) {
    const std::vector<double>& numbers = line.numbers;
    if (line.letter == 'B') return fmt::format("b,{}\n", kSimulatorVersions);
    if (line.letter == 'C' && numbers.size() == 2) {
      target_ = {numbers[0], numbers[1]};
      return "c\n";
    }
    if (line.letter == 'J' && numbers.size() == 4) {
      top_speeds_ = {numbers[0], numbers[2]};
      accelerations_ = {numbers[1], numbers[3]};
      return "j\n";
    }
    if (line.letter == 'D' && numbers.size() == 2) {
      target_.reset();
      chassis_.command(gearing_.velocityOf({numbers[0], numbers[1]}));
      return "d\n";
    }
    if (line.letter == 'E') {
      const Wheels speeds = gearing_.speedsFor(chassis_.state().telemetry.velocity);
      return encode({'e', {speeds.left, speeds.right}});
    }
    if (line.letter == 'G' && numbers.size() == 2) {
      counters_ = {numbers[0], numbers[1]};
      return "g\n";
    }
    if (line.letter == 'H') return encode({'h', {counters_.left, counters_.right}});
    if (line.letter == 'M' && is_koala_) return encode({'m', {kBatterySteps}});
    if (line.letter == 'O') return encode({'o', std::vector(gearing_.sensors, kAmbientLight)});
    if (line.letter != 'N') return "z,Protocol error\n";
    Line reply{'n', {}};
    for (const float range_m : chassis_.sense())
      reply.numbers.push_back(proximityOfRange(range_m, chassis_.rig().reach_m));
    return encode(reply);
  }

  bool is_koala_;
  Gearing gearing_;
  Chassis& chassis_;
  LineScanner scanner_;
  Pose odometry_;
  Wheels counters_;
  std::optional<Wheels> target_;
  Wheels top_speeds_{20, 20};
  Wheels accelerations_{64, 64};
  double time_s_ = kNever;
};

}  // namespace

std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis) {
  return std::make_unique<KTeamEmulator>(options.robot, chassis);
}

}  // namespace cairn::devices::kteam
