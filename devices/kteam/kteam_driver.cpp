#include "devices/kteam/kteam.h"

#include "core/common/text.h"
#include "devices/kteam/kteam_codec.h"
#include "devices/link/bytes.h"

namespace cairn::devices::kteam {
namespace {

constexpr double kSettleS = 0.15;
constexpr double kRoundS = 0.05;
constexpr double kReplyS = 0.3;
constexpr double kBetweenBatteryReadsS = 5;
constexpr double kBatteryStepV = 0.02;
// Counters that ran faster than this were reset.
constexpr double kFastestPulsesPerS = 20'000;
constexpr int kMostOddAnswers = 3;

double pulsesBetween(double earlier, double later) {
  return static_cast<int32_t>(static_cast<uint32_t>(std::llround(later) - std::llround(earlier)));
}

class KTeamDriver final : public Driver {
 public:
  KTeamDriver(RobotSettings settings, DriverHost& host)
      : settings_(std::move(settings)), gearing_(Gearing::of(settings_)), host_(host) {}

  // This first stop also ends any half line in the robot's buffer. Whatever comes back is dropped.
  void start() override {
    rig_ = settings_.rig(gearing_.sensors);
    if (!std::isfinite(rig_.reach_m)) throw Error("a layout of infrared sensors must state their reach_m");
    running_ = false;
    is_fresh_ = true;
    odd_answers_ = 0;
    settle();
  }

  void receive(std::string_view bytes) override {
    scanner_.add(bytes);
    while (const auto text = scanner_.next()) {
      if (awaited_ != 0) takeReply(*text);
    }
  }

  void tick() override {
    if (awaited_ != 0 && host_.nowS() - asked_s_ > kReplyS) {
      host_.countBadPackets(1);
      if (awaited_ == 'm') reads_battery_ = false;
      settle();
    } else if (awaited_ == 0 && host_.nowS() >= next_round_s_) {
      scanner_.clear();
      next_round_s_ = host_.nowS() + kRoundS;
      const bool may_move = running_ && !stop_owed_ && host_.isLinkClear();
      const Wheels speeds = speedsFor(may_move ? host_.allowedVelocity() : Velocity());
      stopping_ = !may_move;
      ask({'D', {speeds.left, speeds.right}});
    }
  }

  // It goes out of turn, and is repeated in the next round, whose answer confirms it.
  void stop() override {
    stop_owed_ = true;
    stopping_ = false;
    host_.send(encode({'D', {0, 0}}));
    next_round_s_ = std::max(next_round_s_, host_.nowS() + kRoundS);
  }

  [[nodiscard]] bool isStopConfirmed() const override { return !stop_owed_; }
  [[nodiscard]] std::string lastWords() const override { return "\nD,0,0\n"; }

 private:
  // With no sequence numbers, only a pause brings questions and answers back in step.
  void settle() {
    stop();
    awaited_ = 0;
    next_round_s_ = host_.nowS() + kSettleS;
  }

  // A Khepera turns in steps of 18 degrees a second. What rounding leaves is carried on, so that it can steer finely.
  Wheels speedsFor(Velocity velocity) {
    if (velocity.isZero()) turn_owed_rad_per_s_ = 0;
    velocity.turn_rad_per_s += turn_owed_rad_per_s_;
    const Wheels speeds = gearing_.speedsFor(velocity);
    const double step_rad_per_s = gearing_.velocityOf({-1, 1}).turn_rad_per_s;
    turn_owed_rad_per_s_ = std::remainder(velocity.turn_rad_per_s, step_rad_per_s);
    return speeds;
  }

  void ask(const Line& line) {
    awaited_ = static_cast<char>(line.letter - 'A' + 'a');
    asked_s_ = host_.nowS();
    host_.send(encode(line));
  }

  [[nodiscard]] size_t awaitedNumbers() const {
    if (awaited_ == 'n') return gearing_.sensors;
    if (awaited_ == 'm') return 1;
    return awaited_ == 'd' ? 0 : 2;
  }

  void takeReply(const std::string& text) {
    const auto line = decodeLine(text);
    if (awaited_ != 'd' && line == Line{'d', {}}) return;
    if (!line || line->letter != awaited_ || line->numbers.size() != awaitedNumbers()) return takeOddReply(text);
    awaited_ = 0;
    if (line->letter == 'd') {
      if (stopping_) stop_owed_ = false;
      ask({running_ ? 'H' : 'B', {}});
    } else if (line->letter == 'b') {
      versions_ = text.substr(2);
      ask({'N', {}});
    } else if (line->letter == 'h') {
      takeCounters({line->numbers[0], line->numbers[1]});
      ask({'N', {}});
    } else if (line->letter == 'm') {
      telemetry_.battery_v = line->numbers[0] * kBatteryStepV;
    } else if (running_) {
      takeProximities(line->numbers);
    } else {
      identify();
    }
  }

  void takeOddReply(const std::string& text) {
    host_.countBadPackets(1);
    if (awaited_ == 'm') reads_battery_ = false;
    if (!running_ && ++odd_answers_ >= kMostOddAnswers) {
      throw Error(
          "this is not a {} as Cairn knows it: to {} it answers {}. A Khepera I or II has 8 infrared sensors and "
          "a first Koala 16; later models speak other dialects",
          settings_.traits().title, static_cast<char>(awaited_ - 'a' + 'A'), excerpt(text));
    }
    settle();
  }

  void identify() {
    running_ = true;
    reads_battery_ = settings_.robot == RobotKind::kKoala;
    host_.identified({.model = fmt::format("{}, versions {}", settings_.traits().title, versions_),
                      .on_lost_link = "This robot has no watchdog: a lost link cannot stop it.",
                      .body = settings_.traits().body});
    host_.described(rig_, true);
  }

  void takeCounters(const Wheels& counters) {
    const double span_s = host_.nowS() - counters_s_;
    if (std::exchange(is_fresh_, false) && counters.left == 0 && counters.right == 0) {
      telemetry_ = {};
    } else if (counters_ && span_s > 0) {
      const Wheels pulses{pulsesBetween(counters_->left, counters.left),
                          pulsesBetween(counters_->right, counters.right)};
      if (std::max(std::abs(pulses.left), std::abs(pulses.right)) < kFastestPulsesPerS * (span_s + kReplyS)) {
        telemetry_.odometry = gearing_.movedBy(telemetry_.odometry, pulses);
        telemetry_.velocity = gearing_.velocityOf({pulses.left / span_s / 100, pulses.right / span_s / 100});
      }
    }
    counters_ = counters;
    counters_s_ = host_.nowS();
    host_.report(telemetry_);
  }

  void takeProximities(const std::vector<double>& proximities) {
    Readings readings{{}, std::vector(proximities.size(), host_.nowS())};
    for (const double proximity : proximities) readings.ranges_m.push_back(rangeOfProximity(proximity, rig_.reach_m));
    host_.report(readings, telemetry_.odometry);
    if (reads_battery_ && host_.nowS() - battery_s_ > kBetweenBatteryReadsS) {
      battery_s_ = host_.nowS();
      ask({'M', {0}});
    }
  }

  RobotSettings settings_;
  Gearing gearing_;
  DriverHost& host_;
  Rig rig_;
  LineScanner scanner_;
  bool is_fresh_ = true;
  bool running_ = false;
  /// The letter of the reply that is due; zero between rounds.
  char awaited_ = 0;
  double asked_s_ = kNever;
  double next_round_s_ = kNever;
  bool stop_owed_ = true;
  /// This round began with a stop.
  bool stopping_ = false;
  double turn_owed_rad_per_s_ = 0;
  int odd_answers_ = 0;
  std::string versions_;
  std::optional<Wheels> counters_;
  double counters_s_ = kNever;
  Telemetry telemetry_;
  bool reads_battery_ = false;
  double battery_s_ = kNever;
};

}  // namespace

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host) {
  return std::make_unique<KTeamDriver>(settings, host);
}

}  // namespace cairn::devices::kteam
