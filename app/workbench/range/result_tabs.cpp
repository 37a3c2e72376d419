#include "app/workbench/range/result_tabs.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/project/range/project_method.h"
#include "app/workbench/range/marks_tab.h"
#include "app/workbench/range/range_plots.h"
#include "core/formats/text/qt_text.h"
#include "core/range/tuning.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"
#include "widgets/plot.h"
#include "widgets/table_view.h"

namespace cairn::range {

namespace {

/// The summary's rows in words, the most useful first.
Table consistencyTable(const ComparedRuns& compared) {
  const Table summary = summaryTable(compared.comparison, compared.kept ? &*compared.kept : nullptr);
  std::vector<Table::Row> rows;
  for (const auto& [measure, words] :
       {std::pair("one_to_one", "Consistency"), std::pair("one_to_one_chance", "… by chance"),
        std::pair("lmc", "The paper's measure (LMC)"), std::pair("lmc_chance", "… by chance"),
        std::pair("sum_of_squares", "Squared gaps of the error curves"),
        std::pair("landmarks_per_m", "Landmarks a metre")}) {
    for (size_t i = 0; i < summary.row_count; ++i) {
      if (summary.row(i)[0].text() == measure) rows.emplace_back(summary.row(i))[0] = words;
    }
  }
  std::vector<std::string> columns = summary.columns;
  std::ranges::replace(columns, std::string("other_mean"), std::string("kept_mean"));
  return Table::of(std::move(columns), std::move(rows));
}

/// Some of a table's columns, under other headings.
Table withColumns(const Table& table, const std::vector<std::pair<std::string, std::string>>& headings) {
  Table shown{{}, table.row_count};
  std::vector<size_t> places;
  for (const auto& [column, heading] : headings) {
    places.push_back(static_cast<size_t>(std::ranges::find(table.columns, column) - table.columns.begin()));
    shown.columns.push_back(heading);
  }
  shown.row = [table, places](size_t index) {
    const Table::Row all = table.row(index);
    Table::Row row;
    for (const size_t place : places) row.push_back(all.at(place));
    return row;
  };
  return shown;
}

Table passTable(const Table& pairs) {
  return withColumns(pairs, {{"run_a", "run"},
                             {"records_a", "records"},
                             {"run_b", "again_in"},
                             {"records_b", "its_records"},
                             {"length_m", "length_m"},
                             {"one_to_one", "consistency"},
                             {"one_to_one_chance", "by_chance"},
                             {"lmc", "paper's_lmc"}});
}

Table methodsInWords(const Table& methods) {
  Table shown = methods;
  std::ranges::replace(shown.columns, std::string("one_to_one"), std::string("consistency"));
  shown.row = [methods](size_t index) {
    Table::Row row = methods.row(index);
    if (row[0].text() == "level") row[0] = "level (the robust preset)";
    return row;
  };
  return shown;
}

}  // namespace

ResultTabs::ResultTabs(RangeState& state, const plan::MarkScorer& marks)
    : workspace_(state.workspace),
      session_(state.session),
      comparer_(state.comparer),
      tuner_(state.tuner),
      cutter_(state.cutter),
      landmarks_(new TableView("landmarks")),
      basis_(plainLabel()),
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
  basis_->setObjectName("basis");
  basis_->setWordWrap(true);
  basis_->setContentsMargins(6, 3, 6, 3);
  auto* consistency = new QWidget;
  stackRows(*consistency, {basis_, consistency_});
  consistency_->setToolTip(
      "Consistency is the share of landmarks that the other pass picks too: 1 for the same place, 0.7 at 0.2 m apart, "
      "0 from 0.6 m. Chance is what the same landmarks earn when slid along the path.");
  addTab(consistency, "Consistency");
  addTab(pairs_, "Passes");
  addTab(new MarksTab(workspace_, marks), "Marks");
  addTab(changes_, "Changes");
  addTab(makeMethodsTab(), "Methods");
  addTab(makeSweepTab(), "Sweep");
  addTab(makeTrainingTab(), "Training");
  landmarks_->setHint("No landmarks");
  pairs_->setHint("The ticked runs pass no stretch twice.");

  connect(landmarks_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    rows.empty() ? session_.clearSelection() : session_.select(workspace_.runs().current()->id, rows.front());
  });
  connect(pairs_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    if (!rows.empty()) showPair(rows.front());
  });
  connect(changes_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    if (!rows.empty()) workspace_.runs().cursor().moveTo(comparer_.result()->novelty.changes.at(rows.front()).record);
  });
  connect(&session_, &RangeSession::changed, this, &ResultTabs::showLandmarks);
  connect(&session_, &RangeSession::selectionChanged, this, &ResultTabs::showSelection);
  connect(&comparer_, &RunComparer::changed, this, &ResultTabs::showComparison);
  connect(&workspace_.runs(), &Runs::changed, this, &ResultTabs::showComparison);
  connect(&tuner_, &RangeTuner::sweepChanged, this, &ResultTabs::showSweep);
  connect(&state.workspace.document(), &Document::changed, this, &ResultTabs::showSettings);
  showLandmarks();
  showComparison();
  showSettings();
}

QWidget* ResultTabs::makeMethodsTab() {
  auto* start = new QPushButton("Compare all methods");
  methods_->setHint(
      "Trains each predictor on the ticked runs, and scores it with each detector on their passes. Right-click the "
      "table "
      "to export it.");
  connect(start, &QPushButton::clicked, &tuner_, &RangeTuner::compareMethods);
  connect(&tuner_, &RangeTuner::methodsChanged, this, [this, start] {
    methods_->setTable(tuner_.methods() != nullptr ? methodsInWords(*tuner_.methods()) : Table());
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

bool ResultTabs::showsChanges() const { return currentWidget() == changes_; }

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
  QString basis = toQt(comparer_.basis());
  if (!basis.isEmpty()) basis = basis.startsWith("the ") ? "T" + basis.mid(1) + "." : basis + ".";
  basis_->setText(basis);
  changes_->setHint(compared != nullptr && !compared->overlays.empty()
                        ? "This run differs nowhere from the other passes."
                        : "Tick another run of this route to find the places where this one differs.");
  consistency_->setTable(compared != nullptr ? consistencyTable(*compared) : Table());
  pairs_->setTable(compared != nullptr ? passTable(compared->pairs) : Table());
  changes_->setTable(compared != nullptr ? compared->changes : Table());
}

/// Selects one of its passes: that of the current run, if it has one.
void ResultTabs::showPair(size_t index) {
  const auto found = comparer_.passes();
  if (!found || index >= found->passes.pairs.size()) return;
  const PassPair& pair = found->passes.pairs[index];
  const RunId current = workspace_.runs().current()->id;
  const bool second = found->entries[pair.b].id == current;
  const RunEntry& run = found->entries[second ? pair.b : pair.a];
  const std::vector<double>& travel_m = second ? pair.b_m : pair.a_m;
  workspace_.choose(run.id);
  workspace_.runs().cursor().moveTo(nearestIndex(run.log.travelM(), travel_m.front()));
  cutter_.select(nearestIndex(run.log.travelM(), travel_m.front()), nearestIndex(run.log.travelM(), travel_m.back()));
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
    return sweep_->setContent({.hint = "A sweep shows density, and with repeated passes consistency, against one "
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
