#include "app/project/plan/plan_drawer.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QPointer>

#include "app/project/carry_over.h"
#include "app/project/plan/placing.h"
#include "core/formats/picture.h"
#include "core/mapping/corrections.h"
#include "core/mapping/drawing.h"
#include "core/mapping/mapper.h"

namespace cairn::plan {

struct PlanDrawer::Mapped {
  std::vector<RunEntry> runs;
  mapping::Reconstruction built;
};

struct PlanDrawer::Request {
  std::vector<RunEntry> runs;
  Settings settings;
  /// The plan to replace, if any.
  PlanId plan;
  /// The current plan's.
  Frame frame;
  PlanWork work;
  mapping::Corrections corrections;
  std::optional<std::pair<Point, Point>> tie;
  std::shared_ptr<const Mapped> mapped;
  Path file;
};

struct PlanDrawer::Outcome {
  std::shared_ptr<const Mapped> mapped;
  PlanWork work;
};

namespace {

/// Where the robot was on the old plan, and where on the new.
using PosePairs = std::vector<std::pair<Pose, Pose>>;

PosePairs beforeAndAfter(const std::vector<RunEntry>& runs, const PlanWork& work, const Frame& frame,
                         const std::vector<std::vector<Pose>>& poses) {
  PosePairs pairs;
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const Start& knot : work.anchorsOf(runs[run].id).track) {
      if (knot.record < poses[run].size()) pairs.emplace_back(poseOf(knot, frame), poses[run][knot.record]);
    }
  }
  return pairs;
}

/// The rigid move that takes the new poses to the old ones, as the first of them has it.
Pose newInOld(const PosePairs& pairs) { return pairs.front().first.toOuter(pairs.front().second.toInner(Pose{})); }

/// Each place moves as the robot did when it was nearest.
void carryToNewPlan(PlanWork& work, const PosePairs& pairs, const Frame& before, const Frame& after) {
  const auto moved = [&](Pixel at) {
    const Point place = before.toWorld(at);
    const auto nearest =
        std::ranges::min_element(pairs, {}, [&](const auto& pair) { return length(pair.first.position - place); });
    return after.toPixel(nearest == pairs.end() ? place : nearest->second.toOuter(nearest->first.toInner(place)));
  };
  moveWork(work, moved, before.origin.heading_rad - (pairs.empty() ? 0 : newInOld(pairs).heading_rad), 1);
  work.m_per_px.reset();
  work.origin.reset();
}

std::vector<std::vector<Pose>> posesIn(const mapping::Reconstruction& built) {
  std::vector<std::vector<Pose>> poses;
  for (size_t run = 0; run < built.runs.size(); ++run) {
    poses.push_back(built.isInMainPart(run) ? built.posesOf(run) : std::vector<Pose>());
  }
  return poses;
}

mapping::Reconstruction reconstructInView(const std::vector<RunEntry>& runs, const Settings& settings,
                                          const std::function<void(const QImage&)>& show, const Progress& progress) {
  std::vector<mapping::NamedLog> logs;
  for (const RunEntry& run : runs) logs.push_back({run.name, run.log});
  QElapsedTimer clock;
  clock.start();
  qint64 due_ms = 150;
  return mapping::reconstruct(logs, progress, [&](const mapping::Reconstruction& built) {
    const qint64 now_ms = clock.elapsed();
    if (now_ms < due_ms || built.graph.size() == 0) return;
    Settings coarse = settings;
    coarse.cell_m *= 2;
    show(toImage(mapping::sketchPlan(built, coarse).grid.cells));
    // Showing may take a fifth of the time.
    due_ms = clock.elapsed() + std::max<qint64>(150, 4 * (clock.elapsed() - now_ms));
  });
}

}  // namespace

PlanDrawer::PlanDrawer(Workspace& workspace) : workspace_(workspace) {}

PlanDrawer::Outcome PlanDrawer::work(const Request& request, const std::function<void(const QImage&)>& show,
                                     const Progress& progress) {
  const std::vector<RunEntry>& runs = request.runs;
  Outcome outcome{request.mapped, request.plan != ItemId::kNone ? request.work : PlanWork()};
  DrawnPlan drawn{.corrections = request.corrections};
  mapping::Drawing drawing;
  if (request.settings.logged_poses) {
    std::vector<PlacedPath> paths;
    for (const RunEntry& run : runs)
      paths.push_back(placeRun(run.log, run.map_poses, request.work.anchorsOf(run.id), request.frame));
    drawing = mapping::drawAsPlaced(paths, request.settings, progress);
  } else {
    const auto is_same = [](const RunEntry& a, const RunEntry& b) {
      return a.continues(b) && a.log.size() == b.log.size();
    };
    if (!outcome.mapped || !std::ranges::equal(outcome.mapped->runs, runs, is_same)) {
      outcome.mapped =
          std::make_shared<const Mapped>(Mapped{runs, reconstructInView(runs, request.settings, show, progress)});
    }
    const Progress ending = mapping::heldAt(progress, 1);
    mapping::Reconstruction built = corrected(outcome.mapped->built, drawn.corrections, ending);
    const auto graph_in_old = [&]() -> std::optional<Pose> {
      const PosePairs pairs = beforeAndAfter(runs, outcome.work, request.frame, posesIn(built));
      return pairs.empty() ? std::nullopt : std::optional(newInOld(pairs));
    };
    if (request.tie) {
      drawn.corrections.ties.push_back(
          tieBetween(built, graph_in_old().value_or(Pose{}), request.tie->first, request.tie->second));
      built = corrected(outcome.mapped->built, drawn.corrections, ending);
    }
    drawing = mapping::drawPlan(built, request.settings, ending, graph_in_old());
  }
  orThrow(saveRosMap(drawing.grid, request.file));

  const PosePairs pairs = beforeAndAfter(runs, outcome.work, request.frame, drawing.poses);
  if (pairs.empty() && !(outcome.work.marks.empty() && outcome.work.zones.empty()))
    throw Error(
        "None of the runs that drew this plan lies on it any more, so its marks cannot follow. Draw a new plan.");
  for (const RunEntry& run : runs) outcome.work.runs.erase(run.id);
  carryToNewPlan(outcome.work, pairs, request.frame, drawing.grid.frame);
  for (size_t i = 0; i < runs.size(); ++i) {
    drawn.runs.push_back(runs[i].id);
    if (!drawing.poses[i].empty())
      outcome.work.runs[runs[i].id].track = trackOf(runs[i].log, drawing.poses[i], drawing.grid.frame);
  }
  drawn.closures = drawing.closures;
  drawn.doubts = drawing.doubts;
  outcome.work.drawn = drawn;
  return outcome;
}

void PlanDrawer::start(const QString& what, Request request) {
  const auto folder = workspace_.storage().newDataFolder("plan");
  if (!folder) return workspace_.fail(folder.error());
  request.file = *folder / "map.yaml";
  request.settings = workspace_.project().settingsOf<Settings>(tuning());
  request.mapped = mapped_;
  // The job may outlive this object, so it reaches it only through the window's thread.
  const auto post = [self = QPointer(this)](std::function<void(PlanDrawer&)> act) {
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [self, act = std::move(act)] {
          if (!self) return;
          act(*self);
          Q_EMIT self->progressed();
        },
        Qt::QueuedConnection);
  };
  const std::shared_ptr<bool> job(new bool(true), [post](const bool* is_wanted) {
    delete is_wanted;
    post([](PlanDrawer&) {});
  });
  job_ = job;
  preview_ = {};
  workspace_.perform(
      "Drawing a plan",
      [request, post, job](const Progress& progress) {
        const auto show = [&](const QImage& image) { post([image](PlanDrawer& drawer) { drawer.preview_ = image; }); };
        return work(request, show, progress);
      },
      [this, what, request](const Outcome& outcome) {
        mapped_ = outcome.mapped;
        workspace_.addAndChoose(what, [&](Project& project) {
          Item item = Item::ofFile(kPlanKind, request.file);
          item.name = "Drawn from " + request.runs.front().name;
          if (request.runs.size() > 1) item.name += fmt::format(" and {} more", request.runs.size() - 1);
          item.made_from = request.runs.front().id;
          const PlanId id = request.plan != ItemId::kNone ? request.plan : project.addPlan(item);
          project.find(id)->files = item.files;
          project.plans[id] = outcome.work;
          return id;
        });
      },
      [this, wanted = job_, plan = request.plan, work = request.work] {
        const Project& project = workspace_.project();
        const auto is_wanted = wanted.lock();
        if (is_wanted && !*is_wanted) return false;
        return plan == ItemId::kNone || (project.find(plan) != nullptr && project.workOn(plan) == work);
      });
  Q_EMIT progressed();
}

void PlanDrawer::draw() {
  if (!canDraw()) return;
  const PlanStore& store = workspace_.plans();
  start("Draw a plan", {.runs = workspace_.runs().inUse(),
                        .frame = store.frame().value_or(Frame()),
                        .work = store.frame() ? store.work() : PlanWork()});
}

PlanDrawer::Request PlanDrawer::requestToRedraw() const {
  const PlanStore& store = workspace_.plans();
  Request request{.plan = store.id(), .frame = *store.frame(), .work = store.work()};
  for (const RunId id : store.work().drawn->runs) {
    const RunEntry* run = workspace_.runs().find(id);
    if (run != nullptr && !run->log.empty()) request.runs.push_back(*run);
  }
  // Corrections name runs by their places in the list.
  if (request.runs.size() == store.work().drawn->runs.size()) request.corrections = store.work().drawn->corrections;
  return request;
}

void PlanDrawer::redraw() {
  if (!canRedraw()) return;
  Request request = requestToRedraw();
  for (const RunEntry& run : workspace_.runs().inUse()) {
    if (std::ranges::count(request.runs, run.id, &RunEntry::id) == 0) request.runs.push_back(run);
  }
  if (request.runs.empty()) return workspace_.fail(Error("Open a run to draw the plan from."));
  start("Draw the plan again", std::move(request));
}

void PlanDrawer::tie(Pixel a, Pixel b) {
  if (!canRedraw()) return;
  Request request = requestToRedraw();
  request.tie = {request.frame.toWorld(a), request.frame.toWorld(b)};
  if (!request.runs.empty()) start("Tie two places", std::move(request));
}

void PlanDrawer::strikeOut(const mapping::Closure& closure) {
  if (!canRedraw()) return;
  Request request = requestToRedraw();
  if (request.runs.size() != request.work.drawn->runs.size())
    return workspace_.fail(Error("A run of this plan is missing. Draw the plan again first."));
  request.corrections.struck.push_back(closure);
  start("Strike out a loop closure", std::move(request));
}

void PlanDrawer::cancel() {
  if (const auto is_wanted = job_.lock()) *is_wanted = false;
  workspace_.jobs().refresh();
}

std::string troubleWith(const Project& project, PlanId plan) {
  const PlanWork& work = project.workOn(plan);
  if (!work.drawn) return {};
  std::string text;
  if (!work.drawn->doubts.empty()) {
    const mapping::Doubt& first = work.drawn->doubts.front();
    const Item* run = project.find(work.drawn->runs[first.run]);
    text = fmt::format("This plan is doubtful: {}. ", first.text(run != nullptr ? run->name : "a removed run"));
    if (work.drawn->doubts.size() > 1) text += fmt::format("{} stretches are in doubt. ", work.drawn->doubts.size());
  }
  for (const RunId id : work.drawn->runs) {
    if (project.find(id) != nullptr && work.anchorsOf(id).empty()) text += project.find(id)->name + " is not on it. ";
  }
  return text;
}

}  // namespace cairn::plan
