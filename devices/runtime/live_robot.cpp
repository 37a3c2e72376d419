#include "devices/runtime/live_robot.h"

#include "core/common/table.h"
#include "core/formats/text/qt_text.h"
#include "devices/runtime/stated_cameras.h"

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kRenewalPeriod(50);

RobotSettings wiredTo(RobotSettings settings, SimulatedRobot* twin) {
  if (twin != nullptr) settings.lidar_port = twin->lidarPort();
  return settings;
}

}  // namespace

std::string markName(size_t index) { return fmt::format("Mark {}", index + 1); }

LiveRobot::LiveRobot(const RobotSettings& settings, std::unique_ptr<SimulatedRobot> twin, std::string port)
    : settings_(wiredTo(settings, twin.get())),
      twin_(std::move(twin)),
      port_(twin_ ? twin_->port() : std::move(port)),
      robot_(settings_, port_),
      state_(robot_.state()) {
  ticks_.setTimerType(Qt::PreciseTimer);
  ticks_.callOnTimeout(this, &LiveRobot::update);
  ticks_.start(kRenewalPeriod);
}

LiveRobot::LiveRobot(const RobotSettings& settings, std::string port) : LiveRobot(settings, nullptr, std::move(port)) {}

LiveRobot::LiveRobot(const TwinOptions& options)
    : LiveRobot({.robot = options.robot, .lidar = options.lidar}, std::make_unique<SimulatedRobot>(options), {}) {
  connectHead(twin_->headSettings());
  connectCamera(twin_->cameraSettings());
}

// The rest may take a while to close, so the robot is stopped first.
LiveRobot::~LiveRobot() {
  robot_.leave();
  if (head_) head_->close();
}

void LiveRobot::update() {
  autopilot_.beat();
  const RobotState before = std::exchange(state_, robot_.state());
  if (head_) head_->supervise();
  if (head_ && !state_.armed) head_->permit(false);
  // Whatever makes the guard stop the wheels stops the heads too.
  const bool tripped = before.armed && !state_.armed && !state_.disarmed_because.empty();
  if (tripped || (before.phase == Phase::kConnected && state_.phase != Phase::kConnected)) {
    if (head_) head_->halt();
    if (!activity().drives)
      finishProcedure({Ending::Kind::kInterrupted, tripped ? state_.disarmed_because : "the link was lost"});
  }
  if (!state_.armed) hand_ = {};
  if (!hand_.isZero()) renewHand();
  takeEvents();
  for (const std::string& failure : autopilot_.takeFailures()) Q_EMIT noticed(toQt(failure));
  for (const std::string& notice : robot_.takeNotices()) Q_EMIT noticed(toQt(notice));
  if (const auto recording = recorder(); recording && !recording->failure().empty()) {
    [[maybe_unused]] const auto stopped = stopRecording();
    finishProcedure({Ending::Kind::kInterrupted, "the recording has stopped"});
    Q_EMIT recordingFailed(toQt("the recording has stopped: " + recording->failure()));
  }
  Q_EMIT updated();
}

Result<void> LiveRobot::arm() {
  hand_ = {};
  auto armed = robot_.arm();
  state_ = robot_.state();
  if (head_ && armed) head_->permit(true);
  return armed;
}

void LiveRobot::stop() {
  robot_.stop();
  if (head_) {
    head_->permit(false);
    head_->halt();
  }
  hand_ = {};
  finishProcedure({Ending::Kind::kInterrupted, "the robot was stopped"});
}

void LiveRobot::leave() {
  stop();
  robot_.leave();
}

void LiveRobot::steerByHand(const Velocity& shares, Source source) {
  if (shares.isZero() && hand_.isZero()) return;
  if (activity().drives) finishProcedure({Ending::Kind::kInterrupted, "it is now steered by hand"});
  hand_ = shares;
  hand_source_ = source;
  renewHand();
}

void LiveRobot::renewHand() {
  const Velocity& limit = state_.limit;
  robot_.drive({hand_.forward_m_per_s * limit.forward_m_per_s, hand_.turn_rad_per_s * limit.turn_rad_per_s,
                hand_.turret_rad_per_s * limit.turret_rad_per_s},
               hand_source_);
}

Result<void> LiveRobot::run(Procedure procedure) {
  if (!state_.armed) return tl::unexpected(Error("arm the robot first"));
  endProcedure();
  steerByHand({});
  autopilot_.run(std::move(procedure));
  return {};
}

void LiveRobot::endProcedure(const std::string& cause) {
  const std::optional<Autopilot::Activity> ended = autopilot_.activity();
  finishProcedure({Ending::Kind::kInterrupted, cause});
  if (ended && !ended->drives && head_) head_->halt();
}

void LiveRobot::takeEvents() {
  for (const Autopilot::Event& event : autopilot_.takeEvents()) {
    const auto recording = recorder();
    if (event.sampled_record) samples_.push_back(*event.sampled_record);
    if (event.sampled_record && recording) recording->addSample(*event.sampled_record);
    if (event.picture && recording) recording->addFrame(Recorder::Album::kImages, *event.picture);
    if (event.ending) Q_EMIT procedureEnded(*event.ending);
  }
}

void LiveRobot::finishProcedure(const Ending& ending) {
  autopilot_.end(ending);
  takeEvents();
}

std::vector<std::unique_ptr<Eye>> LiveRobot::openEyes(const CameraSettings& settings) {
  if (settings.camera == CameraSettings::kSimulator) {
    if (!twin_) throw Error("only a twin has a simulated camera");
    return twin_->openEyes(settings, [this] {
      const auto heads = head();
      return heads ? heads->state().gaze : Gaze();
    });
  }
  std::vector<std::unique_ptr<Eye>> eyes;
  for (const std::string& name : {settings.camera, settings.right_camera}) {
    if (name.starts_with(CameraSettings::kRosPrefix)) {
      if (!settings_.traits().speaks_ros) throw Error("only a ROS robot has picture topics");
      ros::Topic topic{name.substr(CameraSettings::kRosPrefix.size()),
                       name.ends_with("compressed") ? "sensor_msgs/CompressedImage" : "sensor_msgs/Image"};
      for (const TopicState& listed : robot_.state().topics) {
        if (ros::isSameTopic(listed.topic.name, topic.name)) topic = listed.topic;
      }
      eyes.push_back(openRosEye(port_, settings_.traits().network_port, topic, !settings.right_camera.empty()));
    } else if (!name.empty()) {
      eyes.push_back(openLocalEye(name, settings));
    }
  }
  return eyes;
}

void LiveRobot::connectCamera(const CameraSettings& settings) {
  camera_.reset();
  camera_settings_ = settings;
  if (!settings.camera.empty()) {
    const bool simulated = settings.camera == CameraSettings::kSimulator;
    const Result<Cameras> stated = statedCameras(settings, settings_.layout);
    camera_ = std::make_unique<Camera>(
        [this, settings, stated] {
          orThrow(stated);
          return openEyes(settings);
        },
        settings.side_by_side,
        [this, simulated, stated](LiveFrame frame) { takeFrame(std::move(frame), simulated, *stated); });
  }
  describeRecording();
  Q_EMIT devicesChanged();
}

// On the camera's thread.
void LiveRobot::takeFrame(LiveFrame frame, bool simulated, Cameras cameras) {
  const RobotState robot = robot_.state();
  // A robot whose link was lost on the way rolls on, to nobody knows where.
  const bool is_adrift = robot.may_be_moving && frame.time_s - robot.health.heard_s > Guard::kSilenceS;
  if (robot.telemetry && !is_adrift) {
    // Odometry is carried from its own moment to the picture's.
    const double lead_s = std::clamp(frame.time_s - robot.health.heard_s, -Guard::kSilenceS, Guard::kSilenceS);
    frame.odometry = movedOn(robot.telemetry->odometry, robot.telemetry->velocity, lead_s);
  }
  frame.time_s = rounded(frame.time_s - robot.started_s, 6);
  frame.simulated = simulated;
  if (const auto heads = head(); heads && heads->state().connected) {
    frame.gaze = heads->state().gaze;
    cameras.heads = heads->limits();
  }
  frame.cameras = std::make_shared<const Cameras>(std::move(cameras));
  if (const auto recording = recorder(); recording && every_frame_)
    recording->addFrame(Recorder::Album::kFrames, frame);
  frames_->publish(std::move(frame));
}

SensorSuite LiveRobot::sensors() const {
  const auto frame = camera_ ? frames_->newest() : std::nullopt;
  return {state_.log.rig(), frame ? frame->cameras->sizedFor(frame->picture.size()) : Cameras()};
}

std::optional<CameraState> LiveRobot::cameraState() const {
  return camera_ ? std::optional(camera_->state()) : std::nullopt;
}

void LiveRobot::connectHead(const std::optional<HeadSettings>& settings) {
  head_settings_ = settings;
  // A page may still hold the old one, so its ports are freed here.
  if (head_) head_->close();
  const auto head = settings ? std::make_shared<Head>(*settings) : nullptr;
  if (head) head->permit(state_.armed);
  {
    const std::scoped_lock lock(mutex_);
    head_ = head;
  }
  describeRecording();
  Q_EMIT devicesChanged();
}

std::shared_ptr<Head> LiveRobot::head() const {
  const std::scoped_lock lock(mutex_);
  return head_;
}

void LiveRobot::lookAt(cv::Point2d pixel) {
  const auto frame = frames_->newest();
  if (!head_ || !frame || !frame->gaze || !camera_ || camera_->state().hasStopped()) return;
  head_->aim(gazeAt(*frame->gaze, pixel, frame->picture.size(), radians(camera_settings_.field_of_view_deg)));
}

std::shared_ptr<Recorder> LiveRobot::recorder() const {
  const std::scoped_lock lock(mutex_);
  return recorder_;
}

Result<void> LiveRobot::startRecording(const Path& folder, bool every_frame) {
  return guarded([&] {
    if (isRecording()) throw Error("a recording is running");
    const auto recording = std::make_shared<Recorder>(folder, [this] { return robot_.state().log; });
    for (size_t i = 0; i < marks_.size(); ++i) recording->addMark(marks_[i], markName(i));
    for (const size_t record : samples_) recording->addSample(record);
    every_frame_ = every_frame;
    {
      const std::scoped_lock lock(mutex_);
      recorder_ = recording;
    }
    describeRecording();
  });
}

Result<void> LiveRobot::stopRecording() {
  std::unique_lock lock(mutex_);
  const auto recording = std::exchange(recorder_, nullptr);
  lock.unlock();
  return recording ? recording->finish() : Result<void>();
}

void LiveRobot::describeRecording() {
  const auto recording = recorder();
  if (!recording) return;
  JsonWriter json(Recorder::kFormat);
  json.set("model", state_.identity.model).set("simulated", state_.identity.simulated);
  json.set("robot", JsonWriter(RobotSettings::schema().valuesOf(settings_)));
  if (camera_) json.set("cameras", JsonWriter(CameraSettings::schema().valuesOf(camera_settings_)));
  if (head_settings_) json.set("heads", JsonWriter(HeadSettings::schema().valuesOf(*head_settings_)));
  recording->describe(json);
}

Result<std::string> LiveRobot::mark() {
  if (state_.log.empty()) return tl::unexpected(Error("there is no reading to mark yet"));
  const std::string name = markName(marks_.size());
  marks_.push_back(state_.log.size() - 1);
  if (const auto recording = recorder()) recording->addMark(marks_.back(), name);
  return name;
}

Result<void> LiveRobot::keepSensorOrder(const SensorOrder& order) {
  return guarded([&] {
    orThrow(startNewRun());
    robot_.setSensorOrder(order);
    // An emulator says nothing about the real robot.
    if (!state_.identity.simulated) devices::keepSensorOrder(settings_.traits().name, order);
  });
}

Result<void> LiveRobot::startNewRun() {
  if (isRecording()) return tl::unexpected(Error("stop the recording first"));
  endProcedure();
  robot_.startNewRun();
  state_ = robot_.state();
  marks_.clear();
  samples_.clear();
  return {};
}

}  // namespace cairn::devices
