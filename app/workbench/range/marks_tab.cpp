#include "app/workbench/range/marks_tab.h"

#include "core/formats/text/qt_text.h"
#include "core/range/tuning.h"
#include "widgets/layouts.h"
#include "widgets/plot.h"
#include "widgets/splitter.h"
#include "widgets/table_view.h"

namespace cairn::range {
namespace {

PlotContent precisionRecallPlot(const plan::MarkScores& scores) {
  std::vector<QPointF> points;
  std::vector<QPointF> by_chance;
  for (const auto& [threshold, tally] : scores.curve) {
    if (tally.landmarks == 0) continue;
    points.emplace_back(tally.recall(), tally.precision());
    by_chance.emplace_back(tally.slid().recall(), tally.slid().precision());
  }
  for (auto* curve : {&points, &by_chance}) std::ranges::stable_sort(*curve, {}, &QPointF::x);
  const plan::Score& now = scores.scores.back();
  return {.x_label = "Recall",
          .y_label = "Precision",
          .curves = {{"Thresholds", Series::of(points), Hue::kBlue, Curve::Style::kLineAndDots},
                     {"Chance", Series::of(by_chance), Hue::kGrey, Curve::Style::kDashed},
                     {"Now", Series::of({{now.recall(), now.precision()}}), Hue::kRed, Curve::Style::kDots}},
          .x_range = Interval{0, 1.02},
          .y_range = Interval{0, 1.05},
          .simulated = scores.runs.front().log.rig().simulated};
}

}  // namespace

MarksTab::MarksTab(Workspace& workspace, const plan::MarkScorer& scorer)
    : workspace_(workspace), scorer_(scorer), curve_(new Plot("precision-recall")), hits_(new TableView("hits")) {
  stackRows(*this, {splitter("range/marks", Qt::Horizontal, {{curve_, 55}, {hits_, 45}})});
  curve_->setToolTip(
      "Recall is the share of passed marks that were found, and precision the share of landmarks that lie at a mark. A "
      "click adopts a threshold.");
  connect(&scorer, &plan::MarkScorer::changed, this, &MarksTab::showScores);
  connect(curve_, &Plot::clicked, this, &MarksTab::adoptNearest);
  showScores();
}

void MarksTab::showScores() {
  const plan::MarkScores* scores = scorer_.result();
  hits_->setTable(scores != nullptr ? scores->hits : Table());
  const QString hint =
      scorer_.failure().empty()
          ? "Put the run on a floor plan and mark the places that should be landmarks, to score against them."
          : toQt("No score: " + scorer_.failure() + ".");
  curve_->setContent(scores != nullptr ? precisionRecallPlot(*scores) : PlotContent{.hint = hint});
}

void MarksTab::adoptNearest(double recall) {
  const ThresholdPoint nearest = std::ranges::min(scorer_.result()->curve, {}, [&](const ThresholdPoint& point) {
    return std::pair(std::abs(point.tally.recall() - recall), -point.tally.score());
  });
  const auto settings = workspace_.project().settingsOf<Settings>(tuning());
  workspace_.document().tune(tuning(), {{settings.thresholdParameter().name, nearest.threshold}});
}

}  // namespace cairn::range
