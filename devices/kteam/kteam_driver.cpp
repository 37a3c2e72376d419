#include "devices/kteam/kteam.h"

#include "core/common/text.h"
#include "devices/kteam/kteam_codec.h"
#include "devices/link/bytes.h"
#include "devices/link/unanswered.h"

namespace cairn::devices::kteam {
namespace {

constexpr double kRoundS = 0.05;
constexpr double kReplyS = 0.3;
// A network is slow more often than it loses anything.
constexpr double kNetworkReplyS = 1;
// A speed would hold for ever. So the wheels are sent to where they should be after this long, again and again.
constexpr double kLeadS = 0.4;
// Four times what the robot starts with, so that it can reach its speed within so short a move.
constexpr double kAcceleration = 255;
// Targets have 24 bits, so the counters are set back well before.
constexpr double kLargestCount = 1 << 22;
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

  // This first stop also ends any half line in the robot's buffer.
  void start() override {
    rig_ = settings_.rig(gearing_.sensors);
    if (!std::isfinite(rig_.reach_m)) throw Error("a layout of infrared sensors must state their reach_m");
    running_ = takes_moves_ = false;
    is_fresh_ = true;
    odd_answers_ = move_trials_ = 0;
    round_.clear();
    if (host_.linkNature().network) unanswered_.clear();
    stop();
  }

  void receive(std::string_view bytes) override {
    scanner_.add(bytes);
    while (const auto text = scanner_.next()) takeReply(*text);
    proceed();
  }

  void tick() override {
    if (!unanswered_.empty() && host_.nowS() - asked_s_ > (host_.linkNature().network ? kNetworkReplyS : kReplyS)) {
      // The reply is late or lost. Only stops go into such a link, and a request whose reply shows which it was.
      host_.countBadPackets(1);
      if (unanswered_.has('m')) reads_battery_ = false;
      scanner_.clear();
      round_.clear();
      asked_s_ = host_.nowS();
      stop();
      if (!unanswered_.has('e')) ask({'E', {}});
    }
    proceed();
  }

  // It goes out of turn.
  void stop() override {
    std::erase(round_, 'C');
    ask({'D', {0, 0}});
  }

  [[nodiscard]] std::string lastWords() const override { return "\nD,0,0\n"; }

 private:
  void ask(const Line& line) {
    if (unanswered_.empty()) asked_s_ = host_.nowS();
    unanswered_.add(line.letter - 'A' + 'a', host_.nowS());
    host_.send(encode(line));
  }

  // The robot takes one request at a time.
  void proceed() {
    if (!unanswered_.empty()) return;
    if (round_.empty()) {
      if (host_.nowS() - round_s_ >= kRoundS) beginRound();
      return;
    }
    const char letter = round_.front();
    round_.erase(0, 1);
    if (letter == 'C') return move();
    if (letter == 'G') return ask({'G', {0, 0}});
    if (letter == 'M') return ask({'M', {0}});
    if (letter != 'J') return ask({letter, {}});
    if (++move_trials_ > kMostOddAnswers) return identify();
    limitSpeeds({1, 1});
  }

  void beginRound() {
    round_s_ = host_.nowS();
    const bool sets_back = counters_ && std::max(std::abs(counters_->left), std::abs(counters_->right)) > kLargestCount;
    speeds_ = speedsFor(running_ && !sets_back && host_.isLinkClear() ? host_.allowedVelocity() : Velocity());
    if (takes_moves_ && (speeds_.left != 0 || speeds_.right != 0)) {
      round_ = "HCN";
      limitSpeeds(speeds_);
    } else {
      round_ = !running_ ? "BN" : sets_back ? "HGN" : "HN";
      ask({'D', {speeds_.left, speeds_.right}});
    }
    if (running_ && reads_battery_ && host_.nowS() - battery_s_ > kBetweenBatteryReadsS) {
      battery_s_ = host_.nowS();
      round_ += 'M';
    }
  }

  void limitSpeeds(const Wheels& speeds) {
    ask({'J',
         {std::max(1.0, std::abs(speeds.left)), kAcceleration, std::max(1.0, std::abs(speeds.right)), kAcceleration}});
  }

  void move() {
    const double periods = (host_.nowS() - counters_s_ + kLeadS) / kSpeedPeriodS;
    const Wheels from = counters_.value_or(Wheels());
    ask({'C', {from.left + periods * speeds_.left, from.right + periods * speeds_.right}});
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

  [[nodiscard]] size_t numbersIn(char reply) const {
    if (reply == 'n') return gearing_.sensors;
    if (reply == 'm') return 1;
    return reply == 'b' || reply == 'e' || reply == 'h' ? 2 : 0;
  }

  void takeReply(const std::string& text) {
    const auto line = decodeLine(text);
    const bool is_sound = line && line->numbers.size() == numbersIn(line->letter);
    const auto sent_s = is_sound ? unanswered_.answer(line->letter) : std::nullopt;
    if (!sent_s) return takeOddReply(text);
    host_.confirm(*sent_s);
    const std::vector<double>& numbers = line->numbers;
    if (line->letter == 'b') {
      versions_ = text.substr(2);
    } else if (!running_) {
      if (line->letter == 'n') round_ = "J";
      takes_moves_ = line->letter == 'j';
      if (takes_moves_) identify();
    } else if (line->letter == 'g') {
      counters_ = Wheels();
    } else if (line->letter == 'h') {
      takeCounters({numbers[0], numbers[1]});
    } else if (line->letter == 'm') {
      telemetry_.battery_v = numbers[0] * kBatteryStepV;
    } else if (line->letter == 'n') {
      takeProximities(numbers);
    }
  }

  void takeOddReply(const std::string& text) {
    host_.countBadPackets(1);
    const bool tells_model = !running_ && unanswered_.size() == 1 && (unanswered_.has('b') || unanswered_.has('n'));
    if (tells_model && ++odd_answers_ >= kMostOddAnswers) {
      throw Error(
          "this is not a {} as Cairn knows it: to {} it answers {}. A Khepera I or II has 8 infrared sensors and "
          "a first Koala 16; later models speak other dialects",
          settings_.traits().title, unanswered_.has('b') ? 'B' : 'N', excerpt(text));
    }
  }

  void identify() {
    running_ = true;
    reads_battery_ = settings_.robot == RobotKind::kKoala;
    host_.identified(
        {.model = fmt::format("{}, versions {}", settings_.traits().title, versions_),
         .on_lost_link = takes_moves_ ? "If the link is lost, the robot stops at the end of its last move, after 0.4 s."
                                      : "This robot has no watchdog and takes no moves: a lost link cannot stop it.",
         .has_watchdog = takes_moves_,
         .roll_s = kLeadS,
         .sensor_order_assumed = settings_.robot == RobotKind::kKoala &&
                                 (settings_.layout.empty() || settings_.layout == settings_.traits().layout),
         .simulated = versions_ == kSimulatorVersions,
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
      } else {
        // The line may be garbled, and a move from there would be a long one.
        std::erase(round_, 'C');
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
  }

  RobotSettings settings_;
  Gearing gearing_;
  DriverHost& host_;
  Rig rig_;
  LineScanner scanner_;
  bool is_fresh_ = true;
  bool running_ = false;
  bool takes_moves_ = false;
  int move_trials_ = 0;
  Unanswered unanswered_;
  double asked_s_ = kNever;
  /// The letters of the requests that this round has yet to make, and when it began.
  std::string round_;
  double round_s_ = kNever;
  Wheels speeds_;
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
