#include "app/workbench/range/result_tabs.h"

#include <QComboBox>
#include <QPushButton>

#include "app/project/range/project_method.h"
#include "app/workbench/range/range_plots.h"
#include "core/formats/text/qt_text.h"
#include "core/range/tuning.h"
#include "widgets/layouts.h"
#include "widgets/plot.h"
#include "widgets/table_view.h"

namespace cairn::range {

ResultTabs::ResultTabs(RangeState& state)
    : workspace_(state.workspace),
      session_(state.session),
      comparer_(state.comparer),
      tuner_(state.tuner),
      landmarks_(new TableView("landmarks")),
      consistency_(new TableView("consistency")),
      pairs_(new TableView("pairs")),
      changes_(new TableView("changes")),
      methods_(new TableView("methods")),
      swept_(new QComboBox),
      sweep_(new Plot("sweep")),
      train_(new QPushButton("Train on the ticked runs")),
      loss_(new Plot("loss")) {
  setObjectName("results");
  setDocumentMode(true);
  addTab(landmarks_, "Landmarks");
  addTab(consistency_, "Consistency");
  addTab(pairs_, "Pairs");
  addTab(changes_, "Changes");
  addTab(makeMethodsTab(), "Methods");
  addTab(makeSweepTab(), "Sweep");
  addTab(makeTrainingTab(), "Training");
  landmarks_->setHint("No landmarks");
  for (TableView* view : {consistency_, pairs_})
    view->setHint("Open two or more runs of one route to see how alike their landmarks are.");

  connect(landmarks_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    rows.empty() ? session_.clearSelection() : session_.select(workspace_.runs().current()->id, rows.front());
  });
  connect(changes_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    if (!rows.empty()) workspace_.runs().cursor().moveTo(comparer_.result()->novelty.changes.at(rows.front()).record);
  });
  connect(&session_, &RangeSession::changed, this, &ResultTabs::showLandmarks);
  connect(&session_, &RangeSession::selectionChanged, this, &ResultTabs::showSelection);
  connect(&comparer_, &RunComparer::changed, this, &ResultTabs::showComparison);
  connect(&tuner_, &RangeTuner::sweepChanged, this, &ResultTabs::showSweep);
  connect(&state.workspace.document(), &Document::changed, this, &ResultTabs::showSettings);
  showLandmarks();
  showComparison();
  showSettings();
}

QWidget* ResultTabs::makeMethodsTab() {
  auto* start = new QPushButton("Compare all methods");
  methods_->setHint(
      "Trains each predictor on the ticked runs of one route, and scores it with each detector. Right-click the table "
      "to export it.");
  connect(start, &QPushButton::clicked, &tuner_, &RangeTuner::compareMethods);
  connect(&tuner_, &RangeTuner::methodsChanged, this, [this, start] {
    methods_->setTable(tuner_.methods() != nullptr ? *tuner_.methods() : Table());
    start->setHidden(tuner_.methods() != nullptr);
  });
  return withControls({start}, {methods_});
}

QWidget* ResultTabs::makeSweepTab() {
  auto* start = new QPushButton("Sweep");
  start->setObjectName("start-sweep");
  swept_->setObjectName("swept");
  swept_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(start, &QPushButton::clicked, this,
          [this] { tuner_.startSweep(*Settings::schema().find(swept_->currentData().toString().toStdString())); });
  connect(sweep_, &Plot::clicked, this, &ResultTabs::adoptNearest);
  return withControls({swept_, start}, {sweep_});
}

QWidget* ResultTabs::makeTrainingTab() {
  train_->setObjectName("train");
  connect(train_, &QPushButton::clicked, this, &ResultTabs::train);
  return withControls({train_}, {loss_});
}

void ResultTabs::train() {
  tuner_.train();
  setCurrentWidget(loss_->parentWidget());
}

void ResultTabs::showLandmarks() {
  const Analysis* analysis = session_.current();
  landmarks_->setTable(landmarkTable(analysis != nullptr ? *analysis : Analysis()));
  showSelection();
  const bool trained = analysis != nullptr && analysis->method().model;
  loss_->setContent(
      trained
          ? lossPlot(*analysis->method().model)
          : PlotContent{
                .hint = "The paper's perceptrons and its Kalman detector need a model. The robust preset needs none."});
}

void ResultTabs::showSelection() { landmarks_->markRow(session_.selected()); }

void ResultTabs::showComparison() {
  const ComparedRuns* compared = comparer_.result();
  changes_->setHint(compared != nullptr
                        ? "This run differs nowhere from the other ticked runs."
                        : "Open reference runs of this route to find the places where this one differs.");
  consistency_->setTable(compared != nullptr
                             ? summaryTable(compared->comparison, compared->pinned ? &*compared->pinned : nullptr)
                             : Table());
  pairs_->setTable(compared != nullptr ? pairTable(compared->comparison, compared->names) : Table());
  changes_->setTable(compared != nullptr ? compared->changes : Table());
}

void ResultTabs::showSettings() {
  const Values values = workspace_.project().valuesOf(tuning());
  const auto settings = workspace_.project().settingsOf<Settings>(tuning());
  train_->setEnabled(settings.needsModel());
  std::vector<const Parameter*> sweepable;
  QStringList names;
  for (const Parameter& parameter : Settings::schema().parameters) {
    if (!parameter.isUsed(values) || sweepValues(parameter, 2).empty()) continue;
    sweepable.push_back(&parameter);
    names << toQt(parameter.name);
  }
  if (names != swept_->property("names").toStringList()) {
    const QVariant chosen = swept_->currentData();
    swept_->setProperty("names", names);
    swept_->clear();
    for (const Parameter* parameter : sweepable) swept_->addItem(toQt(parameter->label), toQt(parameter->name));
    swept_->setCurrentIndex(
        swept_->findData(names.contains(chosen.toString()) ? chosen : toQt(settings.thresholdParameter().name)));
  }
  showSweep();
}

void ResultTabs::showSweep() {
  const Sweep* sweep = tuner_.sweep();
  if (sweep == nullptr) {
    return sweep_->setContent({.hint = "A sweep shows density, and with several runs consistency, against one "
                                       "parameter. A click adopts a value."});
  }
  PlotContent content = sweepPlot(*sweep);
  content.simulated = workspace_.runs().current() != nullptr && workspace_.runs().current()->log.rig().simulated;
  sweep_->setContent(std::move(content));
  sweep_->setCursorAt(sweepX(*sweep, workspace_.project().valuesOf(tuning()).at(sweep->parameter->name)));
}

void ResultTabs::adoptNearest(double x) {
  const Sweep& sweep = *tuner_.sweep();
  const auto nearest = std::ranges::min_element(
      sweep.points, {}, [&](const SweepPoint& point) { return std::abs(sweepX(sweep, point.value) - x); });
  tuner_.adopt(static_cast<size_t>(nearest - sweep.points.begin()));
}

}  // namespace cairn::range
