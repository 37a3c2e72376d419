#include "app/cli/devices/guarded_drive.h"
#include "core/common/text.h"
#include "core/formats/stereo/calibration_file.h"
#include "core/navigate/repeat/live_views.h"
#include "core/navigate/repeat/repeater.h"
#include "core/route/route_file.h"

namespace cairn::route {
namespace {

double placeOn(const Route& route, const std::string& text) {
  const std::optional<double> route_m = toNumber(text);
  if (!route_m || route.markNamed(text)) return goalOn(route, text).route_m;
  if (*route_m < 0 || *route_m > route.lengthM())
    throw Error("the route runs from 0 to {:.2f} m, not to {}", route.lengthM(), text);
  return *route_m;
}

void repeatRoute(const cli::Call& call) {
  const auto settings = call.settings<Settings>(tuning());
  const auto cameras = devices::settingsOf<devices::CameraSettings>(call);
  const auto route = std::make_shared<const Route>(orThrow(loadRoute(call.arguments()[0])));
  const auto mark = call.has("to") ? std::optional(call.text("to")) : std::nullopt;
  // A wrong name is refused before the robot is reached.
  goalOn(*route, mark);
  const auto from_m = call.has("from") ? std::optional(placeOn(*route, call.text("from"))) : std::nullopt;
  Cameras stated;
  if (call.has("calibration")) stated.stereo = orThrow(stereo::loadCalibration(call.text("calibration")));
  const AtlasPointer atlas = Atlas::of(route, false, cli::terminalProgress());
  const auto announce = [route](const Fix& fix) {
    for (size_t i = fix.first_mark; i < fix.end_mark; ++i) cli::note("passing " + route->marks[i].name);
  };
  const devices::Ending ending = devices::driveAndRecord(call, [&](devices::LiveRobot& robot) {
    robot.connectCamera(cameras);
    const auto views = std::make_shared<LiveViews>(robot.frames(), stated);
    views->expect(route->cameras);
    const auto tracking =
        std::make_shared<RouteTracking>(atlas, settings, cameras.camera.empty() ? Eyes() : views->eyes());
    if (from_m) tracking->hint(*from_m);
    robot.track("route", tracking);
    return devices::Procedure("the repeat", std::make_unique<Repeater>(tracking, settings, mark, announce));
  });
  if (ending.kind != devices::Ending::Kind::kFinished) throw Error("the robot did not arrive: {}", ending.text);
}

std::vector<cli::Command> repeatCommands() {
  return {{.name = "route repeat",
           .arguments = "ROUTE",
           .fewest_arguments = 1,
           .most_arguments = 1,
           .summary = "Arm a robot and let it drive a route under the safety guard. It fails unless the robot arrives.",
           .options = devices::driveOptions(
               {{"to", "MARK", "Drive to this mark, or to start, instead of the end."},
                {"from", "MARK|start|METRES",
                 "Where the robot stands, facing along the route. Without it, the robot must recognise its place."},
                {"calibration", "FILE", "Of the stereo cameras."}}),
           .tuning = &tuning(),
           .parameters = {&devices::RobotSettings::schema(), &devices::CameraSettings::schema()},
           .run = repeatRoute}};
}

const cli::Registration kRepeatCommands(repeatCommands);

}  // namespace
}  // namespace cairn::route
