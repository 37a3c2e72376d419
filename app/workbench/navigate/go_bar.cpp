#include "app/workbench/navigate/go_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include "app/workbench/navigate/place_menu.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"

namespace cairn::navigate {

GoBar::GoBar(NavigateState& state, QAction& hint_tool) : state_(state), text_(shrinkingLabel()) {
  text_->setObjectName("go-status");
  text_->setWordWrap(true);
  // So that the plan does not shift under the pointer when the text changes.
  setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 0, 6, 0);
  row->addWidget(text_, 1);
  Dispatcher& dispatcher = state.dispatcher;
  simulate_ = addButton("Simulate a robot", "Puts a simulated robot into this plan", [] {});
  simulate_->setMenu(new QMenu(simulate_));
  addSimulateActions(*simulate_->menu(), state, std::nullopt);
  keep_ = addButton("Keep this plan", "Adds it to the project, so that the robot can be sent to places on it",
                    [&state] { state.growing.keep(); });
  hint_ = addButton("Say where it is", "Then press on the robot's place, and drag the way that it faces",
                    [&hint_tool] { hint_tool.trigger(); });
  go_ = addButton("Go", "The robot drives under the safety guard. Space stops it.",
                  [&dispatcher] { dispatcher.confirm(); });
  cancel_ = addButton("Cancel", {}, [&dispatcher] { dispatcher.dismiss(); });
  pause_ = addButton("Pause", "The robot stands, and stays armed", [this] {
    state_.workspace.robots().reveal();
    if (mission() != nullptr) mission()->control->setPaused(!mission()->control->isPaused());
  });
  end_ = addButton("End", "Ends the trip or the round", [this] {
    if (mission() != nullptr) mission()->robot->endProcedure();
  });
  connect(&dispatcher, &Dispatcher::changed, this, &GoBar::refresh);
  connect(&state.growing, &GrowingPlan::changed, this, &GoBar::refresh);
  refresh();
}

QPushButton* GoBar::addButton(const QString& text, const QString& help, const std::function<void()>& act) {
  auto* button = new QPushButton(text);
  button->setObjectName("go-" + text.section(' ', 0, 0).toLower());
  button->setToolTip(help);
  // Space is the stop key, and must never press one of these.
  button->setFocusPolicy(Qt::NoFocus);
  connect(button, &QPushButton::clicked, this, [this, act] {
    act();
    refresh();
  });
  layout()->addWidget(button);
  return buttons_.emplace_back(button);
}

const Dispatcher::Mission* GoBar::mission() const {
  const Monitor::Watched* robot = state_.monitor.inControl();
  return robot != nullptr ? state_.dispatcher.missionOf(robot->robot) : nullptr;
}

GoBar::Line GoBar::line() const {
  if (const RunEntry* run = state_.growing.run()) {
    if (!state_.growing.failure().empty()) return {"No plan can be drawn: " + state_.growing.failure()};
    if (state_.growing.drawn()->poses.empty())
      return {fmt::format("Open a plan, or drive {}, and its plan grows here.", run->name)};
    return {fmt::format("The plan grows as {} drives.", run->name), {keep_}};
  }
  if (!state_.workspace.plans().hasScale()) return {};
  if (!state_.dispatcher.refusal().empty()) return {"Not possible: " + state_.dispatcher.refusal() + '.', {cancel_}};
  const Monitor::Watched* robot = state_.monitor.inControl();
  if (robot == nullptr) return {"Connect a robot, or simulate one, to send it to places on this plan.", {simulate_}};
  return lineOf(*robot);
}

GoBar::Line GoBar::lineOf(const Monitor::Watched& robot) const {
  if (const Dispatcher::Proposal* proposal = state_.dispatcher.proposal()) {
    go_->setText(robot.robot->state().armed ? "Go" : "Arm and go");
    return {
        fmt::format("Send {} {}? The path is {:.1f} m long.", robot.name, proposal->title, lengthOf(proposal->path)),
        {go_, cancel_}};
  }
  const locate::Estimate& estimate = robot.where.estimate;
  if (mission() != nullptr && mission()->ending.empty()) {
    pause_->setText(mission()->control->isPaused() ? "Resume" : "Pause");
    const int lap = mission()->report.lap;
    Line line{fmt::format("{}{}: {}.", robot.name, lap > 0 ? fmt::format(", lap {}", lap + 1) : "",
                          robot.robot->procedureStatus()),
              {pause_, end_}};
    if (!estimate.isLocated()) line.buttons.push_back(hint_);
    return line;
  }
  if (!state_.monitor.failure().empty()) return {"Robots cannot use this plan: " + state_.monitor.failure() + '.'};
  if (!state_.monitor.isOnPlan(robot)) return {"Preparing the plan…"};
  if (!robot.log.hasPoses()) return {robot.name + " has no odometry, so it cannot be located."};
  if (!estimate.isLocated()) {
    if (robot.robot->twin() != nullptr && !state_.simulator.livesInPlan(robot))
      return {robot.name + " lives in another world than this plan.", {simulate_, hint_}};
    return {fmt::format("{} {}. Drive it until it recognises its place, or say where it is.", robot.name,
                        estimate.status == locate::Status::kLost ? "is lost" : "does not know where it is yet"),
            {hint_}};
  }
  const std::string ended = mission() != nullptr ? "Last trip: " + mission()->ending + ". " : "";
  return {fmt::format("{}{} is located to {:.2f} m. Right-click a place or a mark to send it there.", ended, robot.name,
                      2 * estimate.sigmaM())};
}

void GoBar::refresh() {
  const Line shown = line();
  text_->setText(toQt(shown.text));
  for (QPushButton* button : buttons_) button->setVisible(std::ranges::count(shown.buttons, button) > 0);
  if (parentWidget() != nullptr) setVisible(!shown.text.empty());
}

}  // namespace cairn::navigate
