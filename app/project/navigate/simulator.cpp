#include "app/project/navigate/simulator.h"

#include "core/navigate/planner.h"
#include "core/sim/plan_world.h"

namespace cairn::navigate {
namespace {

constexpr const char* kTourWorld = "building";
// In half widths of the robot.
constexpr double kBoxShare = 1.7;
constexpr double kWalkerStopsShortShare = 6;
constexpr double kKnownStartSigmaM = 0.05;

/// The same file at another scale is another world.
std::string worldTitleOf(ItemId plan, const plan::Frame& frame) {
  return fmt::format("plan {} at {} m a pixel", static_cast<int>(plan), frame.m_per_px);
}

}  // namespace

Simulator::Simulator(Workspace& workspace, Monitor& monitor, const range::DemoDrive& demo)
    : workspace_(workspace), monitor_(monitor), demo_(demo) {
  workspace.robots().twin_options = [this](devices::RobotKind kind) {
    devices::TwinOptions options{.robot = kind, .drift = drift_};
    if (workspace_.plans().hasScale()) options.made_world = std::make_shared<const sim::World>(worldMaker()());
    return options;
  };
  connect(&monitor, &Monitor::changed, this, &Simulator::tellNewcomers);
  connect(&workspace.document(), &Document::changed, this, &Simulator::endTourIfUnused, Qt::QueuedConnection);
}

std::string Simulator::worldTitle() const {
  return worldTitleOf(workspace_.plans().id(), workspace_.plans().frame().value());
}

std::function<sim::World()> Simulator::worldMaker() const {
  const PlanStore& store = workspace_.plans();
  return [picture = store.loaded()->picture.image, frame = store.frame().value(), title = worldTitle()] {
    return sim::worldOf(plan::gridOf(picture, frame), title);
  };
}

bool Simulator::livesInPlan(const Monitor::Watched& watched) const {
  return watched.robot != nullptr && watched.robot->twin() != nullptr && workspace_.plans().hasScale() &&
         watched.robot->twin()->chassis().world().title == worldTitle();
}

void Simulator::simulate(devices::RobotKind kind, std::optional<Point> place) {
  if (!workspace_.plans().hasScale()) return;
  workspace_.perform(
      "Building the world",
      [make = worldMaker(), place, body = devices::traitsOf(kind).body](const Progress&) {
        sim::World world = make();
        world.start.position = place.value_or(world.start.position);
        if (sim::Surroundings(world).gapM(world.start, body, 0) < 0)
          throw Error("the robot would stand in a wall there");
        return world;
      },
      [this, kind](const sim::World& world) { start(kind, world); },
      whileUnchanged([this] { return workspace_.plans().hasScale() ? worldTitle() : ""; }));
}

void Simulator::start(devices::RobotKind kind, sim::World world) {
  // One that is left in another world would only be in the way.
  for (const Monitor::Watched& watched : std::vector(monitor_.robots())) {
    if (watched.robot != nullptr && watched.robot == tour_robot_ && !livesInPlan(watched) &&
        !watched.robot->isRecording()) {
      workspace_.robots().dismiss(*watched.robot);
    }
  }
  devices::LiveRobot* robot = workspace_.robots().simulate(
      {.robot = kind, .made_world = std::make_shared<const sim::World>(std::move(world)), .drift = drift_});
  // Its pictures are costly to render, and of no use on a plan.
  if (robot != nullptr) robot->connectCamera({});
}

Result<void> Simulator::startTour() {
  return guarded([&] {
    sim::World world = orThrow(sim::loadWorld(kTourWorld));
    const plan::Grid grid = sim::planOf(world);
    const Path file = orThrow(workspace_.storage().newDataFolder("demo")) / "simulated-building.yaml";
    orThrow(plan::saveRosMap(grid, file));
    tour_work_.marks = sim::marksOf(world, grid.frame);
    workspace_.addAndChoose("Add the demo", [&](Project& project) {
      tour_plan_ = project.addPlan(Item::ofFile(kPlanKind, file));
      project.plans[tour_plan_].marks = tour_work_.marks;
      return tour_plan_;
    });
    world.title = worldTitleOf(tour_plan_, grid.frame);
    start(devices::RobotKind::kPioneer, std::move(world));
    tour_robot_ = workspace_.robots().controlled();
    is_tour_used_ = false;
  });
}

void Simulator::endTourIfUnused() {
  const Project& project = workspace_.project();
  const Item* plan = project.find(tour_plan_);
  const bool has_plan = plan != nullptr && plan->file().filename() == "simulated-building.yaml";
  if (tour_plan_ == PlanId() || (has_plan && project.items.size() == 1)) return;
  const PlanId ended = std::exchange(tour_plan_, {});
  if (is_tour_used_) return;
  if (tour_robot_ != nullptr) workspace_.robots().dismiss(*tour_robot_);
  const PlanWork& work = project.workOn(ended);
  if (has_plan && work.marks == tour_work_.marks && work.zones.empty() && work.round.empty() && work.runs.empty()) {
    workspace_.document().edit("Remove the demo", [&](Project& edited) { edited.remove(ended); });
  }
}

void Simulator::tellNewcomers() {
  std::erase(told_, nullptr);
  is_tour_used_ |= tour_robot_ != nullptr && (tour_robot_->state().armed || tour_robot_->isRecording());
  for (const Monitor::Watched& watched : monitor_.robots()) {
    if (!livesInPlan(watched) || !monitor_.isOnPlan(watched) || std::ranges::count(told_, watched.robot) > 0) continue;
    told_.push_back(watched.robot);
    monitor_.hint(*watched.robot, watched.robot->twin()->chassis().state().truth, kKnownStartSigmaM, radians(2));
  }
}

std::optional<Truth> Simulator::truthOf(RunId run) const {
  if (run == demo_.run() && demo_.vehicle() != nullptr)
    return Truth{demo_.vehicle()->surroundings(), demo_.vehicle()->truth()};
  devices::LiveRobot* robot = workspace_.robots().find(run);
  if (robot == nullptr || robot->twin() == nullptr) return std::nullopt;
  const devices::Chassis& chassis = robot->twin()->chassis();
  return Truth{chassis.surroundings(), chassis.state().truth, robot->state().identity.body};
}

void Simulator::change(const std::function<void(sim::Vehicle&)>& edit) {
  const Monitor::Watched* watched = monitor_.inControl();
  if (watched != nullptr && livesInPlan(*watched)) watched->robot->twin()->chassis().change(edit);
}

void Simulator::carry(const Pose& pose) {
  change([&](sim::Vehicle& vehicle) {
    if (vehicle.surroundings().gapM(pose, vehicle.body(), 0) >= 0) vehicle.place(pose);
  });
}

void Simulator::dropBox(Point place) {
  bool is_on_robot = false;
  change([&](sim::Vehicle& vehicle) {
    const double side_m = kBoxShare * vehicle.body().half_width_m;
    is_on_robot = vehicle.body().gapM(vehicle.truth().toInner(place)) < side_m;
    if (!is_on_robot) vehicle.surroundings().add(sim::Box{{place}, side_m, side_m});
  });
  if (is_on_robot) Q_EMIT workspace_.announced("The box would land on the robot.");
}

void Simulator::addWalker(Point place) {
  const Monitor::Watched* watched = monitor_.inControl();
  const FloorPointer floor = watched != nullptr ? monitor_.floorFor(*watched) : nullptr;
  if (!floor || !livesInPlan(*watched)) return;
  workspace_.perform(
      "Planning a walk",
      [floor, place, robot = watched->robot->twin()->chassis().state().truth.position](const Progress&) {
        const Result<Polyline> back = planPath(*floor, robot, {place, "that place"});
        Polyline way = orThrow(back, "nobody can walk from there to the robot");
        std::ranges::reverse(way);
        while (!way.empty() && length(way.back() - robot) < kWalkerStopsShortShare * floor->body().half_width_m)
          way.pop_back();
        if (way.size() < 2) throw Error("let the walker start farther from the robot");
        return way;
      },
      [this](const Polyline& way) {
        change([&](sim::Vehicle& vehicle) { vehicle.surroundings().add(sim::Walker{way}); });
      });
}

void Simulator::clearFloor() {
  change([](sim::Vehicle& vehicle) { vehicle.surroundings().removeBoxesAndWalkers(); });
}

void Simulator::setDrift(double factor) {
  drift_ = factor;
  for (const Monitor::Watched& watched : monitor_.robots()) {
    if (watched.robot == nullptr || watched.robot->twin() == nullptr) continue;
    watched.robot->twin()->chassis().change(
        [&](sim::Vehicle& vehicle) { vehicle.setDrift(sim::Drift().times(factor)); });
  }
}

}  // namespace cairn::navigate
