#pragma once

#include <QWidget>

#include "app/project/plan/mark_scorer.h"

namespace cairn {
class Plot;
class TableView;
}  // namespace cairn

namespace cairn::range {

/// Precision against recall over all thresholds, and each mark's hits and misses.
class MarksTab : public QWidget {
 public:
  MarksTab(Workspace& workspace, const plan::MarkScorer& scorer);

 private:
  void showScores();
  void adoptNearest(double recall);

  Workspace& workspace_;
  const plan::MarkScorer& scorer_;
  Plot* curve_;
  TableView* hits_;
};

}  // namespace cairn::range
