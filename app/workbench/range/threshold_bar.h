#pragma once

#include <QWidget>

#include "app/project/plan/mark_scorer.h"
#include "app/project/range/range_state.h"

class QLabel;
class QPushButton;
class QToolButton;

namespace cairn::range {

/// The page's main slider, the scores that move with it, and the ways to have it set.
class ThresholdBar : public QWidget {
 public:
  ThresholdBar(RangeState& state, const plan::MarkScorer& marks);

 private:
  QWidget* makeTuneButton();
  QWidget* makeDensityBox();
  void tuneForMarks();
  void showResult();
  [[nodiscard]] QString scoreText() const;

  RangeState& state_;
  const plan::MarkScorer& marks_;
  QLabel* score_;
  QToolButton* tune_;
  QAction* for_marks_ = nullptr;
  QPushButton* set_density_;
  QPushButton* keep_;
};

}  // namespace cairn::range
