#pragma once

#include <QWidget>

#include "app/project/range/range_state.h"

class QLabel;
class QPushButton;

namespace cairn::range {

/// The page's main slider, and what goes with it.
class ThresholdBar : public QWidget {
 public:
  explicit ThresholdBar(RangeState& state);

 private:
  void showResult();

  RangeSession& session_;
  QLabel* count_;
  QPushButton* fit_;
  QPushButton* pin_;
};

}  // namespace cairn::range
