#pragma once

#include <QWidget>

#include "app/project/stereo/head_session.h"

class QLabel;
class QPushButton;

namespace cairn {
class ParameterPanel;
}

namespace cairn::stereo {

/// The source's calibration, and its place on the floor plan.
class CameraPanel : public QWidget {
 public:
  explicit CameraPanel(StereoState& state);

  void askForCalibration();
  void useSpareCalibration();
  void askAndCalibrate();

 private:
  void refresh();

  StereoSession& session_;
  QWidget* rig_;
  QLabel* file_;
  QPushButton* forget_;
  QPushButton* spare_;
  QPushButton* calibrate_;
  ParameterPanel* options_;
  ParameterPanel* stand_;
};

}  // namespace cairn::stereo
