#include "app/workbench/navigate/place_menu.h"

#include <QMenu>

#include "app/workbench/plan_backdrop.h"
#include "core/formats/text/qt_text.h"

namespace cairn::navigate {
namespace {

constexpr double kMarkGrabPx = 12;

/// In a menu, an ampersand would mark a shortcut.
QString menuText(const std::string& text) { return toQt(text).replace('&', "&&").replace('\t', ' '); }

const plan::Mark* markNear(const PlanWork& work, plan::Pixel at, double within_px) {
  const plan::Mark* nearest = nullptr;
  for (const plan::Mark& mark : work.marks) {
    if (mark.kind == plan::Mark::Kind::kRejected || pixelsBetween(mark.at, at) > within_px) continue;
    within_px = pixelsBetween(mark.at, at);
    nearest = &mark;
  }
  return nearest;
}

void addStop(PlanStore& store, int mark, plan::Pixel at) {
  store.edit("Add a stop to the round", [&](PlanWork& work) {
    const auto is_taken = [&](const std::string& name) {
      return std::ranges::count(work.marks, name, &plan::Mark::name) > 0;
    };
    size_t number = work.round.size() + 1;
    while (is_taken(fmt::format("Stop {}", number))) ++number;
    work.round.push_back(
        {mark != 0 ? mark : plan::addMark(work.marks, {.at = at, .name = fmt::format("Stop {}", number)})});
  });
}

void addZoneActions(QMenu& menu, PlanStore& store, plan::Pixel at) {
  for (const std::vector<plan::Pixel>& zone : store.work().zones) {
    QPolygonF corners;
    for (const plan::Pixel corner : zone) corners << toScene(corner);
    if (!corners.containsPoint(toScene(at), Qt::OddEvenFill)) continue;
    menu.addAction("Remove this keep-out zone", [&store, zone] {
      store.edit("Remove a keep-out zone", [&](PlanWork& work) { std::erase(work.zones, zone); });
    });
    return;
  }
}

}  // namespace

void addSimulateActions(QMenu& menu, NavigateState& state, std::optional<Point> place) {
  for (const devices::RobotTraits& traits : devices::allRobots()) {
    if (traits.limit.isZero()) continue;
    menu.addAction(menuText(traits.title),
                   [&state, kind = traits.kind, place] { state.simulator.simulate(kind, place); });
  }
}

void addPlaceActions(QMenu& menu, NavigateState& state, const Canvas& view, QPointF in_view) {
  PlanStore& store = state.workspace.plans();
  if (!store.hasScale()) return;
  const plan::Pixel at = toPixel(view.viewport().toScene(in_view));
  const plan::Frame frame = *store.frame();
  const Point place = frame.toWorld(at);
  const plan::Mark* mark = markNear(store.work(), at, kMarkGrabPx / view.viewport().zoom());
  const Monitor::Watched* robot = state.monitor.inControl();
  if (robot != nullptr) {
    const Goal goal = mark != nullptr ? Goal::ofMark(goalNameOf(*mark), frame.toWorld(mark->at))
                                      : Goal{place, fmt::format("the place {:.1f}, {:.1f}", place.x_m, place.y_m)};
    menu.addAction(menuText(fmt::format("Send {} {}…", robot->name, mark != nullptr ? "to " + goal.name : "here")),
                   [&state, goal] { state.dispatcher.proposeGoal(goal); });
  }
  menu.addAction(menuText(mark != nullptr ? fmt::format("Add {} to the round", goalNameOf(*mark))
                                          : "Add a stop of the round here"),
                 [&store, id = mark != nullptr ? mark->id : 0, at] { addStop(store, id, at); });
  addZoneActions(menu, store, at);
  menu.addSeparator();
  Simulator& simulator = state.simulator;
  if (robot != nullptr && simulator.livesInPlan(*robot)) {
    menu.addAction("Drop a box here", [&simulator, place] { simulator.dropBox(place); });
    menu.addAction("Let a person walk from here", [&simulator, place] { simulator.addWalker(place); });
    menu.addAction("Remove boxes and people", [&simulator] { simulator.clearFloor(); });
  }
  addSimulateActions(*menu.addMenu("Simulate a robot here"), state, place);
  menu.addSeparator();
}

}  // namespace cairn::navigate
