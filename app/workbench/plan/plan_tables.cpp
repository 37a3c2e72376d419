#include "app/workbench/plan/plan_tables.h"

#include "app/project/plan/placing.h"
#include "core/formats/plan/mark_file.h"
#include "widgets/table_view.h"

namespace cairn::plan {

PlanTables::PlanTables(PlanState& state)
    : store_(state.workspace.plans()),
      session_(state.session),
      ranges_(state.ranges),
      editor_(state.marks),
      marks_(new TableView("marks")),
      landmarks_(new TableView("placed-landmarks")),
      clusters_(new TableView("clusters")),
      scores_(new TableView("score")) {
  setObjectName("plan-tables");
  setDocumentMode(true);
  addTab(marks_, "Marks");
  addTab(landmarks_, "Picked landmarks");
  addTab(clusters_, "Clusters");
  addTab(scores_, "Score");
  marks_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  landmarks_->setHint("Open a range log to see its landmarks here.");
  clusters_->setHint("Where several placed passes pick a landmark at one place, a cluster forms.");
  scores_->setHint("Mark the true landmarks, and the picked ones are scored against them.");

  connect(marks_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    std::set<int> ids;
    for (const size_t row : rows) ids.insert(store_.work().marks.at(row).id);
    editor_.select(ids);
    if (const Mark* mark = editor_.single()) Q_EMIT placeChosen(mark->at);
  });
  connect(landmarks_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    if (!rows.empty() && session_.current() != nullptr) ranges_.select(session_.current()->id, rows.front());
  });
  connect(clusters_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    if (!rows.empty())
      Q_EMIT placeChosen(store_.frame()->toPixel(session_.clusters().at(rows.front()).centre.position));
  });
  connect(&store_, &PlanStore::changed, this, &PlanTables::showMarks);
  connect(&editor_, &MarkEditor::selectionChanged, this, &PlanTables::showMarks);
  connect(&session_, &PlanSession::runsChanged, this, &PlanTables::showLandmarks);
  connect(&ranges_, &range::RangeSession::selectionChanged, this, &PlanTables::showLandmarks);
  connect(&session_, &PlanSession::scoresChanged, this, &PlanTables::showScores);
  showMarks();
  showLandmarks();
  showScores();
}

void PlanTables::showMarks() {
  const std::vector<Mark>& marks = store_.work().marks;
  marks_->setHint(store_.hasScale() ? "Choose the Mark tool and click on the plan, or accept a picked landmark."
                                    : "Marks are listed in metres, once the plan has a scale.");
  marks_->setTable(store_.hasScale() ? markTable(marks, *store_.frame()) : Table());
  marks_->resizeColumnsToContents();
  std::vector<size_t> rows;
  for (size_t row = 0; store_.hasScale() && row < marks.size(); ++row) {
    if (editor_.selection().contains(marks[row].id)) rows.push_back(row);
  }
  marks_->markRows(rows);
}

void PlanTables::showLandmarks() {
  const PlacedRun* run = session_.current();
  landmarks_->setTable(placedLandmarkTable(run != nullptr ? std::vector{run->outing} : std::vector<Outing>()));
  landmarks_->markRow(ranges_.selected());
}

void PlanTables::showScores() {
  clusters_->setTable(clusterTable(session_.clusters()));
  scores_->setTable(scoreTable(session_.scores()));
}

}  // namespace cairn::plan
