#include "devices/pioneer/pioneer.h"

#include "core/common/table.h"
#include "core/common/text.h"
#include "devices/link/unanswered.h"
#include "devices/pioneer/pioneer_codec.h"

namespace cairn::devices::pioneer {
namespace {

constexpr double kSettleS = 0.15;
constexpr double kAnswerS = 1;
constexpr double kCountSonarsS = 1.5;
// The answer takes 0.15 s at 9600 baud, so more would crowd out the status packets.
constexpr double kBetweenConfigsS = 0.4;
constexpr double kConfigLostS = 10;
constexpr size_t kSonarsInArray = 8;
constexpr double kNoEchoM = 4.99;
// No Pioneer drives this far between two packets: its odometry was reset.
constexpr double kLongestStepM = 4;
constexpr Body kAllTerrainBody{0.33, 0.33, 0.26, 0.05};

std::string speedsOf(const Velocity& velocity) {
  // Cut toward zero, so that rounding never breaks a limit.
  return command(Op::kSpeed, static_cast<int>(rounded(velocity.forward_m_per_s * 1000, 3))) +
         command(Op::kTurn, static_cast<int>(std::lround(degrees(velocity.turn_rad_per_s))));
}

/// A Pioneer acknowledges nothing. But each status packet names the analogue port that was last selected, which
/// changes nothing else. So the ports, taken in turn, number the commands.
class PortEcho {
 public:
  /// The command to follow the speeds. It is repeated until its turn is over, as it may be lost.
  std::string select(double now_s) {
    // One port is the one that the robot still shows. The others are spread over a round trip.
    constexpr size_t kSparePorts = kAnaloguePorts - 1;
    if (unanswered_.size() < kSparePorts && now_s - selected_s_ >= round_trip_s_ / kSparePorts) {
      port_ = port_ % kAnaloguePorts + 1;
      selected_s_ = now_s;
      unanswered_.add(port_, now_s);
    }
    return command(Op::kSelectPort, port_);
  }

  /// When the port was selected, the first time that it shows.
  std::optional<double> hear(int port, double now_s) {
    if (port_ == 0) port_ = port;
    const auto sent_s = unanswered_.answer(port);
    if (sent_s) round_trip_s_ = std::min(now_s - *sent_s, kAnswerS);
    return sent_s;
  }

 private:
  Unanswered unanswered_;
  int port_ = 0;
  double selected_s_ = kNever;
  double round_trip_s_ = 0;
};

class PioneerDriver final : public Driver {
 public:
  PioneerDriver(RobotSettings settings, DriverHost& host) : settings_(std::move(settings)), host_(host) {}

  // The first sync packet is also a pulse, which would restart a robot that its watchdog had stopped.
  void start() override {
    stop();
    enter(Step::kSettling);
  }

  void receive(std::string_view bytes) override {
    scanner_.add(bytes);
    bool heard_status = false;
    while (const auto frame = scanner_.next()) {
      const std::string_view payload = payloadOf(*frame);
      if (step_ < Step::kCounting) {
        shakeHands(payload);
      } else if (const auto status = decodeStatus(payload)) {
        take(*status);
        heard_status = true;
      } else if (byteAt(payload, 0) == kConfigPacket && std::exchange(awaits_config_, false)) {
        answers_config_ = true;
        host_.confirm(config_asked_s_);
      } else if (isStatus(payload)) {
        host_.countBadPackets(1);
      }
    }
    host_.countBadPackets(scanner_.takeFaults());
    // Speeds, if only zeros, also feed the watchdog. A bare pulse would keep up the last ones.
    if (heard_status && host_.isLinkClear()) host_.send(speedsOf(host_.allowedVelocity()) + echo_.select(host_.nowS()));
  }

  void tick() override {
    const double spent_s = host_.nowS() - step_since_s_;
    if (step_ == Step::kSettling && spent_s > kSettleS) {
      scanner_.clear();
      host_.send(command(Op::kSync0));
      enter(Step::kSync0);
    } else if (step_ < Step::kCounting ? spent_s > kAnswerS : step_ == Step::kCounting && spent_s > 2 * kCountSonarsS) {
      start();
    }
    // Without the echo, the answer to a request shows the lag. Only a network can have much.
    const double unasked_s = host_.nowS() - config_asked_s_;
    if (step_ >= Step::kCounting && !echoes_ && host_.linkNature().network &&
        unasked_s > (awaits_config_ ? kConfigLostS : kBetweenConfigsS)) {
      awaits_config_ = true;
      config_asked_s_ = host_.nowS();
      host_.send(command(Op::kConfig, 1));
    }
  }

  void prepareToMove() override { host_.send(speedsOf({}) + command(Op::kEnable, 1)); }

  void stop() override { host_.send(lastWords()); }

  void leave() override {
    if (step_ >= Step::kCounting) host_.send(command(Op::kClose, 1));
  }

  [[nodiscard]] std::string lastWords() const override { return speedsOf({}) + command(Op::kStop); }

 private:
  enum class Step { kSettling, kSync0, kSync1, kSync2, kCounting, kRunning };

  void enter(Step step) {
    step_ = step;
    step_since_s_ = host_.nowS();
  }

  void shakeHands(std::string_view payload) {
    if (step_ == Step::kSettling) return;
    const auto greeting = decodeGreeting(payload);
    if (isStatus(payload)) {
      // An earlier connection is still open.
      host_.send(lastWords() + command(Op::kClose, 1));
      enter(Step::kSettling);
    } else if (step_ == Step::kSync0 && frameOf(payload) == command(Op::kSync0)) {
      host_.send(command(Op::kSync1));
      enter(Step::kSync1);
    } else if (step_ == Step::kSync1 && frameOf(payload) == command(Op::kSync1)) {
      host_.send(command(Op::kSync2));
      enter(Step::kSync2);
    } else if (step_ == Step::kSync2 && greeting) {
      open(*greeting);
    } else {
      enter(Step::kSettling);
    }
  }

  void open(const Greeting& greeting) {
    const auto factors = factorsOf(greeting.subclass);
    if (!factors)
      throw Error("this Pioneer's subclass, {}, is unknown, and so are its units", excerpt(greeting.subclass));
    factors_ = *factors;
    name_ = greeting.name;
    handshake_s_ = host_.nowS() - step_since_s_;
    echo_ = {};
    awaits_config_ = false;
    config_asked_s_ = host_.nowS();
    is_fresh_ = true;
    readings_ = Readings::silent(2 * kSonarsInArray);
    firings_ = 0;
    host_.send(command(Op::kOpen, 1) + speedsOf({}) + command(Op::kSonar, 1));
    enter(Step::kCounting);
  }

  // No field says on every firmware whether there is a rear array, so the driver listens for more than a round of both.
  void countSonars() {
    const bool has_rear = std::ranges::max(std::span(readings_.times_s).subspan(kSonarsInArray)) > kNever;
    if ((firings_ <= 2 * kSonarsInArray || !echoes_) && host_.nowS() - step_since_s_ < kCountSonarsS + handshake_s_)
      return;
    const size_t count = has_rear ? 2 * kSonarsInArray : kSonarsInArray;
    readings_.ranges_m.resize(count);
    readings_.times_s.resize(count);
    const bool all_terrain = factors_.subclass.find("at") != std::string_view::npos;
    Rig rig = settings_.rig(count);
    rig.approximate |= all_terrain && settings_.layout.empty();
    host_.identified(
        {.model = fmt::format("Pioneer {}, {} sonars", factors_.subclass, count),
         .on_lost_link = "If the link is lost, the robot's own watchdog stops it (after 2 s, as delivered).",
         .has_watchdog = true,
         .roll_s = kWatchdogS,
         .simulated = name_ == kSimulatorName,
         .body = all_terrain ? kAllTerrainBody : settings_.traits().body,
         .sensor_delay_s = 0.1});
    host_.described(rig, true);
    if (!echoes_ && !answers_config_)
      host_.notify("this Pioneer does not echo commands, so its link's lag was measured only once");
    enter(Step::kRunning);
  }

  void take(const Status& status) {
    const auto sent_s = echo_.hear(status.analogue_port, host_.nowS());
    echoes_ |= sent_s.has_value();
    if (sent_s || (!echoes_ && !answers_config_)) host_.confirm(sent_s.value_or(host_.nowS() - handshake_s_));
    for (const Status::Sonar& sonar : status.sonars) {
      const auto number = static_cast<size_t>(sonar.number);
      if (number >= readings_.ranges_m.size()) continue;
      const double range_m = std::round(sonar.range * factors_.range_mm) / 1000;
      readings_.ranges_m[number] = range_m >= kNoEchoM ? kNothingInReach
                                   : range_m > 0       ? static_cast<float>(range_m)
                                                       : kNoReading;
      readings_.times_s[number] = host_.nowS();
      ++firings_;
    }
    if (step_ == Step::kCounting) return countSonars();

    // The counters ran on while the link was lost, unless the robot was restarted.
    if (std::exchange(is_fresh_, false) && status.x == 0 && status.y == 0) {
      position_ = {};
    } else if (last_) {
      const Point counts{1.0 * countsBetween(last_->x, status.x), 1.0 * countsBetween(last_->y, status.y)};
      if (const Point step = factors_.distance_mm / 1000 * counts; length(step) < kLongestStepM)
        position_ = position_ + step;
    }
    last_ = status;
    const Pose pose{position_, wrapped(status.heading * kHeadingStepRad)};
    host_.report({.odometry = pose,
                  .velocity = {(status.left_mm_per_s + status.right_mm_per_s) / 2000.0,
                               (status.right_mm_per_s - status.left_mm_per_s) / 2.0 * factors_.turn},
                  .contact = {.front_bumper = status.front_bumpers != 0,
                              .rear_bumper = status.rear_bumpers != 0,
                              .stall = status.left_stalled || status.right_stalled},
                  .battery_v = status.battery_dv / 10.0});
    readings_.forgetBefore(host_.nowS() - Readings::kKeptS);
    host_.report(readings_, pose);
  }

  RobotSettings settings_;
  DriverHost& host_;
  FrameScanner scanner_{probeFrame};
  Step step_ = Step::kSettling;
  double step_since_s_ = 0;
  Factors factors_{};
  std::string name_;
  std::optional<Status> last_;
  bool is_fresh_ = true;
  Point position_;
  Readings readings_;
  size_t firings_ = 0;
  PortEcho echo_;
  bool echoes_ = false;
  bool answers_config_ = false;
  bool awaits_config_ = false;
  double config_asked_s_ = kNever;
  /// The round trip of its last step.
  double handshake_s_ = 0;
};

}  // namespace

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host) {
  return std::make_unique<PioneerDriver>(settings, host);
}

}  // namespace cairn::devices::pioneer
