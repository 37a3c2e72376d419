#pragma once

#include <QWidget>

#include "app/project/range/range_session.h"

class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace cairn::range {

/// The page's main slider, and what goes with it.
class ThresholdBar : public QWidget {
 public:
  explicit ThresholdBar(Workspace& workspace);

  [[nodiscard]] double wantedDensity() const;

 private:
  void showResult();

  Workspace& workspace_;
  RangeSession& session_;
  QLabel* count_;
  QDoubleSpinBox* density_;
  QPushButton* fit_;
  QPushButton* pin_;
};

}  // namespace cairn::range
