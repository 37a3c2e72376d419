#include "devices/kteam/kteam.h"

#include "devices/kteam/kteam_codec.h"
#include "devices/link/bytes.h"

namespace cairn::devices::kteam {
namespace {

constexpr double kBatterySteps = 640;
constexpr double kAmbientLight = 450;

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
    chassis_.advanceTo(time_s);
    const Pose odometry = chassis_.state().telemetry.odometry;
    const Pose step = std::exchange(odometry_, odometry).toInner(odometry);
    const double lead_m = step.heading_rad * gearing_.track_m / 2;
    counters_.left += (step.position.x_m - lead_m) / gearing_.pulse_m;
    counters_.right += (step.position.x_m + lead_m) / gearing_.pulse_m;
  }

 private:
  std::string answer(const Line& line) {
    const std::vector<double>& numbers = line.numbers;
    if (line.letter == 'B') return "b,5.02,5.01\n";
    if (line.letter == 'D' && numbers.size() == 2) {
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
};

}  // namespace

std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis) {
  return std::make_unique<KTeamEmulator>(options.robot, chassis);
}

}  // namespace cairn::devices::kteam
