#include "devices/head/axes.h"

#include <QSerialPort>
#include <cmath>

#include "core/common/text.h"
#include "devices/head/head_codecs.h"
#include "devices/link/clock.h"
#include "devices/link/serial_port.h"

namespace cairn::devices {
namespace {

constexpr double kHeadReplyS = 2;
constexpr double kArcSecondsInDegree = 3600;
constexpr double kNeutralPulseUs = 1500;
constexpr double kTopHeadDegPerS = 90;
constexpr int kLastChannel = 23;

/// A port whose user has a thread to itself, and so may wait.
class WaitingPort {
 public:
  WaitingPort(std::string name, int baud, std::string silence) : name_(std::move(name)), silence_(std::move(silence)) {
    orThrow(openSerialPort(serial_, name_, {baud, 1}));
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool isSimulated() const { return isMarkedAsSimulated(serial_.handle()); }

  void send(std::string_view bytes) {
    serial_.write(bytes.data(), static_cast<qint64>(bytes.size()));
    serial_.flush();
    deadline_s_ = steadyS() + kHeadReplyS;
  }

  std::string receive(qint64 count) {
    while (serial_.bytesAvailable() < count) {
      const auto left_ms = static_cast<int>((deadline_s_ - steadyS()) * 1000);
      if (left_ms <= 0 || !serial_.waitForReadyRead(left_ms)) throw Error("{}: {}", name_, silence_);
    }
    return serial_.read(count).toStdString();
  }

 private:
  std::string name_;
  std::string silence_;
  QSerialPort serial_;
  double deadline_s_ = kNever;
};

class PtuUnit {
 public:
  PtuUnit(const std::string& port, int baud) : port_(port, baud, "no PTU answers; check the power and the baud rate") {
    // Terse replies, no echo, position mode, and the unit's own limits on.
    for (const char* setting : {"FT", "ED", "CI", "LE"}) exchange(setting, false);
  }

  [[nodiscard]] bool isSimulated() const { return port_.isSimulated(); }

  double exchange(const std::string& command, bool wants_number) {
    port_.send(command + ' ');
    while (true) {
      const auto line = lines_.next();
      if (!line) {
        lines_.add(port_.receive(1));
        continue;
      }
      const ptu::Reply reply = ptu::decodeReply(*line);
      if (reply.hit_limit)
        throw Error("{}: an axis struck its end stop and has lost its place; reset the PTU", port_.name());
      if (reply.kind == ptu::Reply::Kind::kRefused)
        throw Error("{}: {} is refused: {}", port_.name(), command, excerpt(*line));
      if (reply.kind == ptu::Reply::Kind::kDone && (reply.number || !wants_number)) return reply.number.value_or(0);
    }
  }

 private:
  WaitingPort port_;
  LineScanner lines_;
};

class PtuAxis final : public Axis {
 public:
  PtuAxis(std::shared_ptr<PtuUnit> unit, std::string letter)
      : unit_(std::move(unit)),
        letter_(std::move(letter)),
        step_deg_(ask('R') / kArcSecondsInDegree),
        least_(ask('N')),
        most_(ask('X')) {
    if (!(step_deg_ > 0 && least_ < most_)) throw Error("the PTU reports no usable resolution and limits; reset it");
    // The unit keeps whatever speed another program has left in it.
    const double top_steps_per_s = std::floor(kTopHeadDegPerS / step_deg_);
    if (ask('S') > top_steps_per_s) unit_->exchange(fmt::format("{}S{:.0f}", letter_, top_steps_per_s), false);
  }

  [[nodiscard]] Range range() const override { return {least_ * step_deg_, most_ * step_deg_}; }
  void aim(double angle_deg) override {
    unit_->exchange(fmt::format("{}P{}", letter_, std::lround(std::clamp(angle_deg / step_deg_, least_, most_))),
                    false);
  }
  double angleDeg() override { return ask('P') * step_deg_; }
  void halt() override { unit_->exchange("H", false); }

 private:
  double ask(char what) { return unit_->exchange(letter_ + what, true); }

  std::shared_ptr<PtuUnit> unit_;
  std::string letter_;
  double step_deg_;
  double least_;
  double most_;
};

/// A servo cannot be asked where it is. Its angle is that of the pulses that it is being sent.
class MaestroAxis final : public Axis {
 public:
  MaestroAxis(std::shared_ptr<WaitingPort> port, int channel, double us_per_deg, const HeadSettings& settings)
      : port_(std::move(port)),
        channel_(channel),
        us_per_deg_(us_per_deg),
        range_{(settings.shortest_pulse_us - kNeutralPulseUs) / us_per_deg,
               (settings.longest_pulse_us - kNeutralPulseUs) / us_per_deg} {
    const double steps_per_10_ms = kTopHeadDegPerS * us_per_deg * maestro::kStepsPerUs / 100;
    port_->send(maestro::command(maestro::Op::kSpeed, channel, static_cast<int>(std::ceil(steps_per_10_ms))));
  }

  [[nodiscard]] Range range() const override { return range_; }
  void aim(double angle_deg) override {
    setPulse(static_cast<int>(std::lround((kNeutralPulseUs + angle_deg * us_per_deg_) * maestro::kStepsPerUs)));
  }
  // There are no pulses until the first target.
  double angleDeg() override {
    const int steps = pulse();
    return steps == 0 ? 0 : (steps / maestro::kStepsPerUs - kNeutralPulseUs) / us_per_deg_;
  }
  void halt() override { setPulse(pulse()); }

 private:
  int pulse() {
    port_->send(maestro::command(maestro::Op::kPosition, channel_));
    return wordAt(port_->receive(2), 0);
  }
  void setPulse(int steps) { port_->send(maestro::command(maestro::Op::kTarget, channel_, steps)); }

  std::shared_ptr<WaitingPort> port_;
  int channel_;
  double us_per_deg_;
  Range range_;
};

Axes openPtus(const HeadSettings& settings) {
  Axes opened;
  for (const std::string& port : {settings.port, settings.right_port}) {
    if (port.empty()) break;
    const auto unit = std::make_shared<PtuUnit>(port, settings.baud);
    opened.simulated |= unit->isSimulated();
    for (const char* letter : {"P", "T"}) opened.axes.push_back(std::make_unique<PtuAxis>(unit, letter));
  }
  return opened;
}

std::vector<int> channelsOf(const HeadSettings& settings) {
  const Parameter channel{.name = "a channel", .max = kLastChannel, .default_value = 0};
  std::vector<int> channels;
  for (const std::string& word : splitAt(settings.channels, ", ")) {
    if (!word.empty()) channels.push_back(std::get<int>(orThrow(channel.accept(word))));
  }
  if (channels.size() != 2 && channels.size() != 4) throw Error("give 2 channels for one head, or 4 for two");
  return channels;
}

Axes openMaestro(const HeadSettings& settings) {
  const std::vector<int> channels = channelsOf(settings);
  const auto port = std::make_shared<WaitingPort>(
      settings.port, settings.baud,
      "no Maestro answers; use its command port, and set its serial mode to USB Dual Port");
  port->send(maestro::command(maestro::Op::kErrors));
  port->receive(2);
  Axes opened{.simulated = port->isSimulated()};
  for (const int channel : channels) {
    const double us_per_deg = opened.axes.size() % 2 == 0 ? settings.pan_us_per_deg : settings.tilt_us_per_deg;
    opened.axes.push_back(std::make_unique<MaestroAxis>(port, channel, us_per_deg, settings));
  }
  return opened;
}

}  // namespace

Axes openAxes(const HeadSettings& settings) {
  if (settings.port.empty()) throw Error("the head's port is not set");
  return settings.head == HeadSettings::Kind::kPtu ? openPtus(settings) : openMaestro(settings);
}

}  // namespace cairn::devices
