#include "app/cli/devices/guarded_drive.h"

namespace cairn::devices {
namespace {

constexpr double kLongestCheckS = 1800;

void checkSensors(const cli::Call& call) {
  if (!call.has("robot")) throw cli::UsageError("--robot NAME is missing");
  LiveRobot robot(settingsOf<RobotSettings>(call), call.text("port"));
  const RobotState& state = robot.state();
  awaitReadings(state);
  if (!state.identity.sensor_order_assumed)
    throw Error("the order of this robot's sensors is known, and needs no check");

  SensorCheck check(state.log.rig(), state.sensor_order);
  std::string said;
  const QObject listener;
  QObject::connect(&robot, &LiveRobot::updated, &listener, [&] {
    check.take(state.readings, steadyS());
    if (std::exchange(said, check.instruction()) != check.instruction()) cli::note(said);
  });
  waitUntil([&] { return check.isDone() || state.phase != Phase::kConnected; }, kLongestCheckS);
  if (!check.isDone()) throw Error("the check was not finished, and nothing was kept");

  const SensorOrder order = check.order();
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < order.size(); ++i) rows.push_back({state.log.rig().sensors[i].name, order[i]});
  orThrow(robot.keepSensorOrder(order));
  cli::print(toCsv(Table::of({"sensor", "place_in_reply"}, rows)));
}

std::vector<cli::Command> checkSensorsCommands() {
  return {{.name = "check-sensors",
           .summary = "Find out which of a Koala's readings is which sensor's while you cover each, and keep that.",
           .options = {{"port", "PORT", "A serial port, or host:port for TCP.", true}},
           .parameters = {&RobotSettings::schema()},
           .run = checkSensors}};
}

const cli::Registration kCheckSensorsCommands(checkSensorsCommands);

}  // namespace
}  // namespace cairn::devices
