#include "app/cli/devices/guarded_drive.h"
#include "app/cli/navigate/buildings.h"
#include "core/common/written_pose.h"
#include "core/locate/plan_map.h"
#include "core/navigate/navigator.h"

namespace cairn::navigate {
namespace {

Goal goalNamed(const std::string& text, const LoadedBuilding& building) {
  std::vector<std::string> names;
  std::vector<Point> places;
  for (const plan::Mark& mark : building.marks) {
    if (mark.name.empty() || mark.kind == plan::Mark::Kind::kRejected) continue;
    names.push_back(mark.name);
    if (mark.name == text) places.push_back(building.grid.frame.toWorld(mark.at));
  }
  if (places.size() > 1) throw Error("{} marks are called {}", places.size(), excerpt(text));
  if (places.size() == 1) return Goal::ofMark(text, places.front());
  if (const auto point = toPoint(text)) return {*point, "the place " + text};
  if (names.empty())
    throw Error("{} is not X,Y, and the plan has no named marks; give them with --marks", excerpt(text));
  throw Error("{} is neither X,Y nor one of the marks: {}", excerpt(text), joined(names));
}

Zone zoneOf(const std::string& text) {
  std::vector<double> numbers = toNumbers(text);
  if (numbers.size() < 4 || numbers.size() % 2 == 1) {
    throw cli::UsageError(
        fmt::format("--keep-out takes X,Y of each corner, or of two opposite ones, not {}", excerpt(text)));
  }
  if (numbers.size() == 4) {
    numbers = {numbers[0], numbers[1], numbers[2], numbers[1], numbers[2], numbers[3], numbers[0], numbers[3]};
  }
  Zone zone;
  for (size_t i = 0; i < numbers.size(); i += 2) zone.push_back({numbers[i], numbers[i + 1]});
  return zone;
}

void goTo(const cli::Call& call) {
  const std::optional<Pose> from = toPose(call.text("from"));
  if (call.has("from") && !from)
    throw cli::UsageError(fmt::format("--from takes X,Y,DEG, not {}", excerpt(call.text("from"))));
  Round round{.laps = call.integer("laps", 0, 1'000'000).value_or(1),
              .search_m = call.number("search", 0, 100).value_or(0)};
  const double wait_s = call.number("wait", 0, 86'400).value_or(0);
  LoadedBuilding building = loadBuilding(call, call.arguments().front());
  for (const std::string& text : call.texts("keep-out")) building.zones.push_back(zoneOf(text));
  if (round.search_m > 0 && !building.zones.empty())
    throw Error("a robot that does not know its place cannot keep off the zones; give --from in place of --search");
  for (const std::string& text : call.texts("to")) round.stops.push_back({goalNamed(text, building), wait_s});
  if (round.laps != 1 && round.stops.size() < 2) throw cli::UsageError("--laps needs at least two stops");
  const auto tracking = std::make_shared<PlanTracking>(locate::PlanMap::of(building.grid));

  size_t told = 0;
  std::string said;
  const devices::Ending ending = devices::driveAndRecord(call, [&](devices::LiveRobot& robot) {
    const devices::RobotState& state = robot.state();
    const auto floor =
        std::make_shared<const Floor>(building.grid, building.zones, state.identity.body, state.log.rig());
    if (from) {
      orThrow(planRound(*floor, from->position, round));
      tracking->hint(*from);
    }
    robot.track("plan", tracking);
    auto pilot = std::make_unique<Navigator>(floor, tracking, round);
    QObject::connect(&robot, &devices::LiveRobot::updated, [&, control = pilot->control()] {
      for (const auto news = control->report().news; told < news->size(); ++told) cli::note((*news)[told]);
      const std::string status = robot.procedureStatus();
      if (!status.empty() && std::exchange(said, status) != status) cli::note(status);
    });
    return devices::Procedure("Going", std::move(pilot));
  });
  if (ending.kind != devices::Ending::Kind::kFinished) throw Error("the robot did not arrive: {}", ending.text);
}

std::vector<cli::Command> goCommands() {
  return {
      {.name = "go",
       .arguments = "PLAN|PROJECT",
       .fewest_arguments = 1,
       .most_arguments = 1,
       .summary =
           "Arm a robot and drive it to a place on a plan under the safety guard. It fails unless the robot arrives.",
       .options = devices::driveOptions(
           {{"to", "MARK|X,Y", "Where to go. Repeat it for a round of several stops.", true},
            {"from", "X,Y,DEG", "About where the robot stands. Without it, the robot must recognise its place."},
            {"search", "METRES", "How far a robot that does not know its place may creep; by default 0."},
            {"marks", "TABLE", "Named places, in place of the project's."},
            {"wait", "S", "How long to stay at each stop."},
            {"laps", "COUNT", "How often to drive the round; 0 patrols until interrupted."},
            {"keep-out", "X,Y,X,Y...", "A zone to stay off: its corners, or two opposite ones; may be repeated."},
            {"plan", "NAME", "Which of the project's plans, if it has several."},
            {"scale", "M_PER_PX", "The size of the plan's pixels; by default a ROS map's own."}}),
       .parameters = {&devices::RobotSettings::schema()},
       .run = goTo}};
}

const cli::Registration kGoCommands(goCommands);

}  // namespace
}  // namespace cairn::navigate
