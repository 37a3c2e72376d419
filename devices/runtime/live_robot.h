#pragma once

#include <QTimer>

#include "devices/camera/camera.h"
#include "devices/runtime/autopilot.h"
#include "devices/runtime/recorder.h"
#include "devices/runtime/simulated_robot.h"

namespace cairn::devices {

/// Of the marks of a run, counted from 0.
std::string markName(size_t index);

/// A connected robot with its cameras, heads, procedure and recording, for the window and the command line alike.
/// This object's event loop gives the heartbeat that keeps commands alive, so the robot stops if that loop hangs.
class LiveRobot : public QObject {
  Q_OBJECT

 public:
  /// Starts to connect.
  LiveRobot(const RobotSettings& settings, std::string port);
  /// Connects to a twin of its own, with its cameras and heads. Throws Error.
  explicit LiveRobot(const TwinOptions& options);
  ~LiveRobot() override;

  [[nodiscard]] const RobotSettings& settings() const { return settings_; }
  [[nodiscard]] const std::string& port() const { return port_; }
  /// As of the last updated().
  [[nodiscard]] const RobotState& state() const { return state_; }
  /// As far as they are known: the ranges once they come, and the cameras and heads from the first frame on.
  [[nodiscard]] SensorSuite sensors() const;
  [[nodiscard]] const TrafficLog& traffic() const { return robot_.traffic(); }
  /// Null for a real robot.
  [[nodiscard]] SimulatedRobot* twin() { return twin_.get(); }

  [[nodiscard]] Result<void> arm();
  /// Stops and disarms, ends the procedure and halts the heads.
  void stop();
  /// Stops and closes the link. Once the phase is kClosed, destroying this takes no time.
  void leave();
  void setSpeedLimit(double speed_m_per_s) { robot_.setSpeedLimit(speed_m_per_s); }
  void resubscribe() { robot_.resubscribe(); }

  /// In shares of the limits, from -1 to 1. It holds until the next call, and takes over from a pilot.
  void steerByHand(const Velocity& shares, Source source = Source::kHand);
  /// Fails while the robot is not armed.
  [[nodiscard]] Result<void> run(Procedure procedure);
  void endProcedure(const std::string& cause = "it was ended by hand");
  /// Empty if none runs.
  [[nodiscard]] std::string procedureName() const { return activity().name; }
  /// What its pilot is doing and why; may be empty.
  [[nodiscard]] std::string procedureStatus() const { return activity().status; }
  [[nodiscard]] bool isSteeredByHand() const { return !hand_.isZero(); }
  /// Keeps the tracking fed with this robot's runs, in place of the last one of that role, such as "plan".
  void track(const std::string& role, std::shared_ptr<navigate::Tracking> tracking) {
    autopilot_.track(role, std::move(tracking));
  }

  /// An empty camera name disconnects.
  void connectCamera(const CameraSettings& settings);
  [[nodiscard]] const CameraSettings& cameraSettings() const { return camera_settings_; }
  /// Nothing without a camera.
  [[nodiscard]] std::optional<CameraState> cameraState() const;
  [[nodiscard]] const std::shared_ptr<FrameFeed>& frames() const { return frames_; }
  void connectHead(const std::optional<HeadSettings>& settings);
  /// May be null.
  [[nodiscard]] std::shared_ptr<Head> head() const;
  /// Turns the heads to a pixel of the newest frame.
  void lookAt(cv::Point2d pixel);

  /// With `every_frame` off, only the pictures that a procedure takes are kept.
  [[nodiscard]] Result<void> startRecording(const Path& folder, bool every_frame);
  [[nodiscard]] Result<void> stopRecording();
  [[nodiscard]] bool isRecording() const { return recorder() != nullptr; }
  /// Marks the newest record, and returns the mark's name.
  [[nodiscard]] Result<std::string> mark();
  /// The records that were marked in this run.
  [[nodiscard]] const std::vector<size_t>& marks() const { return marks_; }
  /// Forgets the readings so far.
  [[nodiscard]] Result<void> startNewRun();
  /// Takes what a SensorCheck has found, for a new run and for later connections.
  [[nodiscard]] Result<void> keepSensorOrder(const SensorOrder& order);

 Q_SIGNALS:
  /// About 20 times a second.
  void updated();
  void noticed(const QString& text);
  void procedureEnded(const cairn::devices::Ending& ending);
  void recordingFailed(const QString& text);
  /// A camera or a head came or went.
  void devicesChanged();

 private:
  LiveRobot(const RobotSettings& settings, std::unique_ptr<SimulatedRobot> twin, std::string port);

  void update();
  [[nodiscard]] Autopilot::Activity activity() const { return autopilot_.activity().value_or(Autopilot::Activity()); }
  void takeEvents();
  void finishProcedure(const Ending& ending);
  void renewHand();
  std::vector<std::unique_ptr<Eye>> openEyes(const CameraSettings& settings);
  void takeFrame(LiveFrame frame, bool simulated, Cameras cameras);
  [[nodiscard]] std::shared_ptr<Recorder> recorder() const;
  void describeRecording();

  const RobotSettings settings_;
  const std::unique_ptr<SimulatedRobot> twin_;
  const std::string port_;
  Robot robot_;
  RobotState state_;
  QTimer ticks_;
  Velocity hand_;
  Source hand_source_ = Source::kHand;
  std::vector<size_t> marks_;
  std::vector<size_t> samples_;

  CameraSettings camera_settings_;
  std::optional<HeadSettings> head_settings_;
  const std::shared_ptr<FrameFeed> frames_ = std::make_shared<FrameFeed>();
  /// Guards what the camera's thread reads.
  mutable std::mutex mutex_;
  std::shared_ptr<Head> head_;
  std::shared_ptr<Recorder> recorder_;
  std::atomic<bool> every_frame_ = false;
  std::unique_ptr<Camera> camera_;
  Autopilot autopilot_{robot_, [this] { return head(); }, *frames_};
};

}  // namespace cairn::devices
