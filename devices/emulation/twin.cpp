#include "devices/emulation/twin.h"

#include "core/common/text.h"

namespace cairn::devices {
namespace {

sim::World worldFor(const TwinOptions& options, const Rig& rig) {
  sim::World world = orThrow(sim::loadWorld(options.world));
  const double scale = traitsOf(options.robot).world_scale;
  for (sim::Wall& wall : world.walls) wall = {scale * wall.from, scale * wall.to};
  world.start.position = scale * world.start.position;
  world.route_m *= scale;
  // Infrared sensors need the wall to be near.
  const double to_wall_m = world.cast(world.start.toOuter(Pose{{}, -kPi / 2})).range_m;
  const double excess_m = to_wall_m - traitsOf(options.robot).body.half_width_m - rig.reach_m / 2;
  if (excess_m > 0 && std::isfinite(excess_m)) world.start = world.start.toOuter(Pose{{0, -excess_m}, 0});
  return world;
}

}  // namespace

Twin::Twin(const TwinOptions& options) {
  const RobotTraits& traits = traitsOf(options.robot);
  const Rig rig = traits.emulated_rig != nullptr ? traits.emulated_rig(options) : orThrow(loadLayout(traits.layout));
  chassis_ = std::make_unique<Chassis>(worldFor(options, rig), rig, traits.body);
  emulator_ = traits.make_emulator(options, *chassis_);
  if (options.tcp) transport_ = Transport::kTcp;
  if (traits.speaks_ros) transport_ = Transport::kWebSocket;
}

std::string Twin::serve(int network_port) { return server_.emplace(*emulator_, transport_, network_port).port(); }

const Schema<TwinOptions>& TwinOptions::schema() {
  static const auto kSchema = [] {
    const Parameter::Condition pioneer{"robot", {"pioneer"}};
    const Parameter::Condition ros = whenSpeakingRos(true);
    Schema<TwinOptions> schema;
    schema.stages = {"Emulator"};
    schema.declare(&TwinOptions::robot, *RobotSettings::schema().find("robot"));
    schema.declare(
        &TwinOptions::world,
        {.name = "world", .label = "World", .help = "A world file, or one of " + joined(sim::builtInWorlds()) + "."});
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
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::devices
