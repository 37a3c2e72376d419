#include "devices/rosbridge/rosbridge.h"

#include <utility>

#include "core/formats/ros/run_assembler.h"
#include "devices/link/unanswered.h"
#include "devices/rosbridge/stamp_clock.h"
#include "devices/rosbridge/survey.h"

namespace cairn::devices::rosbridge {
namespace {

constexpr double kBetweenCommandsS = 0.05;
constexpr double kBetweenProbesS = 0.25;
constexpr double kBetweenLostProbesS = 1;
// A robot may miss a message, above all one that closely follows the advertisement.
constexpr int kStopRepeats = 2;
constexpr double kBetweenMountingRequestsS = 0.5;
constexpr size_t kMostStaticMessages = 100;
constexpr const char* kClockStream = "the bridge's clock";

bool isStatic(const ros::Topic& topic) { return topic.name.ends_with("tf_static"); }

// Other transforms may be stamped ahead of their time.
double stampOf(const ros::Message& message) {
  return std::visit(
      [](const auto& typed) {
        if constexpr (std::is_same_v<decltype(typed), const ros::Transforms&>) {
          for (const ros::StampedTransform& link : typed.transforms) {
            if (link.header.frame.find("odom") != std::string::npos) return link.header.stamp_s;
          }
          return 0.0;
        } else {
          return typed.header.stamp_s;
        }
      },
      message);
}

class RosbridgeDriver final : public Driver {
 public:
  RosbridgeDriver(RobotSettings settings, DriverHost& host) : settings_(std::move(settings)), host_(host) {}

  void start() override {
    assembler_.reset();
    inbox_ = {};
    clock_ = {};
    probes_.clear();
    ages_s_.clear();
    advertised_ = described_ = answers_probes_ = false;
    poses_heard_ = 0;
    if (may_roll_) stop();
    survey_.emplace(host_);
  }

  void receive(std::string_view bytes) override {
    const std::optional<QCborMap> object = inbox_.add(bytes);
    if (!object) return;
    const QString op = object->value("op").toString();
    if (op == "publish") {
      if (assembler_) take(object->value("topic").toString().toStdString(), object->value("msg").toMap());
    } else if (op == "service_response") {
      if (survey_) survey_->take(*object);
      takeProbe(*object);
    } else if (op.isEmpty()) {
      host_.countBadPackets(1);
    }
  }

  // A bridge answers pings even while commands wait inside it, but a service call waits with them.
  void linkAnswered(double sent_s) override {
    const double reached_s = probes_.empty() || !answers_probes_ ? sent_s : std::min(sent_s, probed_s_);
    if (stopping_ && reached_s > published_s_ && repeats_ >= kStopRepeats) may_roll_ = false;
    host_.confirm(reached_s);
  }

  void tick() override {
    if (survey_ && survey_->isOver()) {
      const TopicList list = survey_->list();
      survey_.reset();
      subscribe(list);
    }
    if (assembler_ && !described_ && host_.nowS() - mountings_asked_s_ > kBetweenMountingRequestsS) askForMountings();
    const double unprobed_s = host_.nowS() - probe_s_;
    if (answers_probes_ &&
        (probes_.empty() ? may_roll_ && unprobed_s > kBetweenProbesS : unprobed_s > kBetweenLostProbesS))
      probe();
    if (!advertised_ || !host_.isLinkClear() || host_.nowS() - published_s_ < kBetweenCommandsS) return;
    if (const Velocity velocity = host_.allowedVelocity(); !velocity.isZero()) {
      may_roll_ = true;
      stopping_ = false;
      publish(velocity);
    } else if (stopping_ && repeats_ < kStopRepeats) {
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

  [[nodiscard]] std::string lastWords() const override { return driveMessage(drive_topic_, {}); }
  [[nodiscard]] std::vector<TopicState> topics() const override { return topics_; }

  // Under ROS 2, a subscription that is older than its publisher can stay silent.
  void resubscribe() override {
    for (const TopicState& state : topics_) {
      if (state.used) renew(state.topic);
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

  void renew(const ros::Topic& topic) {
    host_.send(withdrawal("unsubscribe", topic));
    host_.send(subscription(topic));
  }

  void probe() {
    probe_s_ = host_.nowS();
    if (probes_.empty()) probed_s_ = probe_s_;
    probes_.add(++probe_number_, probe_s_);
    host_.send(serviceCall(kTimeService, std::to_string(probe_number_)));
  }

  void takeProbe(const QCborMap& response) {
    const auto sent_s = probes_.answer(response.value("id").toString().toInt());
    if (!sent_s) return;
    probed_s_ = *sent_s;
    answers_probes_ |= response.value("result").toBool();
    host_.confirm(*sent_s);
    clock_.ageS(kClockStream, secondsOf(response.value("values").toMap().value("time")), host_.nowS());
  }

  // A ROS 2 bridge gives all the static transforms only to the first client of a name, and one to each later client.
  // The name without its slash counts as another, but in a bridge's own namespace it could be another robot's.
  void askForMountings() {
    mountings_asked_s_ = host_.nowS();
    for (const TopicState& state : topics_) {
      if (!state.used || !isStatic(state.topic) || state.heard_s == kNever) continue;
      renew(state.topic);
      const auto ends_alike = [&](const TopicState& other) { return other.topic.name.ends_with(state.topic.name); };
      if (state.topic.name.starts_with('/') && std::ranges::count_if(topics_, ends_alike) == 1)
        renew({state.topic.name.substr(1), state.topic.type});
    }
  }

  TopicState* find(std::string_view name) {
    const auto found = std::ranges::find_if(
        topics_, [&](const TopicState& state) { return ros::isSameTopic(state.topic.name, name); });
    return found != topics_.end() ? &*found : nullptr;
  }

  void subscribe(const TopicList& list) {
    const TopicChoice choice = chooseLiveTopics(list, settings_);
    const ros::RunTopics& run = choice.run;
    if (was_armed_ && choice.cannot_drive_because.empty() && choice.drive != drive_topic_)
      throw Error("the robot has come back with another drive topic, {}; connect again", choice.drive.name);
    if (!was_armed_) drive_topic_ = choice.drive;
    topics_.clear();
    for (const ros::Topic& topic : choice.offered) topics_.push_back({topic});
    const bool has_ring = !run.ranges.empty() && !run.ranges.front().holdsScans();
    const std::string layout = settings_.layout.empty() && has_ring ? settings_.traits().layout : settings_.layout;
    assembler_.emplace(run, layout.empty() ? std::nullopt : std::optional(orThrow(loadLayout(layout))),
                       [this](const Rig& rig, const ros::Record& record) { takeRecord(rig, record); });
    // The connection that was lost may still count as a client.
    for (const auto& [name, message] : static_messages_) assembler_->take(name, message, host_.nowS());
    for (const ros::Topic& topic : run.all()) {
      find(topic.name)->used = true;
      host_.send(subscription(topic));
      if (list.idle.contains(topic.name)) host_.notify(fmt::format("nothing publishes {} yet", topic.name));
    }
    mountings_asked_s_ = host_.nowS();
    if (list.listed) probe();
    if (!list.listed)
      host_.notify("the robot does not list its topics (rosapi is missing), so the usual names are tried");
    if (run.ranges.empty()) host_.notify("the robot has no range topic");
    host_.identified({.model = fmt::format("ROS, driven by {} on {}", drive_topic_.type, drive_topic_.name),
                      .on_lost_link = "rosbridge has no watchdog: a lost link cannot stop this robot, unless its own "
                                      "driver times out.",
                      .watch_only_because = choice.cannot_drive_because,
                      .simulated = find(kSimulatorName) != nullptr,
                      .body = settings_.radius_m > 0 ? Body::round(settings_.radius_m) : settings_.traits().body,
                      .sensor_delay_s = 0.1});
  }

  void take(const std::string& name, const QCborMap& fields) {
    TopicState* state = find(name);
    if (state == nullptr || !state->used) return;
    auto message = decodeMessage(state->topic.kind(), fields);
    if (!message) return host_.countBadPackets(1);
    state->heard_s = host_.nowS();
    if (isStatic(state->topic) && !described_ && static_messages_.size() < kMostStaticMessages)
      static_messages_.emplace_back(name, *message);
    const double stamp_s = isStatic(state->topic) ? 0 : stampOf(*message);
    const double age_s = clock_.ageS(name, stamp_s, host_.nowS());
    const auto* odometry = std::get_if<ros::Odometry>(&*message);
    if (odometry == nullptr && state->topic.kind() != ros::Kind::kTransforms) ages_s_[name] = age_s;
    const Velocity stated =
        odometry != nullptr ? Velocity{odometry->speed_m_per_s, odometry->turn_rad_per_s} : Velocity();
    assembler_->take(name, std::move(*message), host_.nowS());
    if (std::exchange(poses_heard_, assembler_->poseCount()) == assembler_->poseCount()) return;

    // Transforms state no speed, nor does all odometry.
    const Pose pose = assembler_->latestPose().value_or(Pose());
    const double time_s = stamp_s > 0 ? stamp_s : host_.nowS();
    const Pose step = std::exchange(pose_, pose).toInner(pose);
    const double span_s = time_s - std::exchange(pose_s_, time_s);
    states_speed_ |= !stated.isZero();
    const Velocity found = span_s > 0 ? Velocity{step.position.x_m / span_s, step.heading_rad / span_s} : Velocity();
    host_.report(Telemetry{.odometry = pose, .velocity = states_speed_ ? stated : found, .age_s = age_s});
  }

  void takeRecord(const Rig& rig, const ros::Record& record) {
    if (!std::exchange(described_, true)) {
      host_.described(rig, assembler_->isMountingKnown());
      for (const std::string& note : assembler_->notes()) host_.notify(note);
      if (!record.pose) host_.notify("the robot sends no odometry, so its readings have no place");
    }
    Readings readings{record.ranges_m, record.arrivals_s};
    for (const auto& [name, age_s] : std::exchange(ages_s_, {})) readings.age_s = std::max(readings.age_s, age_s);
    host_.report(readings, record.pose);
  }

  RobotSettings settings_;
  DriverHost& host_;
  Inbox inbox_;
  std::optional<Survey> survey_;
  std::vector<TopicState> topics_;
  std::optional<ros::RunAssembler> assembler_;
  std::vector<std::pair<std::string, ros::Message>> static_messages_;
  double mountings_asked_s_ = kNever;
  bool described_ = false;

  StampClock clock_;
  /// Of the range messages since the last record.
  std::map<std::string, double> ages_s_;
  size_t poses_heard_ = 0;
  Pose pose_;
  double pose_s_ = kNever;
  bool states_speed_ = false;

  Unanswered probes_;
  int probe_number_ = 0;
  bool answers_probes_ = false;
  /// When the last probe was sent, and how far the bridge is known to have come while one is unanswered.
  double probe_s_ = kNever;
  double probed_s_ = kNever;

  ros::Topic drive_topic_;
  bool was_armed_ = false;
  bool advertised_ = false;
  double published_s_ = kNever;
  /// Motion was published, and no stop is known to have arrived since.
  bool may_roll_ = false;
  bool stopping_ = false;
  int repeats_ = 0;
};

}  // namespace

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host) {
  return std::make_unique<RosbridgeDriver>(settings, host);
}

}  // namespace cairn::devices::rosbridge
