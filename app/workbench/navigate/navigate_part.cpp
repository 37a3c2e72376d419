#include <QMenu>
#include <QVBoxLayout>

#include "app/workbench/main_window.h"
#include "app/workbench/navigate/go_bar.h"
#include "app/workbench/navigate/growing_view.h"
#include "app/workbench/navigate/place_menu.h"
#include "app/workbench/navigate/robot_painter.h"
#include "app/workbench/navigate/robot_tools.h"
#include "app/workbench/navigate/round_panel.h"
#include "app/workbench/page_stack.h"
#include "app/workbench/plan/plan_page.h"
#include "app/workbench/plan/plan_view.h"

// Adds the live robots to the Floor plan page.
namespace cairn::navigate {
namespace {

void paintRobots(const NavigateState& state, QPainter& painter, const Viewport& viewport) {
  const PlanStore& store = state.workspace.plans();
  const plan::Frame frame = store.frame().value();
  const RobotPainter robots(painter, worldToView(frame, viewport));
  for (const Zone& zone : zonesOf(store.work().zones, frame)) robots.drawZone(zone);
  for (const Monitor::Watched& watched : state.monitor.robots()) {
    if (watched.robot == nullptr) continue;
    const auto truth = state.simulator.livesInPlan(watched) ? state.simulator.truthOf(watched.run) : std::nullopt;
    if (truth) robots.drawTruth(*truth);
    if (!state.monitor.isOnPlan(watched)) continue;
    robots.drawEstimate(watched);
    if (const Dispatcher::Mission* mission = state.dispatcher.missionOf(watched.robot)) robots.drawMission(*mission);
  }
  // Last, so that no name hides the path that is to be confirmed.
  if (const Dispatcher::Proposal* proposal = state.dispatcher.proposal()) robots.drawProposal(*proposal);
}

std::vector<LegendEntry> legendOfRobots(const NavigateState& state) {
  const std::vector<Monitor::Watched>& robots = state.monitor.robots();
  std::vector<LegendEntry> legend;
  if (!robots.empty()) legend.push_back({"Estimate", Symbol::kDot, Hue::kBlue});
  if (std::ranges::any_of(robots, [&](const auto& robot) { return state.simulator.livesInPlan(robot); })) {
    legend.push_back({"Truth", Symbol::kDot, Hue::kYellow});
  }
  if (!state.workspace.plans().work().zones.empty()) legend.push_back({"Keep out", Symbol::kPatch, Hue::kRed});
  return legend;
}

void extendPlanPage(plan::PlanPage& page, PageStates& states) {
  NavigateState& state = states.navigate();
  plan::PlanView& view = page.view();
  view.setOverlay({[&state](QPainter& painter, const Viewport& viewport) { paintRobots(state, painter, viewport); },
                   [&state] { return legendOfRobots(state); }});
  QObject::connect(&state.dispatcher, &Dispatcher::changed, &view, qOverload<>(&QWidget::update));
  page.addTool("Zone", Qt::Key_Z, "Keep robots off a zone: drag a rectangle, or click each corner and then the first.",
               zoneTool(states.plan(), view));
  QAction* hint =
      page.addTool("The robot is here", Qt::Key_H, "Press where the robot is, and drag the way that it faces.",
                   hintTool(states.plan(), state, view));
  const auto offer_hint = [&state, hint] { hint->setVisible(state.monitor.inControl() != nullptr); };
  QObject::connect(&state.monitor, &Monitor::changed, hint, offer_hint);
  offer_hint();
  page.addBar(new GoBar(state, *hint));
  page.addPanel(new RoundPanel(state));
  allowCarrying(state, view);

  view.setContextMenuPolicy(Qt::CustomContextMenu);
  QObject::connect(&view, &QWidget::customContextMenuRequested, &view, [&state, &view](QPoint at) {
    auto* menu = new QMenu(&view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addPlaceActions(*menu, state, view, at);
    menu->addActions(view.actions());
    menu->popup(view.mapToGlobal(at));
  });
  auto* cover = new QVBoxLayout(&view);
  cover->setContentsMargins({});
  cover->addWidget(new GrowingView(state));
}

// Pages are made when they are first shown.
void awaitPlanPage(MainWindow& window) {
  const auto extend = [&window, is_done = std::make_shared<bool>(false)] {
    auto* page = dynamic_cast<plan::PlanPage*>(window.pages().currentPage());
    if (page != nullptr && !std::exchange(*is_done, true)) extendPlanPage(*page, window.states());
  };
  QObject::connect(&window.pages(), &PageStack::pageChanged, &window, extend);
  extend();
}

const WindowPart kRobotsOnPlan(awaitPlanPage);

}  // namespace
}  // namespace cairn::navigate
