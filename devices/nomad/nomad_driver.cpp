#include "devices/nomad/nomad.h"

#include "devices/nomad/nomad_codec.h"

namespace cairn::devices::nomad {
namespace {

constexpr double kPollS = 0.08;
constexpr double kReplyS = 0.3;
constexpr double kSetUpReplyS = 1;
constexpr int kWatchdogS = 1;
// 40 ms: the time that an echo needs from the end of the reach.
constexpr int kFiringSteps = 10;
constexpr double kRoundS = kSonarCount * kFiringSteps * 0.004;
// What the position does when it overflows is not known, so a leap counts as no travel.
constexpr double kLongestStepM = 3;
constexpr size_t kScoutStateBytes = 42;

class NomadDriver final : public Driver {
 public:
  NomadDriver(RobotSettings settings, DriverHost& host) : settings_(std::move(settings)), host_(host) {}

  void start() override {
    greeting_.clear();
    step_ = Step::kZeroing;
    is_fresh_ = true;
    stop_owed_ = true;
    forgetRequests();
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
    if (unanswered_ > 0 && waited_s > (step_ == Step::kRunning ? kReplyS : kSetUpReplyS)) {
      // Only stops go into a link that may have stalled.
      stop_owed_ = true;
      host_.countBadPackets(1);
      forgetRequests();
      if (step_ != Step::kRunning) step_ = Step::kZeroing;
    }
    if (unanswered_ == 0 && waited_s >= kPollS) ask();
  }

  void stop() override {
    stop_owed_ = true;
    request(speedsRequest({}));
    request(frameOf(Type::kStop));
    stopping_ = true;
  }

  [[nodiscard]] bool isStopConfirmed() const override { return !stop_owed_; }
  [[nodiscard]] std::string lastWords() const override { return speedsRequest({}) + frameOf(Type::kStop); }

 private:
  enum class Step { kZeroing, kMask, kWatchdog, kSonars, kRunning };

  void request(const std::string& frame) {
    if (unanswered_++ == 0) asked_s_ = host_.nowS();
    host_.send(frame);
  }

  void forgetRequests() {
    unanswered_ = 0;
    scanner_.clear();
  }

  void ask() {
    stopping_ = false;
    if (step_ == Step::kMask) return request(maskRequest(false));
    if (step_ == Step::kWatchdog) return request(frameOf(Type::kWatchdog, byteOf(kWatchdogS)));
    if (step_ == Step::kSonars) return request(sonarOrderRequest(kFiringSteps));
    stopping_ = stop_owed_ || !host_.isLinkClear();
    request(speedsRequest(stopping_ ? Velocity() : host_.allowedVelocity()));
  }

  void takeReply(const std::string& frame) {
    if (unanswered_ == 0) return;
    --unanswered_;
    const bool refused = typeOf(frame) == Type::kRefusal;
    const auto state = refused ? std::nullopt : decodeState(dataOf(frame));
    if (step_ == Step::kRunning) {
      if (!state) {
        stopping_ = false;
        return host_.countBadPackets(1);
      }
      if (stopping_ && unanswered_ == 0) stop_owed_ = false;
      return take(*state);
    }
    if (unanswered_ > 0) return;
    // A stop came between a step and its reply, or else this answers the step.
    if (step_ == Step::kZeroing || !stopping_) passStep(frame, state.has_value());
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
  int unanswered_ = 0;
  double asked_s_ = kNever;
  bool stop_owed_ = true;
  /// The last request was a stop.
  bool stopping_ = false;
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
