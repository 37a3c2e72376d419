#include "devices/nomad/nomad.h"

#include "devices/nomad/nomad_codec.h"

namespace cairn::devices::nomad {
namespace {

constexpr int kStepsInTurn = 3600;

class NomadEmulator final : public Emulator {
 public:
  explicit NomadEmulator(Chassis& chassis) : chassis_(chassis) {}

  void welcome(Client client) override {
    const std::string mask(dataOf(maskRequest(with_extras_)));
    send(client, mask + '\0' + std::string(kSimulatorSign));
  }

  void receive(Client client, std::string_view bytes) override {
    scanner_.add(bytes);
    while (const auto frame = scanner_.next()) {
      heard_s_ = time_s_;
      if (typeOf(*frame) == Type::kReadSpeeds) {
        const State now = state();
        send(client, frameOf(Type::kReadSpeeds, signedWords({now.drive_speed, now.steering_speed, now.turret_speed})));
        continue;
      }
      const bool obeyed = obey(typeOf(*frame), dataOf(*frame));
      send(client, obeyed ? frameOf(typeOf(*frame), encode(state(), with_extras_)) : frameOf(Type::kRefusal));
    }
  }

  void advanceTo(double time_s) override {
    time_s_ = time_s;
    chassis_.advanceTo(time_s);
    if (watchdog_s_ > 0 && time_s - heard_s_ > watchdog_s_) chassis_.command({});
  }

 private:
  bool obey(Type type, std::string_view data) {
    if (type == Type::kSpeeds && data.size() == 6) {
      chassis_.command(velocityOf(signedAt(data, 0), signedAt(data, 2), signedAt(data, 4)));
    } else if (type == Type::kStop || type == Type::kLimp) {
      chassis_.command({});
    } else if (type == Type::kMask && data.size() == 7) {
      with_extras_ = byteAt(data, 5) != 0;
    } else if (type == Type::kWatchdog && data.size() == 1) {
      watchdog_s_ = byteAt(data, 0);
    } else {
      return type == Type::kState || type == Type::kSonarOrder || type == Type::kAccelerations;
    }
    return true;
  }

  State state() {
    const auto length_steps = [](double metres) { return static_cast<int>(std::lround(metres / kLengthStepM)); };
    const auto angle_steps = [](double angle_rad) { return static_cast<int>(std::lround(angle_rad / kAngleStepRad)); };
    const auto direction = [&](double angle_rad) {
      return (angle_steps(wrapped(angle_rad)) + kStepsInTurn) % kStepsInTurn;
    };
    const Telemetry own = chassis_.state().telemetry;
    State state{.bumpers = int{own.contact.front_bumper} | int{own.contact.rear_bumper} << 10,
                .x = length_steps(own.odometry.position.x_m),
                .y = length_steps(own.odometry.position.y_m),
                .steering = direction(own.odometry.heading_rad),
                .turret = direction(own.odometry.heading_rad + own.turret_rad.value_or(0)),
                .drive_speed = length_steps(own.velocity.forward_m_per_s),
                .steering_speed = angle_steps(own.velocity.turn_rad_per_s),
                .turret_speed = angle_steps(own.velocity.turn_rad_per_s + own.velocity.turret_rad_per_s),
                .motor_battery = 240};
    std::ranges::transform(chassis_.sense(), state.sonars_inches.begin(), [](float range_m) {
      return static_cast<int>(std::lround(std::clamp(range_m / kInchM, 1.0, double{kNoEchoInches})));
    });
    return state;
  }

  Chassis& chassis_;
  FrameScanner scanner_{probeFrame};
  bool with_extras_ = true;
  int watchdog_s_ = 0;
  double time_s_ = 0;
  double heard_s_ = 0;
};

}  // namespace

std::unique_ptr<Emulator> makeEmulator(const TwinOptions& /*options*/, Chassis& chassis) {
  return std::make_unique<NomadEmulator>(chassis);
}

}  // namespace cairn::devices::nomad
