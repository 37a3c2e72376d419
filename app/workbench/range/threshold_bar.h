#pragma once

#include <QWidget>

#include "app/project/range/range_session.h"

class QDoubleSpinBox;
class QHBoxLayout;
class QLabel;
class QPushButton;

namespace cairn {
class ParameterEditor;
}

namespace cairn::range {

/// The page's main slider, which moves the bound of whichever detector is chosen, and what goes with it.
class ThresholdBar : public QWidget {
 public:
  explicit ThresholdBar(Workspace& workspace);

  [[nodiscard]] double wantedDensity() const;

 private:
  void showSettings();
  void showResult();

  Workspace& workspace_;
  RangeSession& session_;
  QHBoxLayout* row_;
  ParameterEditor* slider_ = nullptr;
  QLabel* count_;
  QDoubleSpinBox* density_;
  QPushButton* fit_;
  QPushButton* pin_;
};

}  // namespace cairn::range
