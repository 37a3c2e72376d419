#pragma once

#include "app/project/plan/mark_scorer.h"
#include "app/project/range/range_state.h"
#include "app/workbench/page.h"
#include "widgets/plot_content.h"

class QCheckBox;
class QComboBox;

namespace cairn {
class Banner;
class Plot;
class SensorRing;
}  // namespace cairn

namespace cairn::range {

class Overview;
class PathView;
class ResultTabs;

class RangePage : public Page {
  Q_OBJECT

 public:
  RangePage(RangeState& state, const plan::PlanSession& plan);

  [[nodiscard]] bool isEmpty() const override { return workspace_.runs().all().empty(); }
  [[nodiscard]] Cursor* transportCursor() override { return &workspace_.runs().cursor(); }
  [[nodiscard]] QWidget* makeSidePanel() override;

 private:
  void arrange();
  void connectViews();
  void showResult();
  void showChannels(const Analysis* analysis);
  void showStatus();
  void showCursor();
  void showSelection();
  [[nodiscard]] std::vector<plan::Visit> visitsToMarks() const;
  void setView(std::optional<Interval> view);
  void moveView(std::optional<Interval> view);
  void followCursor(double distance_m, const Analysis& analysis, bool anew);

  RangeState& state_;
  Workspace& workspace_;
  RangeSession& session_;
  RunComparer& comparer_;
  plan::MarkScorer marks_;
  Banner* banner_;
  QComboBox* channels_;
  QCheckBox* waterfall_;
  Overview* overview_;
  Plot* ranges_;
  Plot* errors_;
  PathView* path_;
  SensorRing* ring_;
  ResultTabs* results_;
  /// The run that the plots' view was chosen for.
  RangeLog viewed_;
  /// Of the view; infinite for all of the run.
  double view_length_m_ = 0;
  size_t followed_record_ = 0;
};

}  // namespace cairn::range
