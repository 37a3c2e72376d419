#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>

#include "devices/runtime/live_robot.h"
#include "widgets/picture_view.h"

namespace cairn::devices {

/// A robot's cameras and heads.
class CameraTab : public QWidget {
  Q_OBJECT

 public:
  CameraTab();

  /// May be null. It must outlive its use.
  void setRobot(LiveRobot* robot);
  void refresh();
  [[nodiscard]] bool recordsEveryFrame() const { return every_frame_->isChecked(); }

 private:
  QWidget* makeHeadRow();
  [[nodiscard]] std::vector<std::string> offeredCameras() const;
  /// Empty for a twin, whose ports do not last.
  [[nodiscard]] QString memoryKey(const QString& what) const;
  void useCamera(const CameraSettings& settings);
  void askForHead();
  void jog(double pan_deg, double tilt_deg);
  void showFrame(const LiveFrame& frame);
  void paintOverlay(QPainter& painter, const Viewport& viewport) const;

  LiveRobot* robot_ = nullptr;
  CameraSettings camera_;
  HeadSettings head_;
  FrameCursor cursor_;
  int eye_width_px_ = 0;
  double skew_s_ = 0;
  bool is_pair_ = false;
  bool stopped_ = false;

  QComboBox* source_;
  PictureView* view_;
  QLabel* status_;
  QCheckBox* every_frame_;
  QWidget* jog_buttons_ = nullptr;
};

}  // namespace cairn::devices
