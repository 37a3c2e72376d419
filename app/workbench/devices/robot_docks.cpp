#include <QApplication>
#include <QDockWidget>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>

#include "app/project/robots.h"
#include "app/workbench/devices/hardware_actions.h"
#include "app/workbench/devices/robot_panel.h"
#include "app/workbench/devices/stop_bar.h"
#include "app/workbench/main_window.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

constexpr int kPanelWidthPx = 330;

/// The window's robot panels, their menu, and the stop button that serves them all. It also sees to it that one robot
/// has the controls: the one whose panel or run was last chosen, and never one that lies behind another's panel.
class RobotDocks final : public QObject {
 public:
  explicit RobotDocks(MainWindow& window)
      : QObject(&window), window_(window), robots_(window.workspace().robots()), stop_bar_(new StopBar(&window)) {
    window.addToolBar(Qt::TopToolBarArea, stop_bar_);
    window.installEventFilter(this);
    connect(stop_bar_, &StopBar::stopRequested, this, &RobotDocks::stopAll);
    connect(&window, &MainWindow::closing, this, &RobotDocks::stopAll);
    connect(&window, &QMainWindow::tabifiedDockWidgetActivated, this, &RobotDocks::followTab);
    // The focus also moves while the window is taken apart, when the robots are gone.
    connect(&window.workspace(), &QObject::destroyed, this, [this] { docked_.clear(); });
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focus) { followFocus(focus); });
    connect(&window.workspace().runs(), &Runs::changed, this, &RobotDocks::followRun);
    robots_.setPanels({.reveal = [this] { revealControlled(); },
                       .simulate = [this](const TwinOptions& options) { return simulate(options); },
                       .dismiss = [this](LiveRobot& robot) { dismiss(robot); }});
    // The window restores the toolbars of its last session after this.
    QMetaObject::invokeMethod(this, &RobotDocks::showState, Qt::QueuedConnection);

    QMenu& menu = window.menu("&Robot");
    menu.addAction("&Connect a robot…", Qt::CTRL | Qt::Key_R, this, [this] { addPanel(); });
    QMenu* twins = menu.addMenu("&Simulate a robot");
    for (const RobotTraits& traits : allDevices()) {
      twins->addAction(toQt(traits.title), this, [this, &traits] { simulate(robots_.twin_options(traits.kind)); });
    }
    addLinkMenu(menu);
    addHardwareActions(window, menu);
    menu.addAction("&Folder for recordings…", this, [&window] {
      if (const auto folder = askForFolder(&window, "Keep recordings in")) setRecordingsFolder(*folder);
    });
    menu.addSeparator();
    menu.addAction("S&top all robots\tSpace", this, &RobotDocks::stopAll);
  }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    if (event->type() != QEvent::Close) return false;
    if (watched == &window_) stopAll();
    // A copy, as the list is tidied while a question is open.
    for (const auto& [dock, panel] : std::vector(docked_)) {
      if (panel == nullptr || (watched != &window_ && watched != dock) || panel->askToKeepRun()) continue;
      event->ignore();
      return true;
    }
    return false;
  }

 private:
  struct Docked {
    QPointer<QDockWidget> dock;
    QPointer<RobotPanel> panel;

    /// Null unless it is connected, or trying to be.
    [[nodiscard]] LiveRobot* robot() const {
      LiveRobot* robot = panel != nullptr ? panel->robot() : nullptr;
      return robot != nullptr && robot->state().phase != Phase::kClosed ? robot : nullptr;
    }
    // A tab that lies behind another still counts as visible, and keeps the focus.
    [[nodiscard]] bool isInSight() const { return dock != nullptr && !dock->visibleRegion().isEmpty(); }
    void reveal() const { dock->raise(); }
  };

  void addLinkMenu(QMenu& menu) {
    QMenu* links = menu.addMenu("Simulated &link");
    const auto twin = [this] { return robots_.controlled() != nullptr ? robots_.controlled()->twin() : nullptr; };
    connect(&menu, &QMenu::aboutToShow, this, [links, twin] { links->setEnabled(twin() != nullptr); });
    const std::vector<std::pair<const char*, LinkFaults>> choices = {
        {"Prompt", {}},
        {"Wi-Fi: round trips of 0.09 to 0.15 s", {0.09, 0.06}},
        {"Slow: 0.6 s", {0.6}},
        {"Too slow: 1.5 s", {1.5}},
        {"Stalled to the robot", {.stalled_to_robot = true}},
        {"Stalled from the robot", {.stalled_from_robot = true}}};
    for (const auto& choice : choices) {
      links->addAction(choice.first, this, [twin, faults = choice.second] {
        if (twin() != nullptr) twin()->server().setFaults(faults);
      });
    }
  }

  RobotPanel& addPanel() {
    auto* panel = new RobotPanel(window_.workspace());
    auto* scroll = new QScrollArea;
    scroll->setWidget(panel);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setMinimumWidth(
        std::max(kPanelWidthPx, panel->minimumSizeHint().width() + scroll->verticalScrollBar()->sizeHint().width()));
    auto* dock = new QDockWidget(panel->title());
    dock->setObjectName(QString("robot %1").arg(++panel_count_));
    dock->setWidget(scroll);
    // No robot stays connected behind a closed panel.
    dock->setAttribute(Qt::WA_DeleteOnClose);
    dock->installEventFilter(this);
    dock->toggleViewAction()->setVisible(false);
    // A panel needs the whole height of a small screen, so it becomes a tab beside what is docked there.
    const auto others = window_.findChildren<QDockWidget*>();
    const auto neighbour = std::ranges::find_if(others, [this](QDockWidget* other) {
      return other->isVisible() && !other->isFloating() && window_.dockWidgetArea(other) == Qt::LeftDockWidgetArea;
    });
    window_.addDockWidget(Qt::LeftDockWidgetArea, dock);
    if (neighbour != others.end()) window_.tabifyDockWidget(*neighbour, dock);
    dock->show();
    dock->raise();
    docked_.push_back({dock, panel});

    connect(panel, &RobotPanel::updated, this, &RobotDocks::showState);
    connect(panel, &RobotPanel::controlsRequested, this, [this, dock, panel] { giveControls({dock, panel}); });
    connect(panel, &QObject::destroyed, this, &RobotDocks::showState, Qt::QueuedConnection);
    connect(panel, &RobotPanel::openRequested, this,
            [this](const Path& recording) { reportFailure(&window_, window_.open({recording})); });
    return *panel;
  }

  LiveRobot* simulate(const TwinOptions& options) {
    RobotPanel& panel = addPanel();
    panel.connectTwin(options);
    giveControls(docked_.back());
    return panel.robot();
  }

  void dismiss(LiveRobot& robot) {
    robot.leave();
    for (const auto& [dock, panel] : docked_) {
      if (panel != nullptr && panel->robot() == &robot) dock->deleteLater();
    }
  }

  void revealControlled() const {
    if (const Docked* docked = dockOf(robots_.controlled())) docked->reveal();
  }

  [[nodiscard]] const Docked* dockOf(const LiveRobot* robot) const {
    const auto found = std::ranges::find(docked_, robot, &Docked::robot);
    return robot != nullptr && found != docked_.end() ? &*found : nullptr;
  }

  void giveControls(const Docked& docked) {
    if (docked.robot() == nullptr || docked.robot() == robots_.controlled()) return;
    robots_.giveControls(docked.robot());
    // The pages then show the robot that they would move.
    Runs& runs = window_.workspace().runs();
    const bool shows_another =
        runs.current() != nullptr && runs.current()->isLive() && runs.current()->id != docked.panel->run();
    if (shows_another && docked.panel->run() != ItemId::kNone) runs.setCurrent(docked.panel->run());
  }

  void followTab(QDockWidget* dock) {
    const auto found = std::ranges::find(docked_, dock, [](const Docked& docked) { return docked.dock.data(); });
    if (found != docked_.end()) {
      giveControls(*found);
      found->panel->focusStick();
    } else if (dock->widget() != nullptr) {
      dock->widget()->setFocus();
    }
  }

  void followFocus(QWidget* focus) {
    for (const Docked& docked : docked_) {
      if (docked.isInSight() && docked.dock->isAncestorOf(focus)) giveControls(docked);
    }
  }

  void followRun() {
    const RunEntry* run = window_.workspace().runs().current();
    const Docked* chosen = run != nullptr ? dockOf(robots_.find(run->id)) : nullptr;
    if (chosen == nullptr || chosen->robot() == robots_.controlled()) return;
    robots_.giveControls(chosen->robot());
    if (firstInSight() != nullptr) chosen->reveal();
  }

  [[nodiscard]] const Docked* firstInSight() const {
    const auto found = std::ranges::find_if(
        docked_, [](const Docked& docked) { return docked.robot() != nullptr && docked.isInSight(); });
    return found != docked_.end() ? &*found : nullptr;
  }

  void settleControls() {
    const Docked* holder = dockOf(robots_.controlled());
    if (holder != nullptr && holder->isInSight()) return;
    if (const Docked* shown = firstInSight()) return giveControls(*shown);
    if (holder != nullptr) return;
    robots_.giveControls(nullptr);
    for (const Docked& docked : docked_) {
      if (robots_.controlled() == nullptr) giveControls(docked);
    }
  }

  void stopAll() {
    for (const Docked& docked : docked_) {
      if (docked.robot() != nullptr) docked.robot()->stop();
    }
  }

  void showState() {
    std::erase_if(docked_, [](const Docked& docked) { return docked.panel == nullptr; });
    settleControls();
    bool can_move = false;
    std::vector<StopBar::Line> lines;
    for (const Docked& docked : docked_) {
      docked.dock->setWindowTitle(docked.panel->title());
      const LiveRobot* robot = docked.panel->robot();
      if (robot == nullptr || (docked.robot() == nullptr && !robot->state().may_be_moving)) continue;
      const bool has_controls = robot == robots_.controlled();
      docked.panel->setSteerable(has_controls && docked.isInSight());
      const bool looks_about = !robot->procedureName().empty() || (robot->head() && robot->head()->isBusy());
      can_move |= docked.robot() != nullptr && (robot->state().armed || robot->state().may_be_moving || looks_about);
      lines.push_back({docked.panel->title(), docked.panel->activity(), has_controls});
    }
    stop_bar_->showState(lines, can_move);
  }

  MainWindow& window_;
  Robots& robots_;
  StopBar* stop_bar_;
  std::vector<Docked> docked_;
  int panel_count_ = 0;
};

const WindowPart kRobotDocks(+[](MainWindow& window) { new RobotDocks(window); });

}  // namespace
}  // namespace cairn::devices
