#include <QDockWidget>
#include <QMenu>
#include <QScrollArea>

#include "app/workbench/devices/robot_panel.h"
#include "app/workbench/devices/stop_bar.h"
#include "app/workbench/main_window.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

constexpr int kPanelWidthPx = 330;

/// The window's robot panels, their menu, and the stop button that serves them all.
class RobotDocks final : public QObject {
 public:
  explicit RobotDocks(MainWindow& window) : QObject(&window), window_(window), stop_bar_(new StopBar(&window)) {
    window.addToolBar(Qt::TopToolBarArea, stop_bar_);
    connect(stop_bar_, &StopBar::stopRequested, this, &RobotDocks::stopAll);
    connect(&window, &MainWindow::closing, this, &RobotDocks::stopAll);
    // The window restores the toolbars of its last session after this.
    QMetaObject::invokeMethod(this, &RobotDocks::showState, Qt::QueuedConnection);

    QMenu& menu = window.menu("&Robot");
    menu.addAction("&Connect a robot…", Qt::CTRL | Qt::Key_R, this, [this] { addPanel(); });
    QMenu* twins = menu.addMenu("&Simulate a robot");
    for (const RobotTraits& traits : allRobots()) {
      twins->addAction(toQt(traits.title), this, [this, &traits] { addPanel().connectTwin(traits.kind); });
    }
    menu.addAction("&Folder for recordings…", this, [&window] {
      if (const auto folder = askForFolder(&window, "Keep recordings in")) setRecordingsFolder(*folder);
    });
    menu.addSeparator();
    menu.addAction("S&top all robots\tSpace", this, &RobotDocks::stopAll);
  }

 private:
  struct Docked {
    QPointer<QDockWidget> dock;
    QPointer<RobotPanel> panel;
  };

  RobotPanel& addPanel() {
    auto* panel = new RobotPanel(window_.workspace());
    auto* scroll = new QScrollArea;
    scroll->setWidget(panel);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setMinimumWidth(kPanelWidthPx);
    auto* dock = new QDockWidget(panel->title());
    dock->setObjectName(QString("robot %1").arg(++panel_count_));
    dock->setWidget(scroll);
    // No robot stays connected behind a closed panel.
    dock->setAttribute(Qt::WA_DeleteOnClose);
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
    connect(panel, &QObject::destroyed, this, &RobotDocks::showState, Qt::QueuedConnection);
    connect(panel, &RobotPanel::openRequested, this,
            [this](const Path& recording) { reportFailure(&window_, window_.open({recording / "ranges.csv"})); });
    return *panel;
  }

  void stopAll() {
    for (const Docked& docked : docked_) {
      if (docked.panel != nullptr && docked.panel->robot() != nullptr) docked.panel->robot()->stop();
    }
  }

  void showState() {
    std::erase_if(docked_, [](const Docked& docked) { return docked.panel == nullptr; });
    bool can_move = false;
    QStringList parts;
    for (const auto& [dock, panel] : docked_) {
      dock->setWindowTitle(panel->title());
      const LiveRobot* robot = panel->robot();
      if (robot == nullptr || robot->state().phase == Phase::kClosed) continue;
      const RobotState& state = robot->state();
      const bool looks_about = !robot->procedureName().empty() || (robot->head() && robot->head()->isBusy());
      can_move |= state.armed || state.may_be_moving || looks_about;
      QString part = panel->title() + (state.armed ? ": armed" : ": disarmed");
      if (state.phase == Phase::kReconnecting) part += ", link lost";
      if (robot->isRecording()) part += ", recording";
      parts << part;
    }
    stop_bar_->showState(!parts.empty(), can_move, (can_move ? "Space stops.   " : "") + parts.join("   ·   "));
  }

  MainWindow& window_;
  StopBar* stop_bar_;
  std::vector<Docked> docked_;
  int panel_count_ = 0;
};

const WindowPart kRobotDocks(+[](MainWindow& window) { new RobotDocks(window); });

}  // namespace
}  // namespace cairn::devices
