#include "devices/robot/robot_settings.h"

namespace cairn::devices {

const RobotTraits& traitsOf(RobotKind kind) { return allRobots().at(static_cast<size_t>(kind)); }

Parameter::Condition whenSpeakingRos(bool speaks) {
  Parameter::Condition condition{"robot"};
  for (const RobotTraits& traits : allRobots()) {
    if (traits.speaks_ros == speaks) condition.any_of.push_back(traits.name);
  }
  return condition;
}

std::unique_ptr<Link> RobotSettings::linkTo(const std::string& port) const {
  if (traits().speaks_ros) return makeWebSocketLink(port, traits().network_port);
  // The names under /dev/serial/by-path hold colons too.
  if (!port.starts_with('/') && port.find(':') != std::string::npos) return makeTcpLink(port, traits().network_port);
  return makeSerialLink(port, {baud > 0 ? baud : traits().serial.baud, traits().serial.stop_bits});
}

Rig RobotSettings::rig(size_t sensors) const {
  Rig rig = orThrow(loadLayout(layout.empty() ? traits().layout : layout));
  // A Pioneer may lack the rear half of its ring.
  if (layout.empty() && rig.sensors.size() > sensors) rig.sensors.resize(sensors);
  if (rig.sensors.size() != sensors) {
    throw Error("the layout has {} sensors, but the robot has {}", rig.sensors.size(), sensors);
  }
  return rig;
}

const Schema<RobotSettings>& RobotSettings::schema() {
  static const auto kSchema = [] {
    const Parameter::Condition serial = whenSpeakingRos(false);
    const Parameter::Condition kteam{"robot", {"khepera", "koala"}};
    const Parameter::Condition ros = whenSpeakingRos(true);
    std::vector<std::string> names;
    for (const RobotTraits& traits : allRobots()) names.push_back(traits.name);

    Schema<RobotSettings> schema;
    schema.stages = {"Robot"};
    schema.declare(&RobotSettings::robot,
                   {.name = "robot", .label = "Robot", .choices = names, .help = "The kind of robot."});
    schema.declare(&RobotSettings::baud, {.name = "baud",
                                          .label = "Baud rate",
                                          .max = 230'400,
                                          .used_when = serial,
                                          .help = "0 takes 9600 for a Pioneer and 38400 for the others."});
    schema.declare(&RobotSettings::layout,
                   {.name = "layout",
                    .label = "Sensor layout",
                    .help = "A layout file or a built-in layout, where the robot's sensors differ from the usual."});
    schema.declare(&RobotSettings::track_mm,
                   {.name = "track",
                    .label = "Track",
                    .unit = "mm",
                    .max = 600,
                    .used_when = kteam,
                    .help = "The distance between the wheels; 0 takes 53 for a Khepera and 300 for a Koala."});
    schema.declare(&RobotSettings::pulse_mm,
                   {.name = "pulse",
                    .label = "Pulse length",
                    .unit = "mm",
                    .max = 1,
                    .used_when = kteam,
                    .help = "The travel of one encoder pulse; 0 takes 1/12 for a Khepera and 0.045 for a Koala."});
    schema.declare(&RobotSettings::topics,
                   {.name = "topics",
                    .label = "Topics",
                    .used_when = ros,
                    .help = "The range and odometry topics, with commas between them; empty takes the one sensible "
                            "choice. Without rosapi, add each type: /sonar0=sensor_msgs/Range."});
    schema.declare(&RobotSettings::drive_topic,
                   {.name = "drive-topic",
                    .label = "Drive topic",
                    .used_when = ros,
                    .help = "Where speeds are published; empty takes /cmd_vel, or else the only topic that ends so."});
    schema.declare(&RobotSettings::drive_message,
                   {.name = "drive-message",
                    .label = "Drive message",
                    .used_when = ros,
                    .choices = {"auto", "twist", "twist-stamped"},
                    .help = "Auto takes the type that the robot lists for the drive topic, or else Twist."});
    schema.declare(&RobotSettings::radius_m,
                   {.name = "radius",
                    .label = "Radius",
                    .unit = "m",
                    .max = 2,
                    .used_when = ros,
                    .help = "The circle that automatic motion keeps clear; 0 takes 0.25 m, or Rolland's outline."});
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::devices
