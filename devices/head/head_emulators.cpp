#include "devices/head/head_emulators.h"

#include <array>

#include "core/common/text.h"
#include "devices/head/head_codecs.h"

namespace cairn::devices {
namespace {

/// In the device's own steps.
struct Motor {
  double least;
  double most;
  /// Zero for no limit.
  double steps_per_s;
  double position = 0;
  double target = 0;

  void run(double span_s) {
    const double reach = steps_per_s * span_s;
    position = steps_per_s > 0 ? std::clamp(target, position - reach, position + reach) : target;
  }
};

template <size_t kCount>
class MotorEmulator : public Emulator {
 public:
  explicit MotorEmulator(const std::array<Motor, kCount>& motors) : motors_(motors) {}

  void advanceTo(double time_s) override {
    const double span_s = std::clamp(time_s - std::exchange(time_s_, time_s), 0.0, 1.0);
    for (Motor& motor : motors_) motor.run(span_s);
  }

 protected:
  std::array<Motor, kCount> motors_;

 private:
  double time_s_ = 0;
};

class PtuEmulator final : public MotorEmulator<2> {
 public:
  PtuEmulator() : MotorEmulator({Motor{-3090, 3090, 1900}, Motor{-907, 604, 1900}}) {}

  void receive(Client client, std::string_view bytes) override {
    std::string spaced(bytes);
    std::ranges::replace(spaced, ' ', '\r');
    commands_.add(spaced);
    while (const auto command = commands_.next()) {
      const std::string echo = echoes_ ? *command + ' ' : "";
      send(client, echo + answer(lowered(*command)) + "\r\n");
    }
  }

 private:
  static constexpr double kSlowestStepsPerS = 31;
  static constexpr double kFastestStepsPerS = 1985;

  std::string answer(const std::string& command) {
    if (command == "ft" || command == "fv") {
      wordy_ = command == "fv";
    } else if (command == "ed" || command == "ee") {
      echoes_ = command == "ee";
    } else if (command == "h") {
      for (Motor& motor : motors_) motor.target = motor.position = std::round(motor.position);
    } else if (command.size() >= 2 && (command[0] == 'p' || command[0] == 't')) {
      return answerFor(motors_[command[0] == 'p' ? 0 : 1], command[1], toNumber(command.substr(2)));
    } else if (command != "ci" && command != "le") {
      return "! Illegal command";
    }
    return "*";
  }

  std::string answerFor(Motor& motor, char what, std::optional<double> number) const {
    const auto told = [&](double value) { return fmt::format("* {}{}", wordy_ ? "The value is " : "", value); };
    if (what == 'r') return told(185.1428);
    if (what == 'n') return told(motor.least);
    if (what == 'x') return told(motor.most);
    if (what == 's' && !number) return told(motor.steps_per_s);
    if (what == 's') {
      if (*number < kSlowestStepsPerS || *number > kFastestStepsPerS) return "! The speed is beyond the limit";
      motor.steps_per_s = *number;
      return "*";
    }
    if (what != 'p') return "! Illegal command";
    if (!number) return told(std::round(motor.position));
    if (*number < motor.least || *number > motor.most) return "! The position is beyond the limit";
    motor.target = *number;
    return "*";
  }

  LineScanner commands_;
  bool echoes_ = true;
  bool wordy_ = true;
};

constexpr Motor kServo{992 * maestro::kStepsPerUs, 2000 * maestro::kStepsPerUs, 0};

class MaestroEmulator final : public MotorEmulator<6> {
 public:
  MaestroEmulator() : MotorEmulator({kServo, kServo, kServo, kServo, kServo, kServo}) {}

  void receive(Client client, std::string_view bytes) override {
    for (const char byte : bytes) {
      // Only a command's first byte has its top bit set.
      if ((byte & 0x80) != 0 || command_.size() >= 4) command_.clear();
      command_ += byte;
      obey(client);
    }
  }

 private:
  void obey(Client client) {
    const auto op = static_cast<maestro::Op>(byteAt(command_, 0));
    if (op == maestro::Op::kErrors && command_.size() == 1) send(client, wordOf(0));
    if (command_.size() < 2 || static_cast<size_t>(byteAt(command_, 1)) >= motors_.size()) return;
    Motor& motor = motors_[static_cast<size_t>(byteAt(command_, 1))];
    if (op == maestro::Op::kPosition && command_.size() == 2) send(client, wordOf(static_cast<int>(motor.position)));
    if (command_.size() < 4) return;
    const double value = byteAt(command_, 2) | byteAt(command_, 3) << 7;
    if (op == maestro::Op::kSpeed) motor.steps_per_s = 100 * value;
    if (op != maestro::Op::kTarget) return;
    motor.target = value == 0 ? 0 : std::clamp(value, motor.least, motor.most);
    // Without pulses there is nothing to ramp from or to.
    if (motor.position == 0 || motor.target == 0) motor.position = motor.target;
  }

  std::string command_;
};

}  // namespace

std::unique_ptr<Emulator> makePtuEmulator() { return std::make_unique<PtuEmulator>(); }
std::unique_ptr<Emulator> makeMaestroEmulator() { return std::make_unique<MaestroEmulator>(); }

}  // namespace cairn::devices
