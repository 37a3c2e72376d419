#include "devices/nomad/nomad.h"

#include "devices/link/unanswered.h"
#include "devices/nomad/nomad_codec.h"

namespace cairn::devices::nomad {
namespace {

constexpr double kPollS = 0.08;
constexpr double kReplyS = 0.3;
// For the set-up, and over a network, which is slow more often than it loses anything.
constexpr double kSlowReplyS = 1;
constexpr int kWatchdogS = 1;
// 40 ms: the time that an echo needs from the end of the reach.
constexpr int kFiringSteps = 10;
constexpr double kRoundS = kSonarCount * kFiringSteps * 0.004;
// What the position does when it overflows is not known, so a leap counts as no travel.
constexpr double kLongestStepM = 3;
constexpr size_t kScoutStateBytes = 42;
// All that tells one reply from another: most requests draw a state, but that for the speeds a few bytes.
constexpr int kLongReply = 0;
constexpr int kShortReply = 1;

class NomadDriver final : public Driver {
 public:
  NomadDriver(RobotSettings settings, DriverHost& host) : settings_(std::move(settings)), host_(host) {}

  void start() override {
    greeting_.clear();
    step_ = Step::kZeroing;
    is_fresh_ = true;
    scanner_.clear();
    if (host_.linkNature().network) unanswered_.clear();
    ask();
  }

  void receive(std::string_view bytes) override {
    if (host_.linkNature().network) {
      const std::string_view part = bytes.substr(0, kGreetingBytes - greeting_.size());
      greeting_ += part;
      bytes.remove_prefix(part.size());
    }
    scanner_.add(bytes);
    while (const auto frame = scanner_.next()) takeReply(*frame);
    host_.countBadPackets(scanner_.takeFaults());
  }

  void tick() override {
    const double waited_s = host_.nowS() - asked_s_;
    if (unanswered_.empty()) {
      if (waited_s >= kPollS) ask();
    } else if (waited_s > (step_ == Step::kRunning && !host_.linkNature().network ? kReplyS : kSlowReplyS)) {
      // The reply is late or lost. Only stops go into such a link, and a request whose reply shows which it was.
      host_.countBadPackets(1);
      scanner_.clear();
      if (step_ != Step::kRunning) step_ = Step::kZeroing;
      asked_s_ = host_.nowS();
      stop();
      if (!unanswered_.has(kShortReply)) request(frameOf(Type::kReadSpeeds), kShortReply);
    }
  }

  void stop() override {
    request(speedsRequest({}));
    request(frameOf(Type::kStop));
    awaits_step_ = false;
  }

  [[nodiscard]] std::string lastWords() const override { return speedsRequest({}) + frameOf(Type::kStop); }

 private:
  enum class Step { kZeroing, kMask, kWatchdog, kSonars, kRunning };

  void request(const std::string& frame, int reply = kLongReply) {
    if (unanswered_.empty()) asked_s_ = host_.nowS();
    unanswered_.add(reply, host_.nowS());
    host_.send(frame);
  }

  void ask() {
    awaits_step_ = step_ != Step::kRunning;
    if (step_ == Step::kMask) return request(maskRequest(false));
    if (step_ == Step::kWatchdog) return request(frameOf(Type::kWatchdog, byteOf(kWatchdogS)));
    if (step_ == Step::kSonars) return request(sonarOrderRequest(kFiringSteps));
    request(speedsRequest(step_ == Step::kRunning && host_.isLinkClear() ? host_.allowedVelocity() : Velocity()));
  }

  void takeReply(const std::string& frame) {
    const bool is_short = dataOf(frame).size() < kSonarCount && unanswered_.has(kShortReply);
    const auto sent_s = unanswered_.answer(is_short ? kShortReply : kLongReply);
    if (!sent_s) return;
    host_.confirm(*sent_s);
    if (is_short) return;
    const auto state = typeOf(frame) == Type::kRefusal ? std::nullopt : decodeState(dataOf(frame));
    if (step_ != Step::kRunning) {
      if (awaits_step_ && unanswered_.empty()) passStep(frame, state.has_value());
    } else if (state) {
      take(*state);
    } else {
      host_.countBadPackets(1);
    }
  }

  void passStep(const std::string& frame, bool is_state) {
    if (step_ == Step::kMask && !is_state) {
      const bool scout = dataOf(frame).size() == kScoutStateBytes;
      throw Error("this is not a Nomad 200{}",
                  scout ? " but a Scout, whose speeds mean something else" : " as Cairn knows it");
    }
    if (step_ == Step::kWatchdog) has_watchdog_ = is_state;
    if (step_ == Step::kSonars && !is_state) throw Error("the Nomad refuses to fire its sonars");
    step_ = static_cast<Step>(static_cast<int>(step_) + 1);
    if (step_ != Step::kRunning) return;
    const Rig rig = settings_.rig(kSonarCount);
    host_.identified({.model = "Nomad 200",
                      .on_lost_link = has_watchdog_
                                          ? "If the link is lost, the robot's own watchdog stops it within 1 s."
                                          : "This robot refused to set its watchdog: a lost link cannot stop it.",
                      .has_watchdog = has_watchdog_,
                      .roll_s = kWatchdogS,
                      .simulated = greeting_.ends_with(kSimulatorSign),
                      .body = settings_.traits().body,
                      .sensor_delay_s = kRoundS});
    host_.described(rig, true);
  }

  void take(const State& state) {
    if (std::exchange(is_fresh_, false) && state.x == 0 && state.y == 0) {
      position_ = {};
    } else if (last_) {
      const Point step = kLengthStepM * Point{1.0 * (state.x - last_->x), 1.0 * (state.y - last_->y)};
      if (length(step) < kLongestStepM) position_ = position_ + step;
    }
    last_ = state;
    const Pose pose{position_, wrapped(state.steering * kAngleStepRad)};
    const double turret_rad = wrapped((state.turret - state.steering) * kAngleStepRad);
    host_.report({.odometry = pose,
                  .velocity = velocityOf(state.drive_speed, state.steering_speed, state.turret_speed),
                  .contact = {.some_bumper = state.bumpers != 0},
                  .battery_v = state.motorVolts(),
                  .turret_rad = turret_rad});

    // The ring turns with the turret. Each bearing of the rig takes the sonar that now points nearest to it.
    const auto shift = static_cast<size_t>(std::lround((turret_rad + 2 * kPi) / (2 * kPi) * kSonarCount));
    Readings readings{std::vector(kSonarCount, kNoReading), std::vector(kSonarCount, host_.nowS())};
    for (size_t sonar = 0; sonar < kSonarCount; ++sonar) {
      const int inches = state.sonars_inches[sonar];
      if (inches == 0) continue;
      readings.ranges_m[(sonar + shift) % kSonarCount] =
          inches == kNoEchoInches ? kNothingInReach : static_cast<float>(inches * kInchM);
    }
    host_.report(readings, pose);
  }

  RobotSettings settings_;
  DriverHost& host_;
  FrameScanner scanner_{probeFrame};
  std::string greeting_;
  Step step_ = Step::kZeroing;
  Unanswered unanswered_;
  double asked_s_ = kNever;
  /// The last request was a step of the set-up.
  bool awaits_step_ = false;
  bool has_watchdog_ = false;
  std::optional<State> last_;
  bool is_fresh_ = true;
  Point position_;
};

}  // namespace

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host) {
  return std::make_unique<NomadDriver>(settings, host);
}

}  // namespace cairn::devices::nomad
