#pragma once

#include <QWidget>

#include "app/project/stereo/head_session.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace cairn::stereo {

/// Chooses the cameras. For pan-tilt heads, it starts a scan and leads through the guided capture.
class SourceBar : public QWidget {
 public:
  explicit SourceBar(StereoState& state);

 private:
  QWidget* makeGuide();
  void showSources();
  void showState();

  StereoSession& session_;
  HeadSession& heads_;
  QComboBox* sources_;
  QPushButton* scan_;
  QPushButton* stop_;
  QPushButton* live_;
  QPushButton* calibrate_;
  QLabel* rig_;
  QLabel* guidance_;
  std::vector<QPushButton*> guide_buttons_;
  QWidget* guide_;
};

}  // namespace cairn::stereo
