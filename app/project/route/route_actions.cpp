#include "app/project/route/route_actions.h"

#include "app/project/plan/placing.h"
#include "app/project/range/project_method.h"
#include "app/project/robots.h"
#include "app/project/route/demo.h"
#include "core/navigate/repeat/repeater.h"
#include "core/route/route_file.h"

namespace cairn::route {
namespace {

/// Those whose names are taken are left out.
void addNewMarks(Route& route, const std::vector<RouteMark>& marks) {
  for (const RouteMark& mark : marks) {
    if (!route.markNamed(mark.name)) orThrow(route.addMark(mark));
  }
}

/// What keeps a live run where its localiser placed it, once it is saved.
plan::Anchors anchorsOf(const RunEntry& run, const plan::Frame& frame) {
  constexpr size_t kPosesPerPin = 5;
  plan::Anchors anchors;
  for (size_t i = 0; i < run.map_poses.size() && run.map_poses[i].record < run.log.size(); ++i) {
    const plan::Pin pin{run.map_poses[i].record, frame.toPixel(run.map_poses[i].pose.position)};
    if (i == 0) {
      anchors.start = plan::Start{pin, run.map_poses[i].pose.heading_rad - frame.origin.heading_rad};
    } else if (i % kPosesPerPin == 0 || i + 1 == run.map_poses.size()) {
      anchors.setPin(pin);
    }
  }
  return anchors;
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

void RouteActions::teachCurrentRun() {
  if (!session_.source()) return workspace_.fail(Error("open a log or connect a robot first"));
  const RunEntry run = *workspace_.runs().current();
  std::vector<RecordMark> live_marks;
  for (const size_t record : robot() != nullptr ? robot()->marks() : std::vector<size_t>()) {
    live_marks.push_back({devices::markName(live_marks.size()), std::min(record, run.log.size() - 1)});
  }
  const PlanStore& store = workspace_.plans();
  const PlanWork work = store.frame() ? store.work() : PlanWork();
  workspace_.perform(
      "Teaching the route",
      [run, live_marks, work, frame = store.frame(), source = session_.source(),
       landmarks = range::methodOf(workspace_.project(), run.log.rig()),
       settings = workspace_.project().settingsOf<Settings>(tuning()),
       folder = workspace_.storage().newDataFolder("route")](const Progress& progress) {
        const LoadedDrive loaded = source->driveOf(run.log, progress.step(0, 2));
        Route route = orThrow(
            teachWith(landmarks, loaded.drive, settings, run.isLive() ? live_marks : loaded.marks, progress.step(1, 2)),
            run.name);
        if (frame && (!work.anchorsOf(run.id).empty() || !run.map_poses.empty())) {
          const plan::PlacedPath path = plan::placeRun(run.log, run.map_poses, work.anchorsOf(run.id), *frame);
          addNewMarks(route, marksPassed(route, posesOn(path, route, false), work.marks, *frame));
        }
        orThrow(saveRoute(route, orThrow(folder) / "taught.route"));
        if (run.isLive()) orThrow(saveLog(run.log, *folder / "taught.csv"));
        return *folder;
      },
      [this, run, plan_id = store.id(),
       anchors = store.frame() && run.isLive() ? anchorsOf(run, *store.frame()) : plan::Anchors()](const Path& folder) {
        workspace_.addAndChoose("Teach a route", [&](Project& project) {
          Item item = Item::ofFile(kRouteKind, folder / "taught.route");
          item.name = "Route of " + run.name;
          item.made_from = run.id;
          if (run.isLive()) {
            Item saved = runItem(folder / "taught.csv");
            saved.name = run.name + ", as taught";
            item.made_from = project.addRun(saved);
            if (!anchors.empty() && project.find(plan_id) != nullptr)
              project.plans[plan_id].runs[item.made_from] = anchors;
          }
          return project.add(item);
        });
      });
}

void RouteActions::editRoute(const QString& what, std::function<void(Route&)> change) {
  if (session_.item() == nullptr) return;
  edits_.push_back({session_.item()->id, what, std::move(change)});
  if (edits_.size() == 1) startEdit();
}

void RouteActions::startEdit() {
  std::erase_if(edits_, [this](const Edit& edit) { return workspace_.project().find(edit.route) == nullptr; });
  if (edits_.empty()) return;
  const Edit edit = edits_.front();
  const Path before = workspace_.project().find(edit.route)->file();
  editing_.run(
      [edit, before, folder = workspace_.storage().newDataFolder("route")](const Progress&) {
        Route route = orThrow(loadRoute(before));
        edit.change(route);
        const Path file = orThrow(folder) / "taught.route";
        return saveRoute(route, file).map([&] { return file; });
      },
      [this, edit, before](const Result<Path>& file) {
        if (!file) workspace_.fail(file.error());
        workspace_.document().edit(edit.what, [&](Project& project) {
          Item* item = project.find(edit.route);
          if (file && item != nullptr && item->file() == before) item->files["file"] = *file;
        });
        edits_.pop_front();
        startEdit();
      });
}

void RouteActions::addMark(const RouteMark& mark) {
  editRoute("Add a mark to the route", [mark](Route& route) { orThrow(route.addMark(mark)); });
}

void RouteActions::removeMark(const std::string& name) {
  editRoute("Remove a mark from the route", [name](Route& route) {
    std::erase_if(route.marks, [&](const RouteMark& mark) { return mark.name == name; });
  });
}

void RouteActions::takePlanMarks() {
  const PlanStore& store = workspace_.plans();
  const Layout* layout = placing_.layout();
  const auto frame = store.frame();
  if (layout == nullptr || !layout->is_on_plan || !frame) return;
  const auto marks = marksPassed(layout->atlas->route(), layout->poses, store.work().marks, *frame);
  if (marks.empty()) return workspace_.fail(Error("the plan has no named mark beside the route"));
  editRoute("Take the plan's marks", [marks](Route& route) { addNewMarks(route, marks); });
}

void RouteActions::addPathAsRun() {
  if (!session_.atlas()) return;
  workspace_.perform(
      "Adding the route's path",
      [atlas = session_.atlas(), folder = workspace_.storage().newDataFolder("route")](const Progress&) {
        orThrow(saveLog(logOfNodes(atlas->chain()), orThrow(folder) / "path.csv"));
        return runItem(*folder / "path.csv");
      },
      [this, route = *session_.item()](Item path) {
        path.name = "Path of " + route.name;
        workspace_.addAndChoose("Add the route's path", [&](Project& project) {
          const RunId id = project.addRun(path);
          if (Item* item = project.find(route.id)) {
            item->made_from = id;
            item->options = {{"run-of-nodes", true}};
          }
          return id;
        });
      });
}

void RouteActions::addDemo() {
  workspace_.perform(
      "Simulating a route",
      [folder = workspace_.storage().newDataFolder("demo")](const Progress& progress) {
        return writeDemo(orThrow(folder), progress);
      },
      [this](const Demo& demo) {
        std::vector<ItemId> ids;
        workspace_.document().edit("Add the demo", [&](Project& project) { ids = demo.addTo(project); });
        for (const ItemId id : ids) workspace_.choose(id);
      });
}

devices::LiveRobot* RouteActions::robot() const {
  const RunEntry* run = workspace_.runs().current();
  return run == nullptr ? nullptr : workspace_.robots().find(run->id);
}

Result<void> RouteActions::startRepeat(const std::optional<std::string>& mark) {
  return guarded([&] {
    if (robot() == nullptr || !session_.source()) throw Error("connect a robot first");
    if (!session_.tracking()) throw Error("teach or open a route first");
    auto pilot = std::make_unique<Repeater>(session_.tracking(), session_.tracking()->settings(), mark);
    orThrow(workspace_.robots().start(*robot(), {kRepeatProcedure, std::move(pilot)}));
    repeating_ = robot();
  });
}

void RouteActions::stop() {
  for (devices::LiveRobot* one : {repeating_.data(), robot()}) {
    if (one != nullptr) one->stop();
  }
}

}  // namespace cairn::route
