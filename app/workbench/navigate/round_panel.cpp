#include "app/workbench/navigate/round_panel.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>

#include "app/project/route/route_session.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn::navigate {

RoundPanel::RoundPanel(NavigateState& state)
    : state_(state),
      store_(state.workspace.plans()),
      form_(new QFormLayout(this)),
      stops_(new QListWidget),
      wait_(new QDoubleSpinBox),
      editing_(new QWidget),
      advice_(plainLabel("Right-click the plan or a mark to add a stop.")),
      add_route_(makeButton("Add a taught route", "Adds a route that lies on this plan as a leg of the round", [] {})),
      changes_(plainLabel()),
      drift_(new QDoubleSpinBox) {
  stops_->setObjectName("round-stops");
  stops_->setFixedHeight(5 * fontMetrics().lineSpacing() + 6);
  wait_->setObjectName("round-wait");
  wait_->setAccessibleName("Wait at the selected stop");
  wait_->setRange(0, 86'400);
  wait_->setDecimals(0);
  wait_->setPrefix("Wait ");
  wait_->setSuffix(" s");
  wait_->setKeyboardTracking(false);
  wait_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  drift_->setObjectName("drift");
  drift_->setRange(0, 20);
  drift_->setDecimals(1);
  drift_->setSuffix(" ×");
  drift_->setValue(state.simulator.drift());
  drift_->setToolTip(plainTip("At 1, the simulated wheels err by about 1% of the distance and 0.3 degrees a metre."));
  changes_->setObjectName("round-changes");
  for (QLabel* label : {advice_, changes_}) label->setWordWrap(true);

  auto* grid = new QGridLayout(editing_);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setSpacing(3);
  grid->addWidget(stops_, 0, 0, 1, 6);
  grid->addWidget(wait_, 1, 0, 1, 2);
  const auto raise = [](std::vector<RoundStop>& round, size_t row) {
    if (row > 0) std::swap(round[row], round[row - 1]);
  };
  const auto remove = [](std::vector<RoundStop>& round, size_t row) {
    round.erase(round.begin() + static_cast<ptrdiff_t>(row));
  };
  grid->addWidget(makeButton("Earlier", "Moves the selected stop up",
                             [=, this] {
                               editStop("Move a stop", raise);
                               stops_->setCurrentRow(std::max(stops_->currentRow() - 1, 0));
                             }),
                  1, 2, 1, 2);
  grid->addWidget(
      makeButton("Remove", "Takes the selected stop off the round", [=, this] { editStop("Remove a stop", remove); }),
      1, 4, 1, 2);
  grid->addWidget(
      makeButton("Drive once…", "Shows the path through the stops", [&state] { state.dispatcher.proposeRound(false); }),
      2, 0, 1, 3);
  grid->addWidget(makeButton("Patrol…", "The same, lap after lap until you end it",
                             [&state] { state.dispatcher.proposeRound(true); }),
                  2, 3, 1, 3);

  form_->setContentsMargins(0, 0, 0, 12);
  for (QWidget* row : std::initializer_list<QWidget*>{headingLabel("Round"), advice_, editing_, add_route_, changes_})
    form_->addRow(row);
  form_->addRow("Simulated drift", drift_);

  add_route_->setMenu(new QMenu(add_route_));
  connect(add_route_->menu(), &QMenu::aboutToShow, this, [this] {
    add_route_->menu()->clear();
    for (const Item& route : state_.workspace.project().itemsOf(route::kRouteKind)) {
      QAction* action =
          add_route_->menu()->addAction(toQt(route.name).replace('&', "&&"), [this, id = RouteId(route.id)] {
            store_.edit("Add a route to the round", [&](PlanWork& work) { work.round.push_back({.route = id}); });
          });
      action->setEnabled(state_.dispatcher.isOnPlan(route));
    }
  });
  connect(wait_, &QDoubleSpinBox::valueChanged, this, [this](double wait_s) {
    editStop("Set a stop's wait", [=](std::vector<RoundStop>& round, size_t row) { round[row].wait_s = wait_s; });
  });
  connect(drift_, &QDoubleSpinBox::valueChanged, this, [this](double factor) { state_.simulator.setDrift(factor); });
  connect(stops_, &QListWidget::currentRowChanged, this, &RoundPanel::showStops);
  connect(&state.workspace.document(), &Document::changed, this, &RoundPanel::showStops);
  connect(&store_, &PlanStore::changed, this, &RoundPanel::showStops);
  connect(&state.dispatcher, &Dispatcher::changed, this, &RoundPanel::showRobot);
  showStops();
  showRobot();
}

QPushButton* RoundPanel::makeButton(const QString& text, const QString& help, const std::function<void()>& act) {
  auto* button = new QPushButton(text);
  button->setToolTip(help);
  button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(button, &QPushButton::clicked, this, act);
  return button;
}

void RoundPanel::editStop(const QString& what, const std::function<void(std::vector<RoundStop>&, size_t)>& change) {
  const auto row = static_cast<size_t>(stops_->currentRow());
  if (row < store_.work().round.size()) store_.edit(what, [&](PlanWork& work) { change(work.round, row); });
}

void RoundPanel::showStops() {
  const std::vector<RoundStop>& round = store_.work().round;
  const QSignalBlocker quiet_list(stops_);
  const QSignalBlocker quiet_wait(wait_);
  const int count = static_cast<int>(round.size());
  const int row = count > stops_->count() ? count - 1 : std::min(stops_->currentRow(), count - 1);
  while (stops_->count() > count) delete stops_->takeItem(count);
  while (stops_->count() < count) stops_->addItem("");
  for (int i = 0; const RoundStop& stop : round) {
    const std::string name = state_.dispatcher.nameOf(stop);
    stops_->item(i)->setText(toQt(fmt::format("{}. {}{}", i + 1, name.empty() ? "(deleted)" : name,
                                              stop.wait_s > 0 ? fmt::format(", wait {} s", stop.wait_s) : "")));
    ++i;
  }
  if (row != stops_->currentRow()) stops_->setCurrentRow(row);
  wait_->setEnabled(row >= 0);
  wait_->setValue(row >= 0 ? round[static_cast<size_t>(row)].wait_s : 0);
  advice_->setVisible(round.empty());
  editing_->setVisible(!round.empty());
  add_route_->setVisible(!state_.workspace.project().itemsOf(route::kRouteKind).empty());
  setEnabled(store_.hasScale());
}

void RoundPanel::showRobot() {
  const Monitor::Watched* robot = state_.monitor.inControl();
  const Dispatcher::Mission* mission = robot != nullptr ? state_.dispatcher.missionOf(robot->robot) : nullptr;
  const bool has_lap = mission != nullptr && mission->report.lap > 0;
  if (has_lap) {
    const size_t count = mission->report.changes.size();
    changes_->setText(count == 0 ? "The last lap found no change."
                                 : QString("The last lap found %1, ringed on the plan.")
                                       .arg(count == 1 ? "a change" : QString("%1 changes").arg(count)));
  }
  changes_->setVisible(has_lap);
  form_->setRowVisible(drift_, robot != nullptr && robot->robot->twin() != nullptr);
}

}  // namespace cairn::navigate
