#pragma once

#include <QWidget>

#include "app/project/omni/glimpser.h"

class QCheckBox;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace cairn {
class ParameterPanel;
}

namespace cairn::omni {

/// Above the parameters: which images are taught, what the camera is, and saving what comes of it.
class TeachingPanel : public QWidget {
 public:
  explicit TeachingPanel(PanoramaState& state);

 private:
  QWidget* makeMirrorBox();
  void connectEdits();
  void refresh();
  void saveModel();
  void saveMirrorFile();

  Workspace& workspace_;
  PanoramaSession& session_;
  Glimpser& glimpser_;
  QCheckBox* live_;
  QLineEdit* topic_;
  QSpinBox* every_;
  QCheckBox* taught_;
  QCheckBox* panoramas_;
  QPushButton* save_;
  QPushButton* mirror_switch_;
  ParameterPanel* mirror_;
};

}  // namespace cairn::omni
