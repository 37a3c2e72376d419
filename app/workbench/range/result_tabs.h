#pragma once

#include <QTabWidget>

#include "app/project/plan/mark_scorer.h"
#include "app/project/range/range_state.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace cairn {
class Plot;
class TableView;
}  // namespace cairn

namespace cairn::range {

/// The landmarks, the consistency figures, the marks, the changed places, the table of methods, the sweep and the
/// training.
class ResultTabs : public QTabWidget {
  Q_OBJECT

 public:
  ResultTabs(RangeState& state, const plan::MarkScorer& marks);

  /// Trains a model, and shows its loss.
  void train();
  [[nodiscard]] bool showsChanges() const;

 private:
  QWidget* makeMethodsTab();
  QWidget* makeSweepTab();
  QWidget* makeTrainingTab();
  void showLandmarks();
  void showSelection();
  void showComparison();
  void showPair(size_t index);
  void showSettings();
  void showSweep();
  void adoptNearest(double x);

  Workspace& workspace_;
  RangeSession& session_;
  RunComparer& comparer_;
  RangeTuner& tuner_;
  RunCutter& cutter_;
  TableView* landmarks_;
  QLabel* basis_;
  TableView* consistency_;
  TableView* pairs_;
  TableView* changes_;
  TableView* methods_;
  QComboBox* swept_;
  Plot* sweep_;
  QPushButton* train_;
  Plot* loss_;
};

}  // namespace cairn::range
