#include "devices/robot/robot_settings.h"

#include "devices/camera/lone_camera.h"
#include "devices/lidar/lidar.h"

namespace cairn::devices {
namespace {

/// Holds for the entries of the catalog that pass the test.
Parameter::Condition whenDevice(const std::function<bool(const RobotTraits&)>& passes) {
  Parameter::Condition condition{"robot"};
  for (const RobotTraits& traits : allDevices()) {
    if (passes(traits)) condition.any_of.push_back(traits.name);
  }
  return condition;
}

void declareTextRobot(Schema<RobotSettings>& schema) {
  const Parameter::Condition text{"robot", {"text"}};
  schema.declare(&RobotSettings::reach_m,
                 {.name = "sensor-reach",
                  .label = "Sensors' reach",
                  .unit = "m",
                  .max = 100,
                  .used_when = text,
                  .help = "How far the board's range sensors see; 0 takes the layout's, or else 4 m."});
  schema.declare(
      &RobotSettings::columns,
      {.name = "columns",
       .label = "Columns",
       .used_when = text,
       .help = "For a board that prints no header: what each value is, as in range_90deg_cm,range_0deg_cm."});
  schema.declare(&RobotSettings::mapping,
                 {.name = "mapping",
                  .label = "Mapping file",
                  .used_when = text,
                  .help = "The same, and a unit, step or speed, from a file that the import dialog saved."});
  schema.declare(&RobotSettings::distance_scale,
                 {.name = "distance-scale",
                  .label = "Distance scale",
                  .min = 0.2,
                  .max = 5,
                  .used_when = text,
                  .help = "The true distance for each metre that the board counts. Wheel calibration finds it."});
  schema.declare(&RobotSettings::turn_scale,
                 {.name = "turn-scale",
                  .label = "Turn scale",
                  .min = 0.2,
                  .max = 5,
                  .used_when = text,
                  .help = "The true turn for each degree that the board counts. Wheel calibration finds it."});
}

void declareLidar(Schema<RobotSettings>& schema) {
  std::vector<std::string> names;
  for (const lidar::Model& model : lidar::allModels()) names.push_back(model.name);
  const Parameter::Condition added{"lidar", names};
  const auto any = whenDevice([](const RobotTraits& traits) { return traits.role != RobotTraits::Role::kCamera; });
  names.insert(names.begin(), "none");
  schema.declare(
      &RobotSettings::lidar,
      {.name = "lidar",
       .label = "Added lidar",
       .used_when = whenDevice([](const RobotTraits& traits) { return traits.role == RobotTraits::Role::kRobot; }),
       .choices = names,
       .help = "A USB lidar on the robot. Its scans become the run's ranges; the robot's own sensors still stop it."});
  schema.declare(
      &RobotSettings::lidar_port,
      {.name = "lidar-port", .label = "Lidar's port", .used_when = added, .help = "The added lidar's serial port."});
  schema.declare(&RobotSettings::lidar_x_m, {.name = "lidar-x",
                                             .label = "Lidar ahead",
                                             .unit = "m",
                                             .min = -2,
                                             .max = 2,
                                             .used_when = added,
                                             .help = "How far ahead of the robot's turning point the lidar sits."});
  schema.declare(&RobotSettings::lidar_y_m,
                 {.name = "lidar-y",
                  .label = "Lidar to the left",
                  .unit = "m",
                  .min = -2,
                  .max = 2,
                  .used_when = added,
                  .help = "How far to the left of the robot's turning point the lidar sits."});
  schema.declare(&RobotSettings::lidar_heading_deg,
                 {.name = "lidar-heading",
                  .label = "Lidar's heading",
                  .unit = "deg",
                  .min = -360,
                  .max = 360,
                  .used_when = any,
                  .help = "Where a USB lidar's zero mark points, counter-clockwise from forward."});
  schema.declare(&RobotSettings::lidar_upside_down, {.name = "lidar-upside-down",
                                                     .label = "Lidar upside down",
                                                     .used_when = any,
                                                     .help = "The USB lidar hangs with its cap downwards."});
}

}  // namespace

const RobotTraits& traitsOf(RobotKind kind) { return allDevices().at(static_cast<size_t>(kind)); }

Parameter::Condition whenSpeakingRos(bool speaks) {
  return whenDevice([=](const RobotTraits& traits) {
    return traits.role != RobotTraits::Role::kCamera && traits.speaks_ros == speaks;
  });
}

std::unique_ptr<Link> RobotSettings::linkTo(const std::string& port) const {
  if (traits().role == RobotTraits::Role::kCamera) return makeIdleLink();
  if (traits().speaks_ros) return makeWebSocketLink(port, traits().network_port);
  // The names under /dev/serial/by-path hold colons too.
  if (!port.starts_with('/') && port.find(':') != std::string::npos) return makeTcpLink(port, traits().network_port);
  SerialFormat format = traits().serial;
  if (baud > 0) format.baud = baud;
  return makeSerialLink(port, format);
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
    for (const RobotTraits& traits : allDevices()) names.push_back(traits.name);

    Schema<RobotSettings> schema;
    schema.stages = {"Robot"};
    schema.declare(&RobotSettings::robot,
                   {.name = "robot", .label = "Robot", .choices = names, .help = "The kind of robot or sensor."});
    schema.declare(&RobotSettings::baud,
                   {.name = "baud",
                    .label = "Baud rate",
                    .max = 2'000'000,
                    .used_when = serial,
                    .help = "0 takes what is usual for its kind, such as 9600 for a Pioneer and 115200 for a board."});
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
    schema.declare(&RobotSettings::radius_m, {.name = "radius",
                                              .label = "Radius",
                                              .unit = "m",
                                              .max = 2,
                                              .used_when = whenDevice([](const RobotTraits& traits) {
                                                return traits.speaks_ros || traits.kind == RobotKind::kText;
                                              }),
                                              .help = "The circle that automatic motion keeps clear; 0 takes 0.25 m "
                                                      "for a ROS robot, 0.15 m for a board, or Rolland's outline."});
    declareTextRobot(schema);
    declareLidar(schema);
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::devices
