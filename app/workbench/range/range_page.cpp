#include "app/workbench/range/range_page.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>

#include "app/project/range/demo_drive.h"
#include "app/workbench/log_options_dialog.h"
#include "app/workbench/project_tree.h"
#include "app/workbench/range/overview.h"
#include "app/workbench/range/path_view.h"
#include "app/workbench/range/range_plots.h"
#include "app/workbench/range/result_tabs.h"
#include "app/workbench/range/threshold_bar.h"
#include "app/workbench/range/waterfall.h"
#include "core/common/text.h"
#include "core/formats/text/qt_text.h"
#include "widgets/banner.h"
#include "widgets/layouts.h"
#include "widgets/plot.h"
#include "widgets/sensor_ring.h"
#include "widgets/splitter.h"

namespace cairn::range {

RangePage::RangePage(RangeState& state, const plan::PlanSession& plan)
    : state_(state),
      workspace_(state.workspace),
      session_(state.session),
      comparer_(state.comparer),
      marks_(state.workspace, state.session, plan),
      banner_(new Banner),
      channels_(new QComboBox(this)),
      waterfall_(new QCheckBox("Plot all sensors, as a waterfall", this)),
      overview_(new Overview(state)),
      ranges_(new Plot("ranges")),
      errors_(new Plot("error")),
      path_(new PathView),
      ring_(new SensorRing("ring")),
      results_(new ResultTabs(state, marks_)) {
  arrange();
  connectViews();
  connect(&session_, &RangeSession::changed, this, &RangePage::showResult);
  connect(&comparer_, &RunComparer::changed, this, &RangePage::showResult);
  connect(&marks_, &plan::MarkScorer::changed, this, &RangePage::showResult);
  connect(results_, &QTabWidget::currentChanged, this, &RangePage::showResult);
  connect(waterfall_, &QCheckBox::toggled, this, &RangePage::showResult);
  connect(&state.tuner, &RangeTuner::tuned, this, &RangePage::showStatus);
  connect(&session_, &RangeSession::selectionChanged, this, &RangePage::showSelection);
  connect(&state.workspace.runs().cursor(), &Cursor::moved, this, &RangePage::showCursor);
  showResult();
}

void RangePage::arrange() {
  QWidget* below = splitter("range/below", Qt::Horizontal, {{path_, 19}, {ring_, 15}, {results_, 66}});
  stackRows(*this, {banner_, new ThresholdBar(state_, marks_), overview_,
                    splitter("range/rows", Qt::Vertical, {{ranges_, 27}, {errors_, 33}, {below, 40}})});
}

QWidget* RangePage::makeSidePanel() {
  channels_->setObjectName("channel");
  channels_->setToolTip("Whose ranges the upper plot shows. The error is that of all.");
  auto* panel = new QWidget;
  auto* form = new QFormLayout(panel);
  form->setContentsMargins({});
  form->addRow("Plot the sensor", channels_);
  waterfall_->setObjectName("waterfall");
  form->addRow(waterfall_);
  return panel;
}

void RangePage::connectViews() {
  const auto select = [this](size_t landmark) { session_.select(workspace_.runs().current()->id, landmark); };
  for (const Plot* plot : {ranges_, errors_}) {
    connect(plot, &Plot::markerClicked, this, select);
    connect(plot, &Plot::viewMoved, this, &RangePage::moveView);
    connect(plot, &Plot::clicked, this, [this](double distance_m) {
      workspace_.runs().cursor().moveTo(nearestIndex(workspace_.runs().current()->log.travelM(), distance_m));
    });
  }
  connect(path_, &PathView::landmarkClicked, this, select);
  connect(path_, &PathView::recordClicked, &workspace_.runs().cursor(), &Cursor::moveTo);
  connect(channels_, &QComboBox::activated, this,
          [this](int index) { session_.watchChannel(static_cast<size_t>(index)); });
}

void RangePage::showResult() {
  const Analysis* analysis = session_.current();
  const ComparedRuns* compared = comparer_.result();
  if (analysis == nullptr) {
    for (Plot* plot : {ranges_, errors_}) plot->setContent({.hint = "No result yet"});
  } else {
    PlotContent ranges =
        waterfall_->isChecked() ? waterfallPlot(*analysis) : rangesPlot(*analysis, compared, results_->showsChanges());
    PlotContent errors = errorPlot(*analysis, compared, session_.kept());
    for (PlotContent* plot : {&ranges, &errors}) addMarks(*plot, visitsToMarks());
    ranges_->setContent(std::move(ranges));
    errors_->setContent(std::move(errors));
  }
  channels_->setEnabled(!waterfall_->isChecked());
  path_->setAnalysis(analysis);
  showChannels(analysis);
  showStatus();
  showCursor();
  showSelection();
}

void RangePage::showChannels(const Analysis* analysis) {
  if (analysis == nullptr) return;
  const std::vector<Channel>& channels = analysis->samples().channels;
  while (channels_->count() > std::ssize(channels)) channels_->removeItem(0);
  while (channels_->count() < std::ssize(channels)) channels_->addItem({});
  for (int i = 0; const Channel& channel : channels)
    channels_->setItemText(i++, QString("at %1°").arg(rounded(degrees(channel.mount.heading_rad), 1)));
  channels_->setCurrentIndex(static_cast<int>(analysis->prediction().watched_channel));
}

void RangePage::showStatus() {
  using Tone = Banner::Tone;
  const RunEntry* run = workspace_.runs().current();
  if (run == nullptr) return banner_->say({});
  const ItemId id = run->id;
  const RunOutcome* outcome = session_.find(id);
  const Analysis* analysis = session_.current();
  const Banner::Remedy train{"Train on what is open", [this] { results_->train(); }};
  if (!run->failure.empty()) {
    const Banner::Remedy options{"How to read it…", [this, id] { askForLogOptions(this, workspace_, id); }};
    const Banner::Remedy relink{"Relink…", [this, id] { askAndRelink(this, workspace_, id); }};
    const Banner::Remedy again{"Try again", [this, id] { workspace_.runs().reload(id); }};
    const Item* item = workspace_.project().find(id);
    banner_->say(toQt(run->failure), Tone::kProblem,
                 {item != nullptr && isPresent(item->file()) ? options : relink, again});
  } else if (!session_.failure().empty()) {
    banner_->say(toQt(session_.failure()), Tone::kProblem, {{"Try again", [this] { session_.retry(); }}});
  } else if (outcome != nullptr && outcome->wants_model) {
    banner_->say("These settings need a trained model, and the project has none for this predictor and these sensors.",
                 Tone::kProblem, {train});
  } else if (outcome != nullptr && !outcome->failure.empty()) {
    banner_->say(toQt(run->name + ": " + outcome->failure), Tone::kProblem);
  } else if (analysis != nullptr && analysis->method().model &&
             changesTheModel(analysis->method().model->settings, analysis->method().settings)) {
    banner_->say("The model in use was trained under other settings.", Tone::kNote, {train});
  } else if (const std::string tuned = state_.tuner.outcome(); !tuned.empty()) {
    banner_->say(toQt("Tune for me: " + tuned + "."));
  } else if (id == state_.demo.run()) {
    banner_->say("This robot is simulated. Drag Threshold to see its landmarks change, or open a log of your own.",
                 Tone::kNote, {{"Open…", [this] { Q_EMIT openRequested(); }}});
  } else {
    banner_->say(run->notes.empty() ? QString() : toQt(run->name + ": " + joined(run->notes, "; ")));
  }
}

void RangePage::showCursor() {
  const RunEntry* run = workspace_.runs().current();
  const Analysis* analysis = session_.current();
  if (analysis == nullptr) return ring_->clear();
  const RangeLog& log = run->isLive() ? analysis->log() : run->log;
  const size_t record = std::min(workspace_.runs().cursor().position(), log.size() - 1);
  std::vector<size_t> used;
  for (const Channel& channel : analysis->samples().channels)
    used.insert(used.end(), channel.sensors.begin(), channel.sensors.end());
  ring_->setReadings(log.rig(), log.rangesM(record), analysis->samples().reach_m, used);
  for (Plot* plot : std::initializer_list<Plot*>{overview_, ranges_, errors_}) plot->setCursorAt(log.travelM()[record]);
  const bool other_run = !std::exchange(viewed_, log).isSameRun(log);
  // As many samples as a plot can show apart.
  if (other_run) view_length_m_ = std::max(400 * analysis->method().settings.spacing_m, 1.0);
  if (std::exchange(followed_record_, record) == record && !other_run) return;
  path_->setRecord(record);
  followCursor(log.travelM()[record], *analysis, other_run);
}

void RangePage::followCursor(double distance_m, const Analysis& analysis, bool anew) {
  const Interval shown = errors_->view();
  const bool live = workspace_.runs().current()->isLive();
  if (!anew && !live && distance_m >= shown.from && distance_m <= shown.to) return;
  const Column<double>& travel_m = analysis.log().travelM();
  std::optional<Interval> view;
  if (view_length_m_ < analysis.log().lengthM()) {
    const double from_m =
        std::clamp(distance_m - 0.2 * view_length_m_, travel_m.front(), travel_m.back() - view_length_m_);
    view = Interval{from_m, from_m + view_length_m_};
  }
  setView(view);
}

void RangePage::setView(std::optional<Interval> view) {
  for (Plot* plot : {ranges_, errors_}) plot->setView(view);
  overview_->setInView(view);
}

std::vector<plan::Visit> RangePage::visitsToMarks() const {
  const plan::MarkScores* scores = marks_.result();
  for (size_t i = 0; scores != nullptr && i < scores->runs.size(); ++i) {
    if (scores->runs[i].id == workspace_.runs().current()->id) return scores->scores[i].visits;
  }
  return {};
}

void RangePage::moveView(std::optional<Interval> view) {
  view_length_m_ = view ? view->length() : std::numeric_limits<double>::infinity();
  setView(view);
}

void RangePage::showSelection() {
  for (Plot* plot : {ranges_, errors_}) plot->setSelectedMarker(session_.selected());
  path_->setSelected(session_.selected());
}

}  // namespace cairn::range
