#include "app/cli/command.h"
#include "app/cli/logs.h"
#include "core/common/written_pose.h"
#include "core/formats/plan/plan_file.h"
#include "core/locate/plan_fit.h"

namespace cairn::cli {
namespace {

/// What both commands take.
struct LogOnPlan {
  RangeLog log;
  locate::PlanMapPointer map;
  std::vector<locate::Clue> clues;
  locate::Settings settings;
};

LogOnPlan logOnPlan(const Call& call) {
  LogOnPlan given;
  given.settings = orThrow(locate::Settings::schema().changed({}, call.given(locate::Settings::schema())));
  if (call.has("from")) {
    const std::optional<Pose> start = toPose(call.text("from"));
    if (!start) throw UsageError("--from takes X,Y,DEG, such as 2.5,-1,90");
    given.clues.push_back({0, *start});
  }
  const std::string& file = call.arguments()[1];
  const plan::PlanPicture picture = orThrow(plan::loadPlan(file));
  if (!picture.has_scale && !call.has("scale")) throw Error("{}: it has no scale; give --scale", file);
  plan::Frame frame = picture.frame;
  frame.m_per_px = call.number("scale", 1e-6, 1000).value_or(frame.m_per_px);
  given.map = orThrow(guarded([&] { return locate::PlanMap::of(plan::gridOf(picture.image, frame)); }), file);
  given.log = loadMovingLog(call, call.arguments()[0]);
  return given;
}

void followLog(const Call& call) {
  const LogOnPlan given = logOnPlan(call);
  const auto follow = [&] {
    return followOnPlan(given.log, given.map, given.clues, given.settings, terminalProgress());
  };
  call.deliver(estimateTable(orThrow(guarded(follow), call.arguments()[0]), given.log.firstRecord()));
}

void fitLog(const Call& call) {
  const LogOnPlan given = logOnPlan(call);
  const auto fit = [&] { return fitToPlan(given.log, given.map, given.clues, given.settings, terminalProgress()); };
  call.deliver(estimateTable(orThrow(guarded(fit), call.arguments()[0]), given.log.firstRecord()));
}

std::vector<Command> locateCommands() {
  const auto on_plan = [](std::string name, std::string summary, std::function<void(const Call&)> run) {
    return Command{.name = std::move(name),
                   .arguments = "LOG PLAN",
                   .fewest_arguments = 2,
                   .most_arguments = 2,
                   .summary = std::move(summary),
                   .options = {{"scale", "M_PER_PX", "The size of the plan's pixels; by default a ROS map's own."},
                               {"from", "X,Y,DEG", "About where on the plan the run starts; by default it is sought."}},
                   .parameters = {&locate::Settings::schema(), &LogOptions::schema()},
                   .run = std::move(run)};
  };
  return {on_plan("plan fit", "Find a log on a plan by all its readings, and list each record's pose there.", fitLog),
          on_plan("plan follow", "Say where on a plan the robot is at each record, as it would know live.", followLog)};
}

const Registration kLocateCommands(locateCommands);

}  // namespace
}  // namespace cairn::cli
