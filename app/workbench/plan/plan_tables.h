#pragma once

#include <QTabWidget>

#include "app/project/plan/plan_state.h"

namespace cairn {
class TableView;
}

namespace cairn::plan {

/// The marks, the current run's landmarks, the clusters and the score.
class PlanTables : public QTabWidget {
  Q_OBJECT

 public:
  explicit PlanTables(PlanState& state);

 Q_SIGNALS:
  /// The user chose a row that stands for this place.
  void placeChosen(cairn::plan::Pixel at);

 private:
  void showMarks();
  void showLandmarks();
  void showScores();

  PlanStore& store_;
  PlanSession& session_;
  range::RangeSession& ranges_;
  MarkEditor& editor_;
  TableView* marks_;
  TableView* landmarks_;
  TableView* clusters_;
  TableView* scores_;
};

}  // namespace cairn::plan
