#include "app/project/navigate/monitor.h"

#include "app/project/plan/placing.h"
#include "core/formats/text/qt_text.h"
#include "core/locate/plan_map.h"

namespace cairn::navigate {
namespace {

constexpr std::chrono::milliseconds kMonitorPeriod(100);
// Between the poses that place a run. Odometry fills in the rest.
constexpr double kKnotSpacingM = 0.2;
constexpr double kKnotSpacingRad = radians(20);

}  // namespace

Pose Monitor::Watched::pose() const {
  const auto& telemetry = robot->state().telemetry;
  return telemetry ? where.origin.toOuter(telemetry->odometry) : where.estimate.pose;
}

Monitor::Monitor(Workspace& workspace)
    : workspace_(workspace),
      prepared_(
          workspace.jobs(), "Preparing the plan for robots", [this] { return gatherSheet(); }, prepare,
          [this] { Q_EMIT changed(); }),
      floors_(
          workspace.jobs(), "Finding where robots fit", [this] { return gatherFlooring(); }, lay,
          [this] { Q_EMIT changed(); }) {
  ticks_.callOnTimeout(this, &Monitor::update);
  // Queued, as a run is added before its robot is known.
  connect(&workspace.runs(), &Runs::changed, this, &Monitor::update, Qt::QueuedConnection);
}

std::optional<Monitor::Sheet> Monitor::gatherSheet() const {
  const PlanStore& store = workspace_.plans();
  if (robots_.empty() || !store.hasScale()) return std::nullopt;
  return Sheet{store.id(), store.loaded()->picture.image, store.frame().value()};
}

Monitor::Prepared Monitor::prepare(const Sheet& sheet, const Prepared* /*earlier*/, const Progress& /*progress*/) {
  const plan::Grid grid = plan::gridOf(sheet.picture, sheet.frame);
  return {grid, locate::PlanMap::of(grid)};
}

std::optional<Monitor::Flooring> Monitor::gatherFlooring() const {
  if (!prepared_.value()) return std::nullopt;
  Flooring input{prepared_.value(), workspace_.plans().work().zones};
  for (const Watched& watched : robots_) input.builds.push_back({watched.body, watched.log});
  return input;
}

std::vector<FloorPointer> Monitor::lay(const Flooring& input, const std::vector<FloorPointer>* /*earlier*/,
                                       const Progress& /*progress*/) {
  const plan::Grid& grid = input.prepared->grid;
  std::vector<FloorPointer> floors;
  for (const Build& build : input.builds) {
    // Sensors that are carried by hand have no body to drive.
    floors.push_back(build.body.half_width_m > 0 ? std::make_shared<const Floor>(grid, zonesOf(input.zones, grid.frame),
                                                                                 build.body, build.log.rig())
                                                 : nullptr);
  }
  return floors;
}

FloorPointer Monitor::floorFor(const Watched& watched) const {
  if (!floors_.value() || !isOnPlan(watched)) return nullptr;
  const std::vector<Build>& builds = floors_.input()->builds;
  const auto found = std::ranges::find(builds, Build{watched.body, watched.log});
  return found == builds.end() ? nullptr : floors_.value()->at(static_cast<size_t>(found - builds.begin()));
}

const Monitor::Watched* Monitor::find(const devices::LiveRobot* robot) const {
  const auto found = std::ranges::find_if(robots_, [&](const Watched& watched) { return watched.robot == robot; });
  return robot == nullptr || found == robots_.end() ? nullptr : &*found;
}

void Monitor::hint(devices::LiveRobot& robot, const Pose& pose, double sigma_m, double sigma_rad) {
  errands_.push_back(
      {&robot, workspace_.plans().id(), [=](PlanTracking& tracking) { tracking.hint(pose, sigma_m, sigma_rad); }});
}

void Monitor::adopt(devices::LiveRobot& robot, Column<Pose> path) {
  errands_.push_back({&robot, workspace_.plans().id(), [path](PlanTracking& tracking) { tracking.adopt(path); }});
}

void Monitor::listRobots() {
  std::vector<Watched> listed;
  for (const RunEntry& run : workspace_.runs().all()) {
    devices::LiveRobot* robot = workspace_.robots().find(run.id);
    if (robot == nullptr || run.log.empty() || robot->state().phase == devices::Phase::kClosed) continue;
    Watched& watched = listed.emplace_back(find(robot) != nullptr ? *find(robot) : Watched{robot});
    if (watched.run != run.id) {
      watched.map_poses = {};
      watched.marks_placed = 0;
    }
    watched.run = run.id;
    watched.name = workspace_.robots().nameOf(robot).toStdString();
    watched.body = robot->state().identity.body;
    watched.log = run.log;
  }
  const bool is_same = std::ranges::equal(listed, robots_, {}, &Watched::run, &Watched::run);
  robots_ = std::move(listed);
  if (!is_same) workspace_.jobs().refresh(Pace::kKeepUp);
}

void Monitor::update() {
  listRobots();
  if (robots_.empty()) ticks_.stop();
  if (!robots_.empty() && !ticks_.isActive()) ticks_.start(kMonitorPeriod);
  for (Watched& watched : robots_) follow(watched);
  std::erase_if(errands_, [](const Errand& errand) { return errand.robot == nullptr; });
  Q_EMIT changed();
}

void Monitor::follow(Watched& watched) {
  const auto map = prepared_.value() ? prepared_.value()->map : nullptr;
  const bool is_new = watched.map != map;
  if (is_new) {
    watched.map = map;
    watched.tracking = map ? std::make_shared<PlanTracking>(map) : nullptr;
  }
  std::erase_if(errands_, [&](const Errand& errand) {
    const bool is_due = errand.robot == watched.robot && isOnPlan(watched) && errand.plan == workspace_.plans().id();
    if (is_due) errand.run(*watched.tracking);
    return is_due;
  });
  if (is_new) watched.robot->track("plan", watched.tracking);
  watched.where = watched.tracking ? watched.tracking->whereabouts() : Whereabouts();

  const size_t known = watched.map_poses.size();
  if (is_new || !isOnPlan(watched)) watched.map_poses = {};
  const Column<Pose>& path = watched.where.path;
  if (isOnPlan(watched) && watched.where.log.isSameRun(watched.log)) {
    for (size_t record = watched.map_poses.empty() ? 0 : watched.map_poses.back().record + 1; record < path.size();
         ++record) {
      const Pose step =
          watched.map_poses.empty() ? Pose{{kKnotSpacingM, 0}} : watched.map_poses.back().pose.toInner(path[record]);
      if (length(step.position) >= kKnotSpacingM || std::abs(step.heading_rad) >= kKnotSpacingRad)
        watched.map_poses.append({record, path[record]});
    }
    if (plan::awaitsLocaliser(*workspace_.runs().find(watched.run))) placeMarks(watched);
  }
  if (is_new || watched.map_poses.size() != known) workspace_.runs().place(watched.run, watched.map_poses);
}

// A mark that was made while the robot did not know its place waits for the next fix, which places the past too.
void Monitor::placeMarks(Watched& watched) {
  const std::vector<size_t>& records = watched.robot->marks();
  for (; watched.marks_placed < records.size() && records[watched.marks_placed] < watched.where.path.size();
       ++watched.marks_placed) {
    PlanStore& store = workspace_.plans();
    const plan::Mark mark{.at = store.frame()->toPixel(watched.where.path[records[watched.marks_placed]].position),
                          .name = devices::markName(watched.marks_placed)};
    store.edit("Mark the robot's place", [&](PlanWork& work) { plan::addMark(work.marks, mark); });
    Q_EMIT workspace_.announced(toQt(mark.name + " is on the plan."));
  }
}

}  // namespace cairn::navigate
