#include "app/workbench/stereo/inner_tabs.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <numeric>

#include "app/workbench/stereo/map_browser.h"
#include "widgets/layouts.h"
#include "widgets/picture_view.h"
#include "widgets/table_view.h"

namespace cairn::stereo {
namespace {

/// With the number and the distance first, which would otherwise lie beyond the edge of a small screen.
Table distancesFirst(const Table& table) {
  static const std::vector<std::string> kFirst = {"id", "distance_m", "sigma_m", "azimuth_deg", "elevation_deg"};
  std::vector<size_t> order(table.columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t column) { return std::ranges::find(kFirst, table.columns[column]); });
  const auto reordered = [order](const auto& cells) {
    auto moved = cells;
    for (size_t i = 0; i < order.size(); ++i) moved[i] = cells[order[i]];
    return moved;
  };
  return {reordered(table.columns), table.row_count,
          [row = table.row, reordered](size_t index) { return reordered(row(index)); }};
}

}  // namespace

InnerTabs::InnerTabs(StereoSession& session)
    : session_(session),
      table_(new TableView("stereo-landmarks")),
      maps_(new MapBrowser),
      eye_(new QComboBox),
      fields_{new PictureView("left-field"), new PictureView("right-field")},
      run_(new QPushButton("Run")),
      step_(new QPushButton("Step")),
      leave_(new QPushButton("Show the result")),
      iteration_(shrinkingLabel()) {
  setObjectName("stereo-tabs");
  setDocumentMode(true);
  table_->setHint("No landmarks");
  addTab(table_, "Landmarks");
  addTab(makeMapsTab(), "Feature maps");
  addTab(makeFieldsTab(), "Neural fields");
  connect(table_, &TableView::rowsChosen, this, [this](const std::vector<size_t>& rows) {
    if (!rows.empty()) Q_EMIT landmarkChosen(rows.front());
  });
}

QWidget* InnerTabs::makeMapsTab() {
  eye_->setObjectName("maps-eye");
  eye_->addItems({"Left eye", "Right eye"});
  connect(eye_, &QComboBox::activated, this,
          [this](int eye) { maps_->present(session_.snapshot(), static_cast<Eye>(eye), explanation_); });
  QLabel* description = shrinkingLabel();
  connect(maps_, &MapBrowser::described, description, &QLabel::setText);
  return withControls({eye_, description}, {maps_});
}

QWidget* InnerTabs::makeFieldsTab() {
  run_->setObjectName("run-fields");
  run_->setCheckable(true);
  run_->setToolTip("Lets the fields compete from rest, slowly enough to watch.");
  step_->setToolTip("One iteration of both fields.");
  step_->setAutoRepeat(true);
  leave_->setToolTip("Back to the finished landmarks.");
  iteration_->setObjectName("iteration");
  connect(run_, &QPushButton::clicked, &session_, &StereoSession::runFields);
  connect(step_, &QPushButton::clicked, this, [this] {
    session_.runFields(false);
    session_.stepFields();
  });
  connect(leave_, &QPushButton::clicked, &session_, &StereoSession::leaveFields);
  for (PictureView* field : fields_) {
    field->setHint("Press Run or Step to see the activity.");
    field->setToolTip("The activity u, from black at -1.5 through red at 0 to pale yellow at 1.5.");
  }
  return withControls({run_, step_, leave_, iteration_}, {fields_[kLeft], fields_[kRight]});
}

void InnerTabs::showFields() {
  const Snapshot& snapshot = *session_.snapshot();
  for (const Eye eye : kEyes) {
    fields_[eye]->setPicture(snapshot.activity[eye]);
    fields_[eye]->setLegend({{eye == kLeft ? "left u" : "right u", Symbol::kPatch, Hue::kOrange}}, snapshot.simulated);
    fields_[eye]->setTable(snapshot.table);
  }
  for (QPushButton* button : {run_, step_})
    button->setEnabled((snapshot.eyes && !session_.isTakenOver()) || session_.areFieldsRunning());
  run_->setChecked(session_.areFieldsRunning());
  leave_->setEnabled(session_.isWatchingFields());
  iteration_->setText(snapshot.activity[kLeft].isNull()
                          ? QString()
                          : QString("Iteration %1; %2 found").arg(snapshot.field_steps).arg(snapshot.landmarks.size()));
}

void InnerTabs::present(const std::optional<Explanation>& explanation, std::optional<size_t> selected) {
  explanation_ = explanation;
  if (std::exchange(listed_, session_.snapshot()) != session_.snapshot())
    table_->setTable(distancesFirst(listed_->table));
  for (int tab = 1; tab < count(); ++tab) setTabEnabled(tab, !listed_->is_stored_scan);
  table_->markRow(selected);
  maps_->present(listed_, static_cast<Eye>(eye_->currentIndex()), explanation);
  showFields();
}

}  // namespace cairn::stereo
