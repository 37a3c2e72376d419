#include "devices/pioneer/pioneer.h"

#include "devices/pioneer/pioneer_codec.h"
#include "devices/robot/driver.h"

namespace cairn::devices::pioneer {
namespace {

constexpr double kStatusPeriodS = 0.1;
constexpr double kSonarPeriodS = 0.04;
constexpr int kWheelStepMmPerS = 20;
constexpr double kSilentSonarMm = 5000;
constexpr size_t kArraySize = 8;

class PioneerEmulator final : public Emulator {
 public:
  PioneerEmulator(const TwinOptions& options, Chassis& chassis)
      : subclass_(options.subclass),
        factors_(factorsOf(subclass_).value_or(Factors{"", 1, 1, 0.0056})),
        chassis_(chassis) {}

  void receive(Client client, std::string_view bytes) override {
    client_ = client;
    scanner_.add(bytes);
    while (const auto frame = scanner_.next()) {
      heard_s_ = time_s_;
      if (synced_ < 3) {
        synchronise(*frame);
      } else {
        obey(payloadOf(*frame));
      }
    }
    drive();
  }

  void advanceTo(double time_s) override {
    time_s_ = time_s;
    chassis_.advanceTo(time_s);
    drive();
    if (open_ && time_s >= next_status_s_) {
      next_status_s_ = std::max(next_status_s_, time_s - kStatusPeriodS / 2) + kStatusPeriodS;
      send(client_, encode(status()));
    }
  }

 private:
  // As on the robot, the watchdog only pauses the drives: any packet starts them again.
  void drive() { chassis_.command(enabled_ && time_s_ - heard_s_ < kWatchdogS ? wanted_ : Velocity()); }

  void synchronise(const std::string& frame) {
    const int step = byteAt(payloadOf(frame), 0);
    if (step != 0 && step != synced_) return;
    synced_ = step + 1;
    send(client_, synced_ < 3 ? frame : encode(Greeting{std::string(kSimulatorName), "Pioneer", subclass_}));
  }

  void obey(std::string_view payload) {
    const int argument = argumentOf(payload).value_or(0);
    switch (static_cast<Op>(byteAt(payload, 0))) {
      case Op::kOpen:
        open_ = sonars_on_ = true;
        break;
      case Op::kClose:
        open_ = enabled_ = false;
        wanted_ = {};
        synced_ = 0;
        break;
      case Op::kEnable:
        enabled_ = argument != 0;
        break;
      case Op::kSetOrigin:
        origin_ = chassis_.state().telemetry.odometry;
        break;
      case Op::kSpeed:
        wanted_.forward_m_per_s = argument / 1000.0;
        break;
      case Op::kTurn:
        wanted_.turn_rad_per_s = radians(argument);
        break;
      case Op::kSonar:
        sonars_on_ = argument != 0;
        break;
      case Op::kConfig:
        send(client_, frameOf(byteOf(kConfigPacket) + "Pioneer" + '\0' + subclass_ + '\0'));
        break;
      case Op::kSelectPort:
        analogue_port_ = argument;
        break;
      case Op::kWheelSpeeds: {
        const int left = static_cast<int8_t>(argument >> 8) * kWheelStepMmPerS;
        const int right = static_cast<int8_t>(argument) * kWheelStepMmPerS;
        wanted_ = {(left + right) / 2000.0, (right - left) / 2.0 * factors_.turn};
        break;
      }
      case Op::kStop:
      case Op::kEmergencyStop:
        wanted_ = {};
        break;
      default:
        break;
    }
  }

  Status status() {
    const auto whole = [](double number) { return static_cast<int>(std::lround(number)); };
    const Telemetry own = chassis_.state().telemetry;
    const Pose pose = origin_.toInner(own.odometry);
    const double lead_mm_per_s = own.velocity.turn_rad_per_s / factors_.turn;
    Status status{.x = whole(pose.position.x_m * 1000 / factors_.distance_mm),
                  .y = whole(pose.position.y_m * 1000 / factors_.distance_mm),
                  .heading = whole(pose.heading_rad / kHeadingStepRad),
                  .left_mm_per_s = whole(own.velocity.forward_m_per_s * 1000 - lead_mm_per_s),
                  .right_mm_per_s = whole(own.velocity.forward_m_per_s * 1000 + lead_mm_per_s),
                  .battery_dv = 126,
                  .left_stalled = own.contact.stall,
                  .right_stalled = own.contact.stall,
                  .rear_bumpers = own.contact.rear_bumper ? 0b100 : 0,
                  .front_bumpers = own.contact.front_bumper ? 0b100 : 0,
                  .flags = int{enabled_},
                  .analogue_port = analogue_port_};
    if (!sonars_on_) return status;
    // Each array fires its sonars in turn, and only new readings are sent.
    const std::vector<float> ranges_m = chassis_.sense();
    for (firings_due_ += kStatusPeriodS / kSonarPeriodS; firings_due_ >= 1; firings_due_ -= 1) {
      for (size_t sonar = next_sonar_; sonar < ranges_m.size(); sonar += kArraySize) {
        const double range_mm = std::clamp(ranges_m[sonar] * 1000.0, 0.0, kSilentSonarMm);
        status.sonars.push_back({static_cast<int>(sonar), whole(range_mm / factors_.range_mm)});
      }
      next_sonar_ = (next_sonar_ + 1) % kArraySize;
    }
    return status;
  }

  std::string subclass_;
  Factors factors_;
  Chassis& chassis_;
  FrameScanner scanner_{probeFrame};
  Client client_ = 0;
  int synced_ = 0;
  bool open_ = false;
  bool enabled_ = false;
  bool sonars_on_ = false;
  int analogue_port_ = kAnaloguePorts;
  Velocity wanted_;
  Pose origin_;
  double time_s_ = 0;
  double heard_s_ = kNever;
  double next_status_s_ = kNever;
  double firings_due_ = 0;
  size_t next_sonar_ = 0;
};

}  // namespace

Rig emulatedSonars(const TwinOptions& options) {
  Rig rig = orThrow(loadLayout("pioneer"));
  if (!options.rear_sonars) rig.sensors.resize(rig.sensors.size() / 2);
  return rig;
}

std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis) {
  return std::make_unique<PioneerEmulator>(options, chassis);
}

}  // namespace cairn::devices::pioneer
