#pragma once

#include <QTabWidget>

#include "app/project/workspace.h"
#include "app/workbench/devices/camera_tab.h"
#include "app/workbench/devices/connection_box.h"
#include "app/workbench/devices/drive_box.h"
#include "app/workbench/devices/topics_tab.h"
#include "app/workbench/devices/traffic_tab.h"
#include "widgets/banner.h"
#include "widgets/sensor_ring.h"

namespace cairn::devices {

/// The folder in which each recording gets a folder of its own.
Path recordingsFolder();
void setRecordingsFolder(const Path& folder);

/// One robot. Its run stays in the project tree after it is disconnected, and can still be recorded then.
class RobotPanel : public QWidget {
  Q_OBJECT

 public:
  explicit RobotPanel(Workspace& workspace);
  ~RobotPanel() override;

  /// Null until it first connects.
  [[nodiscard]] LiveRobot* robot() { return robot_.get(); }
  [[nodiscard]] QString title() const;
  /// None until the robot has sent readings.
  [[nodiscard]] ItemId run() const { return run_; }
  /// What the robot is doing, and why.
  [[nodiscard]] QString activity() const;
  void connectTwin(const TwinOptions& options);
  void setSteerable(bool steerable) { drive_->setSteerable(steerable); }
  void markPlace();
  void tell(const QString& text, Banner::Tone tone, const std::vector<Banner::Remedy>& remedies = {});
  void focusStick() { drive_->focusStick(); }
  /// Stops the robot, and offers to save what it drove without a recording. False if the user cancels, or saving fails.
  [[nodiscard]] bool askToKeepRun();

 Q_SIGNALS:
  /// As often as the robot's state may have changed.
  void updated();
  void controlsRequested();
  void openRequested(const cairn::Path& recording);

 private:
  QLayout* makeRunRow();
  void connectPort();
  void adopt(const std::function<std::unique_ptr<LiveRobot>()>& make);
  void release();
  void refresh();
  void publishRun();
  void toggleRecording();
  void checkSensors();
  void showEnding(const Ending& ending);
  [[nodiscard]] bool hasUnsavedRun() const;

  Workspace& workspace_;
  std::unique_ptr<LiveRobot> robot_;
  ItemId run_ = ItemId::kNone;
  RangeLog published_;
  double published_s_ = kNever;
  Path recording_;
  /// The run as it was when it was last saved, or given up.
  RangeLog kept_;
  size_t kept_marks_ = 0;
  bool was_armed_ = false;
  /// The procedure that runs or ran last, and how it ended if nothing has moved the robot since.
  std::string procedure_;
  std::string ending_;

  ConnectionBox* connection_;
  QLabel* status_;
  Banner* banner_;
  DriveBox* drive_;
  QPushButton* record_;
  QPushButton* mark_;
  QPushButton* new_run_;
  QPushButton* check_;
  QTabWidget* tabs_;
  SensorRing* ring_;
  CameraTab* camera_;
  TopicsTab* topics_;
  TrafficTab* traffic_;
};

}  // namespace cairn::devices
