#include "app/project/route/window/route_actions.h"

#include "app/project/plan/placing.h"
#include "app/project/robots.h"
#include "app/project/route/window/demo.h"
#include "core/route/route_file.h"

namespace cairn::route {
namespace {

/// Those whose names are taken are left out.
void addNewMarks(Route& route, const std::vector<Mark>& marks) {
  for (const Mark& mark : marks) {
    if (!route.markNamed(mark.name)) orThrow(route.addMark(mark));
  }
}

RangeLog logOfNodes(const Chain& chain) {
  const Route& route = chain.route();
  RangeLog log(route.rig);
  const std::vector<float> silence(route.rig.sensors.size(), kNoReading);
  for (size_t i = 0; i < chain.size(); ++i) {
    log.append(route.nodes[i].ranges_m.empty() ? silence : route.nodes[i].ranges_m, chain.pose(i));
  }
  return log;
}

}  // namespace

RouteActions::RouteActions(Workspace& workspace)
    : workspace_(workspace),
      session_(workspace.session<RouteSession>()),
      placing_(workspace.session<RoutePlacing>()),
      lane_(workspace.jobs(), "Making the route") {
  connect(&workspace.document(), &Document::replaced, this, [this] { lane_.cancel(); });
}

void RouteActions::teachCurrentRun() {
  if (!session_.source()) return workspace_.fail(Error("open a log or connect a robot first"));
  const RunEntry run = *workspace_.runs().current();
  std::vector<RecordMark> live_marks;
  for (const size_t record : robot() != nullptr ? robot()->marks() : std::vector<size_t>()) {
    live_marks.push_back({devices::markName(live_marks.size()), std::min(record, run.log.size() - 1)});
  }
  const PlanStore& store = workspace_.session<PlanStore>();
  const PlanWork work = store.frame() ? store.work() : PlanWork();
  const ItemId plan_id = store.frame() ? store.item()->id : ItemId::kNone;
  lane_.run(
      [run, live_marks, work, frame = store.frame(), source = session_.source(),
       settings = workspace_.project().settingsOf<Settings>(tuning()),
       folder = workspace_.storage().newDataFolder("route")](const Progress& progress) {
        return guarded([&] {
          const LoadedDrive loaded = source->driveOf(run.log, progress.step(0, 2));
          Route route = orThrow(
              teach(loaded.drive, settings, run.isLive() ? live_marks : loaded.marks, progress.step(1, 2)), run.name);
          if (frame && (!work.anchorsOf(run.id).empty() || !run.map_poses.empty())) {
            const plan::PlacedPath path = plan::placeRun(run.log, run.map_poses, work.anchorsOf(run.id), *frame);
            addNewMarks(route, marksPassed(route, posesOn(path, route, false), work.marks, *frame));
          }
          orThrow(saveRoute(route, orThrow(folder) / "taught.route"));
          if (run.isLive()) orThrow(saveLog(run.log, *folder / "taught.csv"));
          return *folder;
        });
      },
      [this, run, plan_id, anchors = work.anchorsOf(run.id)](const Result<Path>& folder) {
        if (!folder) return workspace_.fail(folder.error());
        ItemId id = ItemId::kNone;
        workspace_.document().edit("Teach a route", [&](Project& project) {
          ItemId taught = run.id;
          if (run.isLive()) {
            Item saved = runItem(*folder / "taught.csv");
            saved.name = run.name + ", as taught";
            taught = project.add(saved);
            if (!anchors.empty() && project.find(plan_id) != nullptr) project.plans[plan_id].runs[taught] = anchors;
          }
          Item item = Item::ofFile(kRouteKind, *folder / "taught.route", {{"run", static_cast<int>(taught)}});
          item.name = "Route of " + run.name;
          id = project.add(item);
        });
        workspace_.choose(id);
      });
}

void RouteActions::editRoute(const QString& what, std::function<void(Route&)> change) {
  if (!session_.atlas()) return;
  lane_.runNext(
      [atlas = session_.atlas(), change = std::move(change),
       folder = workspace_.storage().newDataFolder("route")](const Progress&) {
        return guarded([&] {
          Route route = atlas->route();
          change(route);
          orThrow(saveRoute(route, orThrow(folder) / "taught.route"));
          return *folder / "taught.route";
        });
      },
      [this, what, id = session_.item()->id](const Result<Path>& file) {
        if (!file) return workspace_.fail(file.error());
        workspace_.document().edit(what, [&](Project& project) {
          if (Item* item = project.find(id)) item->files["file"] = *file;
        });
      });
}

void RouteActions::addMark(const Mark& mark) {
  editRoute("Add a mark to the route", [mark](Route& route) { orThrow(route.addMark(mark)); });
}

void RouteActions::removeMark(const std::string& name) {
  editRoute("Remove a mark from the route",
            [name](Route& route) { std::erase_if(route.marks, [&](const Mark& mark) { return mark.name == name; }); });
}

void RouteActions::takePlanMarks() {
  const PlanStore& store = workspace_.session<PlanStore>();
  const Layout* layout = placing_.layout();
  const auto frame = store.frame();
  if (layout == nullptr || !layout->is_on_plan || !frame) return;
  const auto marks = marksPassed(layout->atlas->route(), layout->poses, store.work().marks, *frame);
  if (marks.empty()) return workspace_.fail(Error("the plan has no named mark beside the route"));
  editRoute("Take the plan's marks", [marks](Route& route) { addNewMarks(route, marks); });
}

void RouteActions::addPathAsRun() {
  if (!session_.atlas()) return;
  lane_.run(
      [atlas = session_.atlas(), folder = workspace_.storage().newDataFolder("route")](const Progress&) {
        return guarded([&] {
          orThrow(saveLog(logOfNodes(atlas->chain()), orThrow(folder) / "path.csv"));
          return *folder / "path.csv";
        });
      },
      [this, route = *session_.item()](const Result<Path>& file) {
        if (!file) return workspace_.fail(file.error());
        Item path = runItem(*file);
        path.name = "Path of " + route.name;
        ItemId id = ItemId::kNone;
        workspace_.document().edit("Add the route's path", [&](Project& project) {
          id = project.add(path);
          if (Item* item = project.find(route.id))
            item->options = {{"run", static_cast<int>(id)}, {"run-of-nodes", true}};
        });
        workspace_.choose(id);
      });
}

void RouteActions::addDemo() {
  lane_.run([folder = orThrow(workspace_.storage().newDataFolder("demo"))](
                const Progress& progress) { return guarded([&] { return writeDemo(folder, progress); }); },
            [this](const Result<Demo>& demo) {
              if (!demo) return workspace_.fail(demo.error());
              std::vector<ItemId> ids;
              workspace_.document().edit("Add the demo", [&](Project& project) { ids = demo->addTo(project); });
              for (const ItemId id : ids) workspace_.choose(id);
            });
}

devices::LiveRobot* RouteActions::robot() const {
  const RunEntry* run = workspace_.runs().current();
  return run == nullptr ? nullptr : workspace_.session<devices::Robots>().find(run->id);
}

Result<void> RouteActions::startRepeat(const std::optional<std::string>& mark) {
  return guarded([&] {
    if (robot() == nullptr || !session_.source()) throw Error("connect a robot first");
    if (!session_.atlas()) throw Error("teach or open a route first");
    const auto& live = session_.source()->live();
    auto pilot = std::make_unique<Repeater>(session_.atlas(), workspace_.project().settingsOf<Settings>(tuning()), mark,
                                            live ? live->eyes() : Repeater::Eyes());
    orThrow(robot()->run({"Following the route", std::move(pilot)}));
    repeating_ = robot();
  });
}

void RouteActions::stop() {
  for (devices::LiveRobot* one : {repeating_.data(), robot()}) {
    if (one != nullptr) one->stop();
  }
}

}  // namespace cairn::route
