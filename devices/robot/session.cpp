#include "devices/robot/session.h"

#include <utility>

#include "core/common/table.h"

namespace cairn::devices {
namespace {

constexpr double kOpeningS = 5;
constexpr double kGreetingS = 6;
constexpr double kLinkSilenceS = 3;
constexpr double kBetweenAttemptsS = 0.5;
constexpr double kBetweenStopsS = 0.25;
constexpr double kAwaitStopS = 3;
// A robot that has had stops for this long and still moves is driven by another program, which they would only fight.
constexpr double kInsistS = 5;
// Of the default limits. Odometry that comes from a filter is never quite at rest.
constexpr double kStandingShare = 0.05;
// Just after a start, one report may still show a robot at rest.
constexpr int kStandingReports = 2;
// Lets the last bytes leave a UART at 9600 baud.
constexpr double kDrainS = 0.08;
constexpr double kAtOriginM = 0.005;
constexpr size_t kMostNotices = 100;

// To a millionth, so that a recording reads back as exactly what the live pipeline saw.
Pose asRecorded(const Pose& pose) {
  return {{rounded(pose.position.x_m, 6), rounded(pose.position.y_m, 6)},
          radians(rounded(degrees(pose.heading_rad), 6))};
}

// A new run in its place would throw away the readings so far.
[[noreturn]] void refuseToGoOn(std::string_view change) {
  throw Error("the robot has come back {}, so this run cannot go on; save it, and connect again", change);
}

}  // namespace

Session::Session(const RobotSettings& settings, std::unique_ptr<Link> link, Clock clock, TrafficLog& traffic,
                 std::unique_ptr<Link> lidar_link)
    : settings_(settings),
      link_(std::move(link)),
      clock_(std::move(clock)),
      traffic_(traffic),
      driver_(makeDriver(settings, *this, std::move(lidar_link))),
      guard_(settings.traits().limit) {
  state_.started_s = rate_since_s_ = clock_();
}

Session::~Session() { closeLink(); }

void Session::enter(Stage stage) {
  stage_ = stage;
  stage_since_s_ = nowS();
}

bool Session::isTalking() const {
  return stage_ == Stage::kGreeting || stage_ == Stage::kRunning || stage_ == Stage::kStopping;
}

void Session::tick() {
  if (const auto cause = std::exchange(link_failure_, std::nullopt)) lose(*cause, true);
  enforce();
  if (isTalking()) callDriver([&] { driver_->tick(); });
  advanceStage();
  if (const double span_s = nowS() - rate_since_s_; span_s >= 1) {
    state_.health.rate_hz = std::exchange(messages_, 0) / span_s;
    rate_since_s_ = nowS();
  }
}

void Session::advanceStage() {
  const double spent_s = nowS() - stage_since_s_;
  if (stage_ == Stage::kWaiting && spent_s > kBetweenAttemptsS) {
    enter(Stage::kOpening);
    link_->open(*this);
  } else if (stage_ == Stage::kOpening && spent_s > kOpeningS) {
    lose("nothing answers at this address", true);
  } else if (stage_ == Stage::kGreeting && spent_s > kGreetingS) {
    const bool is_late = link_heard_s_ > stage_since_s_ && link_->nature().network;
    lose(is_late ? fmt::format("the answers are too slow, or are not a {}'s", settings_.traits().title)
                 : fmt::format("no {} answers; check the power, the cable and the baud rate", settings_.traits().title),
         false);
  } else if (stage_ == Stage::kRunning && nowS() - link_heard_s_ > kLinkSilenceS) {
    lose("the robot has fallen silent", false);
  } else if (stage_ == Stage::kStopping && (!state_.may_be_moving || spent_s > kAwaitStopS)) {
    driver_->leave();
    enter(Stage::kDraining);
  } else if (stage_ == Stage::kDraining && spent_s > kDrainS) {
    finish();
  }
}

void Session::callDriver(const std::function<void()>& call) {
  const auto called = guarded(call);
  if (called || stage_ == Stage::kStopping) return;
  state_.failure = called.error().what();
  notify(state_.failure);
  leave();
}

void Session::enforce() {
  // Data that still trickles in through a choked link is old, and no command would get through in time.
  if (!moving_ || link_->isClear()) link_clear_s_ = nowS();
  if (nowS() - link_clear_s_ > Guard::kSilenceS) guard_.trip("the link is backed up");
  state_.verdict = guard_.decide(nowS());
  if (const auto cause = guard_.takeTrip()) {
    state_.disarmed_because = *cause;
    notify("disarmed, as " + *cause);
    sendStop();
  } else if (moving_ && state_.verdict.velocity.isZero()) {
    sendStop();
  }
  // A handshake sends its own stops.
  if (moving_ || !state_.may_be_moving || !isTalking() || stage_ == Stage::kGreeting) return;
  const double obeyed_for_s = first_stop_s_ ? guard_.confirmedS() - *first_stop_s_ : 0;
  if (state_.telemetry ? standing_reports_ >= kStandingReports : obeyed_for_s > kBetweenStopsS) {
    state_.may_be_moving = false;
  } else if (nowS() - stop_sent_s_ > kBetweenStopsS && obeyed_for_s < kInsistS) {
    sendStop();
  }
}

void Session::watchStop(const Telemetry& telemetry) {
  const Velocity& limit = settings_.traits().limit;
  state_.stands = std::abs(telemetry.velocity.forward_m_per_s) <= kStandingShare * limit.forward_m_per_s &&
                  std::abs(telemetry.velocity.turn_rad_per_s) <= kStandingShare * limit.turn_rad_per_s;
  const bool is_after_stop = first_stop_s_ && std::min(guard_.confirmedS(), nowS() - telemetry.age_s) > *first_stop_s_;
  standing_reports_ = state_.stands && is_after_stop ? std::min(standing_reports_ + 1, kStandingReports) : 0;
}

void Session::sendStop() {
  moving_ = false;
  if (!first_stop_s_) first_stop_s_ = nowS();
  stop_sent_s_ = nowS();
  driver_->stop();
}

Velocity Session::allowedVelocity() {
  const Velocity velocity = guard_.decide(nowS()).velocity;
  if (!velocity.isZero()) {
    moving_ = state_.may_be_moving = true;
    first_stop_s_.reset();
    standing_reports_ = 0;
  }
  return velocity;
}

void Session::leaveLastWords() {
  const int descriptor = link_->nature().descriptor;
  if (!last_words_ && descriptor >= 0) last_words_.emplace(descriptor, link_->onTheWire(driver_->lastWords()));
}

Result<void> Session::arm() {
  return guarded([&] {
    if (stage_ != Stage::kRunning) throw Error("the robot is not connected");
    if (const std::string& cause = state_.identity.watch_only_because; !cause.empty())
      throw Error("the robot cannot be armed: {}", cause);
    if (isEnding()) throw Error("the robot cannot be armed while the program ends");
    enforce();
    leaveLastWords();
    orThrow(guard_.arm(nowS()));
    state_.disarmed_because.clear();
    driver_->prepareToMove();
  });
}

void Session::disarm(const std::string& cause) {
  if (guard_.isArmed()) state_.disarmed_because = cause;
  guard_.disarm();
  if (moving_ || isTalking()) sendStop();
}

void Session::submit(const Command& command) {
  guard_.submit(command, nowS());
  enforce();
}

void Session::setSpeedLimit(double speed_m_per_s) {
  guard_.setSpeedLimit(speed_m_per_s > 0 ? std::min(speed_m_per_s, settings_.traits().top_speed_m_per_s) : 0);
}

void Session::setSensorOrder(SensorOrder order) {
  if (order.size() != state_.log.rig().sensors.size()) return;
  state_.sensor_order = std::move(order);
  guard_.setSensorsChecked(true);
  startNewRun();
}

void Session::startNewRun() { state_.log = RangeLog(state_.log.rig()); }

void Session::resubscribe() {
  if (stage_ == Stage::kRunning) driver_->resubscribe();
}

void Session::leave() {
  if (stage_ >= Stage::kStopping) return;
  disarm(state_.failure);
  if (isTalking()) {
    enter(Stage::kStopping);
  } else {
    finish();
  }
}

void Session::lose(const std::string& cause, bool link_failed) {
  if (stage_ >= Stage::kStopping) return finish();
  disarm("the link was lost");
  const Link::Nature nature = link_->nature();
  const bool again = state_.phase != Phase::kConnecting && (nature.reopenable || !link_failed);
  if (state_.phase == Phase::kConnected) {
    const bool runs_on = state_.may_be_moving && !state_.identity.has_watchdog;
    notify(fmt::format("the link is lost: {}{}", cause, runs_on ? ". THE ROBOT MAY STILL BE MOVING" : ""));
  } else if (!again) {
    notify(cause);
  }
  state_.failure = cause;
  if (!again) return finish();
  state_.phase = Phase::kReconnecting;
  if (link_failed || nature.network) {
    closeLink();
    enter(Stage::kWaiting);
  } else {
    onOpened();
  }
}

void Session::closeLink() {
  last_words_.reset();
  link_->close();
  link_failure_.reset();
}

void Session::finish() {
  if (stage_ == Stage::kClosed) return;
  closeLink();
  if (state_.may_be_moving && stage_ >= Stage::kStopping) notify("the robot did not confirm the last stop");
  state_.phase = Phase::kClosed;
  enter(Stage::kClosed);
}

void Session::send(std::string_view bytes) {
  traffic_.add(nowS() - state_.started_s, TrafficLog::Direction::kSent, bytes);
  link_->send(bytes);
}

void Session::onOpened() {
  enter(Stage::kGreeting);
  has_just_opened_ = true;
  guard_ = Guard(guard_.limit());
  first_stop_s_.reset();
  callDriver([&] { driver_->start(); });
}

void Session::onReceived(std::string_view bytes) {
  link_heard_s_ = nowS();
  if (bytes.empty() || !isTalking()) return;
  traffic_.add(nowS() - state_.started_s, TrafficLog::Direction::kReceived, bytes);
  callDriver([&] { driver_->receive(bytes); });
  enforce();
}

void Session::onAnswered(double sent_s) {
  link_heard_s_ = nowS();
  if (isTalking()) driver_->linkAnswered(sent_s);
}

void Session::onFailed(const std::string& cause) {
  if (!link_failure_) link_failure_ = cause;
}

void Session::identified(const Identity& identity) {
  if (stage_ != Stage::kGreeting) return;
  state_.identity = identity;
  state_.identity.simulated |= link_->nature().simulated;
  if (state_.phase == Phase::kReconnecting) notify("connected again, and disarmed");
  state_.phase = Phase::kConnected;
  state_.failure.clear();
  link_heard_s_ = nowS();
  enter(Stage::kRunning);
}

void Session::described(const Rig& rig, bool mounting_known) {
  Rig labelled = rig;
  labelled.simulated = state_.identity.simulated;
  if (labelled != state_.log.rig()) {
    if (!state_.log.empty()) refuseToGoOn("with other sensors");
    state_.log = RangeLog(labelled);
  }
  const Identity& identity = state_.identity;
  // An emulator's order is the assumed one.
  if (identity.sensor_order_assumed && !identity.simulated) {
    if (state_.log.empty()) state_.sensor_order = keptSensorOrder(settings_.traits().name, rig.sensors.size());
    guard_.setSensorsChecked(!state_.sensor_order.empty());
    if (state_.sensor_order.empty())
      notify(fmt::format("it can only be steered by hand: {}", describe(Hold::kUnchecked)));
  }
  if (mounting_known) guard_.setWatch({labelled, identity.body, identity.sensor_delay_s, identity.roll_s});
}

// What the robot drove while the link was lost counts. If it was restarted instead, the run goes on from where it was.
Pose Session::continued(const Pose& odometry) {
  if (std::exchange(has_just_opened_, false) && state_.telemetry) {
    const Pose& last = state_.telemetry->odometry;
    const double reach_m = settings_.traits().top_speed_m_per_s * (nowS() - state_.health.heard_s);
    const bool has_leapt = length(odometry_origin_.toOuter(odometry.position) - last.position) > reach_m;
    const bool is_at_zero = length(odometry.position) < kAtOriginM && std::abs(odometry.heading_rad) < radians(1);
    if (has_leapt || is_at_zero) odometry_origin_ = last.toOuter(odometry.toInner(Pose()));
  }
  return odometry_origin_.toOuter(odometry);
}

void Session::countMessage() {
  ++messages_;
  state_.health.heard_s = nowS();
}

void Session::report(const Telemetry& telemetry) {
  if (state_.phase != Phase::kConnected) return;
  Telemetry placed = telemetry;
  placed.odometry = continued(telemetry.odometry);
  state_.telemetry = placed;
  guard_.hear(placed, nowS());
  watchStop(placed);
  countMessage();
}

void Session::report(const Readings& sent, const std::optional<Pose>& odometry) {
  RangeLog& log = state_.log;
  if (state_.phase != Phase::kConnected || !state_.failure.empty()) return;
  if (sent.ranges_m.size() != log.rig().sensors.size()) return;
  Readings readings = sent;
  for (size_t sensor = 0; sensor < state_.sensor_order.size(); ++sensor) {
    readings.ranges_m[sensor] = sent.ranges_m[state_.sensor_order[sensor]];
    readings.times_s[sensor] = sent.times_s[state_.sensor_order[sensor]];
  }
  const Pose pose = odometry ? asRecorded(continued(*odometry)) : Pose();
  if (!log.empty() && log.hasPoses() != odometry.has_value())
    refuseToGoOn(odometry ? "with odometry, which it lacked" : "without odometry");
  // Records that a driver held back keep the time at which they came.
  const double came_s = std::ranges::max(readings.times_s);
  const bool is_later = came_s > kNever && (log.empty() || came_s - state_.started_s > log.timesS().back() + 1e-6);
  const double time_s = rounded((is_later ? came_s : nowS()) - state_.started_s, 6);
  if (odometry) {
    log.append(readings.ranges_m, pose, time_s);
  } else {
    log.append(readings.ranges_m, readings.distance_m, time_s);
  }
  state_.readings = readings;
  // Without a pose of their own, echoes cannot be placed beside odometry that began later.
  guard_.hear(odometry ? readings : Readings(), pose, nowS());
  if (!state_.telemetry) countMessage();
}

void Session::reportEchoes(const Rig& rig, const Readings& readings, const Pose& odometry) {
  if (state_.phase == Phase::kConnected) guard_.hearEchoes(rig, readings, continued(odometry));
}

void Session::notify(const std::string& text) {
  if (notices_.size() < kMostNotices) notices_.push_back(text);
}

const RobotState& Session::state() {
  state_.armed = guard_.isArmed();
  state_.limit = guard_.limit();
  state_.health.lag_s = nowS() - guard_.confirmedS();
  state_.topics = driver_->topics();
  return state_;
}

std::vector<std::string> Session::takeNotices() { return std::exchange(notices_, {}); }

}  // namespace cairn::devices
