#include "devices/rosbridge/rosbridge.h"

#include "core/formats/ros/run_assembler.h"
#include "devices/rosbridge/rosbridge_codec.h"
#include "devices/rosbridge/topic_choice.h"

namespace cairn::devices::rosbridge {
namespace {

constexpr double kAwaitTopicsS = 3;
constexpr double kRollingPerS = 0.02;
constexpr double kBetweenCommandsS = 0.05;
// A robot may miss a message, above all one that closely follows the advertisement.
constexpr int kStopRepeats = 2;
// While the odometry says that it still rolls.
constexpr int kMostStopRepeats = 30;

class RosbridgeDriver final : public Driver {
 public:
  RosbridgeDriver(RobotSettings settings, DriverHost& host) : settings_(std::move(settings)), host_(host) {}

  void start() override {
    assembler_.reset();
    advertised_ = described_ = false;
    poses_heard_ = 0;
    started_s_ = host_.nowS();
    if (stop_owed_) stop();
    host_.send(topicsRequest());
  }

  void receive(std::string_view bytes) override {
    const QJsonObject object = parse(bytes);
    if (object["op"] == "publish") {
      if (assembler_) take(object["topic"].toString().toStdString(), object["msg"].toObject());
    } else if (object["op"] == "service_response") {
      if (!assembler_) subscribe(decodeTopics(object));
    } else if (!object.contains("op")) {
      host_.countBadPackets(1);
    }
  }

  void tick() override {
    if (!assembler_ && host_.nowS() - started_s_ > kAwaitTopicsS) subscribe(std::nullopt);
    if (!advertised_ || !host_.isLinkClear()) return;
    if (stopping_ && repeats_ >= (stop_owed_ && rolls_ ? kMostStopRepeats : kStopRepeats))
      stop_owed_ = stopping_ = false;
    if (host_.nowS() - published_s_ < kBetweenCommandsS) return;
    if (const Velocity velocity = host_.allowedVelocity(); !velocity.isZero()) {
      stop_owed_ = true;
      stopping_ = false;
      publish(velocity);
    } else if (stopping_) {
      ++repeats_;
      publish({});
    }
  }

  void prepareToMove() override {
    was_armed_ = true;
    advertise();
  }

  // Another program may be driving a robot that was never armed, and a stop would fight it.
  void stop() override {
    if (!was_armed_) return;
    stopping_ = true;
    repeats_ = 0;
    advertise();
    publish({});
  }

  void linkAnswered(double sent_s) override { host_.confirm(sent_s); }
  [[nodiscard]] std::string lastWords() const override { return driveMessage(drive_topic_, {}); }
  [[nodiscard]] std::vector<TopicState> topics() const override { return topics_; }

  // Under ROS 2, a subscription that is older than its publisher can stay silent.
  void resubscribe() override {
    for (const TopicState& state : topics_) {
      if (!state.used) continue;
      host_.send(withdrawal("unsubscribe", state.topic));
      host_.send(subscription(state.topic));
    }
  }

 private:
  void advertise() {
    if (!std::exchange(advertised_, true)) host_.send(advertisement(drive_topic_));
  }

  void publish(const Velocity& velocity) {
    published_s_ = host_.nowS();
    host_.send(driveMessage(drive_topic_, velocity));
  }

  TopicState* find(std::string_view name) {
    const auto found = std::ranges::find_if(
        topics_, [&](const TopicState& state) { return ros::isSameTopic(state.topic.name, name); });
    return found != topics_.end() ? &*found : nullptr;
  }

  void subscribe(const std::optional<std::vector<ros::Topic>>& listed) {
    const std::vector<ros::Topic> offered = offeredTopics(listed, settings_);
    topics_.clear();
    for (const ros::Topic& topic : offered) topics_.push_back({topic});
    const ros::RunTopics run = chooseRunTopics(offered, settings_);
    if (!was_armed_) drive_topic_ = chooseDriveTopic(offered, settings_);
    const bool has_ring = !run.ranges.empty() && run.ranges.front().kind() != ros::Kind::kLaserScan;
    const std::string layout = settings_.layout.empty() && has_ring ? settings_.traits().layout : settings_.layout;
    assembler_.emplace(run, layout.empty() ? std::nullopt : std::optional(orThrow(loadLayout(layout))),
                       [this](const Rig& rig, const ros::Record& record) { takeRecord(rig, record); });
    for (const ros::Topic& topic : run.all()) {
      find(topic.name)->used = true;
      host_.send(subscription(topic));
    }
    if (!listed) host_.notify("the robot does not list its topics (rosapi is missing), so the usual names are tried");
    if (run.ranges.empty()) host_.notify("the robot has no range topic");
    host_.identified({.model = fmt::format("ROS, driven by {} on {}", drive_topic_.type, drive_topic_.name),
                      .on_lost_link = "rosbridge has no watchdog: a lost link cannot stop this robot, unless its own "
                                      "driver times out.",
                      .simulated = find(kSimulatorName) != nullptr,
                      .body = settings_.radius_m > 0 ? Body::round(settings_.radius_m) : settings_.traits().body,
                      .sensor_delay_s = 0.2});
  }

  void take(const std::string& name, const QJsonObject& json) {
    TopicState* state = find(name);
    if (state == nullptr || !state->used) return;
    auto message = decodeMessage(state->topic.kind(), json);
    if (!message) return host_.countBadPackets(1);
    state->heard_s = host_.nowS();
    Velocity velocity;
    if (const auto* odometry = std::get_if<ros::Odometry>(&*message))
      velocity = {odometry->speed_m_per_s, odometry->turn_rad_per_s};
    assembler_->take(name, std::move(*message), host_.nowS());
    if (std::exchange(poses_heard_, assembler_->poseCount()) != assembler_->poseCount()) {
      rolls_ = std::abs(velocity.forward_m_per_s) + std::abs(velocity.turn_rad_per_s) > kRollingPerS;
      host_.report(Telemetry{.odometry = assembler_->latestPose().value_or(Pose()), .velocity = velocity});
    }
  }

  void takeRecord(const Rig& rig, const ros::Record& record) {
    if (!std::exchange(described_, true)) {
      host_.described(rig, assembler_->isMountingKnown());
      for (const std::string& note : assembler_->notes()) host_.notify(note);
      if (!record.pose) host_.notify("the robot sends no odometry, so its readings have no place");
    }
    host_.report({record.ranges_m, record.arrivals_s}, record.pose);
  }

  RobotSettings settings_;
  DriverHost& host_;
  double started_s_ = 0;
  std::vector<TopicState> topics_;
  std::optional<ros::RunAssembler> assembler_;
  bool described_ = false;
  size_t poses_heard_ = 0;

  ros::Topic drive_topic_;
  bool was_armed_ = false;
  bool advertised_ = false;
  double published_s_ = kNever;
  /// Motion was published, and no stop is known to have arrived since.
  bool stop_owed_ = false;
  bool stopping_ = false;
  int repeats_ = 0;
  bool rolls_ = false;
};

}  // namespace

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host) {
  return std::make_unique<RosbridgeDriver>(settings, host);
}

}  // namespace cairn::devices::rosbridge
