#pragma once

#include <QTabWidget>

#include "app/project/plan/mark_editor.h"

namespace cairn {
class TableView;
}

namespace cairn::plan {

/// The marks, the current run's landmarks, the clusters and the score.
class PlanTables : public QTabWidget {
  Q_OBJECT

 public:
  explicit PlanTables(Workspace& workspace);

 Q_SIGNALS:
  /// The user chose a row that stands for this place.
  void placeChosen(cairn::plan::Pixel at);

 private:
  void showMarks();
  void showLandmarks();
  void showVerdict();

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
