#include "devices/emulation/twin.h"

#include <fstream>

#include "core/common/text.h"
#include "core/common/written_pose.h"
#include "core/formats/plan/plan_file.h"
#include "core/sim/plan_world.h"
#include "devices/lidar/lidar.h"

namespace cairn::devices {
namespace {

constexpr double kShortReachM = 1;

/// The built-in worlds are shrunk for a small robot, whose infrared sensors also need the wall to be near.
sim::World builtInWorldFor(const TwinOptions& options, const Rig& rig) {
  sim::World world = orThrow(sim::loadWorld(options.world));
  const RobotTraits& traits = traitsOf(options.robot);
  const double scale = traits.world_scale;
  for (sim::Wall& wall : world.walls) wall = {scale * wall.from, scale * wall.to};
  for (sim::NamedPlace& place : world.places) place.position = scale * place.position;
  world.start.position = scale * world.start.position;
  world.route_m *= scale;
  const double to_wall_m = world.cast(world.start.toOuter(Pose{{}, -kPi / 2})).range_m;
  const double excess_m = to_wall_m - traits.body.half_width_m - rig.reach_m / 2;
  if (excess_m > 0 && rig.reach_m < kShortReachM) world.start = world.start.toOuter(Pose{{0, -excess_m}, 0});
  return world;
}

sim::World worldFor(const TwinOptions& options, const Rig& rig) {
  if (options.made_world) return *options.made_world;
  if (std::ranges::count(sim::builtInWorlds(), lowered(options.world)) > 0) return builtInWorldFor(options, rig);
  if (!isPresent(options.world) || sim::isWorld(options.world)) return orThrow(sim::loadWorld(options.world));
  const plan::PlanPicture picture = orThrow(plan::loadPlan(options.world));
  if (!picture.has_scale) throw Error("{}: the plan has no scale; give it as a ROS map", options.world);
  return orThrow(guarded([&] { return sim::worldOf(plan::gridOf(picture.image, picture.frame)); }), options.world);
}

/// Each row is written out at once, as an emulator is ended by a signal.
Chassis::Watcher truthWriter(const Path& path) {
  orThrow(writeFile(path, "time_s,x_m,y_m,heading_deg,touching\n"));
  return [file = std::make_shared<std::ofstream>(path, std::ios::app)](double time_s, const sim::Vehicle& vehicle) {
    const Pose& truth = vehicle.truth();
    *file << fmt::format("{:.3f},{:.4f},{:.4f},{:.3f},{:d}\n", time_s, truth.position.x_m, truth.position.y_m,
                         degrees(truth.heading_rad), vehicle.touch() != sim::Vehicle::Touch::kNone)
          << std::flush;
  };
}

}  // namespace

Twin::Twin(const TwinOptions& options) {
  const RobotTraits& traits = traitsOf(options.robot);
  const Rig rig = traits.emulated_rig != nullptr ? traits.emulated_rig(options) : orThrow(loadLayout(traits.layout));
  sim::World world = worldFor(options, rig);
  if (!options.start.empty()) {
    const std::optional<Pose> start = toPose(options.start);
    if (!start) throw Error("the start must be X,Y,DEG, not {}", excerpt(options.start));
    world.start = *start;
  }
  sim::Vehicle vehicle(std::move(world), rig, {.body = traits.body, .drift = sim::Drift().times(options.drift)});
  if (!options.start.empty() && vehicle.surroundings().gapM(vehicle.truth(), traits.body, 0) < 0) {
    throw Error("at the start {} the robot would stand in a wall", options.start);
  }
  chassis_ =
      std::make_unique<Chassis>(std::move(vehicle), options.truth.empty() ? nullptr : truthWriter(options.truth));
  emulator_ = traits.make_emulator(options, *chassis_);
  if (options.lidar != LidarKind::kNone && traits.role == RobotTraits::Role::kRobot) {
    const lidar::Model& model = lidar::modelOf(options.lidar);
    lidar_ = model.make_emulator(model, *chassis_, {});
  }
  if (options.tcp) transport_ = Transport::kTcp;
  if (traits.speaks_ros) transport_ = Transport::kWebSocket;
}

std::string Twin::serve(int network_port) {
  if (lidar_) lidar_server_.emplace(*lidar_, Transport::kPseudoTerminal);
  return server_.emplace(*emulator_, transport_, network_port).port();
}

const Schema<TwinOptions>& TwinOptions::schema() {
  static const auto kSchema = [] {
    const Parameter::Condition pioneer{"robot", {"pioneer"}};
    const Parameter::Condition ros = whenSpeakingRos(true);
    Schema<TwinOptions> schema;
    schema.stages = {"Emulator"};
    schema.declare(&TwinOptions::robot, *RobotSettings::schema().find("robot"));
    schema.declare(&TwinOptions::world,
                   {.name = "world",
                    .label = "World",
                    .help = "A ROS map, a world file, or one of " + joined(sim::builtInWorlds()) + "."});
    schema.declare(&TwinOptions::start,
                   {.name = "start",
                    .label = "Start",
                    .help = "X,Y,DEG. By default where the world says, or at the roomiest place of a plan."});
    schema.declare(&TwinOptions::drift, {.name = "drift",
                                         .label = "Odometry drift",
                                         .min = 0,
                                         .max = 20,
                                         .help = "At 1, about 1% of the distance and 0.3 degrees a metre."});
    schema.declare(&TwinOptions::truth, {.name = "truth",
                                         .label = "True poses",
                                         .help = "A CSV file that gets the true pose ten times a second, and at "
                                                 "each contact."});
    schema.declare(&TwinOptions::tcp,
                   {.name = "tcp", .label = "TCP", .help = "Listen on loopback in place of a pseudo-terminal."});
    schema.declare(&TwinOptions::subclass, {.name = "subclass",
                                            .label = "Subclass",
                                            .used_when = pioneer,
                                            .help = "What the Pioneer says it is, such as p2dx or p3dx-sh."});
    schema.declare(&TwinOptions::rear_sonars, {.name = "rear-sonars",
                                               .label = "Rear sonars",
                                               .used_when = pioneer,
                                               .help = "Whether the Pioneer has 16 sonars or 8."});
    schema.declare(&TwinOptions::ros2, {.name = "ros2",
                                        .label = "ROS 2",
                                        .used_when = ros,
                                        .help = "Spell types and times as ROS 2 does, or else as ROS 1."});
    schema.declare(&TwinOptions::twist_stamped, {.name = "twist-stamped",
                                                 .label = "TwistStamped",
                                                 .used_when = ros,
                                                 .help = "Take TwistStamped in place of Twist."});
    schema.declare(
        &TwinOptions::rosapi,
        {.name = "rosapi", .label = "rosapi", .used_when = ros, .help = "Whether the robot can list its topics."});
    schema.declare(&TwinOptions::lidar, *RobotSettings::schema().find("lidar"));
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::devices
