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
  plan::Grid grid;
  bool has_scale = false;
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
  const plan::PlanPicture picture = orThrow(plan::loadPlan(call.arguments()[1]));
  given.has_scale = picture.has_scale || call.has("scale");
  plan::Frame frame = picture.frame;
  frame.m_per_px = call.number("scale", 1e-6, 1000).value_or(frame.m_per_px);
  given.grid = plan::gridOf(picture.image, frame);
  given.log = loadMovingLog(call, call.arguments()[0]);
  return given;
}

void followLog(const Call& call) {
  const LogOnPlan given = logOnPlan(call);
  const std::string& plan = call.arguments()[1];
  if (!given.has_scale) throw Error("{}: it has no scale; give --scale, which `plan fit` can estimate", plan);
  const locate::PlanMapPointer map = orThrow(guarded([&] { return locate::PlanMap::of(given.grid); }), plan);
  const auto follow = [&] { return followOnPlan(given.log, map, given.clues, given.settings, terminalProgress()); };
  call.deliver(estimateTable(orThrow(guarded(follow), call.arguments()[0]), given.log.firstRecord()));
}

void fitLog(const Call& call) {
  const LogOnPlan given = logOnPlan(call);
  const std::string subject = fmt::format("{} on {}", call.arguments()[0], call.arguments()[1]);
  const auto work = [&] {
    return fitOrRescale(given.log, given.grid, given.has_scale, given.clues, given.settings, terminalProgress());
  };
  locate::PlanFit fit = orThrow(guarded(work), subject);
  if (const auto offered = fit.offered_m_per_px) {
    throw Error("{}: {}. The readings fit it if it is {:.1f} m wide; to take that scale, give --scale {}", subject,
                given.has_scale ? "the plan's scale seems to be wrong" : "the plan has no scale",
                *offered * given.grid.cells.cols, *offered);
  }
  if (const double left_m = (1 - locatedShare(given.log, fit.estimates)) * given.log.lengthM(); left_m >= 1)
    note(fmt::format("{}: {:.0f} m of {:.0f} m do not fit, and are left empty", subject, left_m, given.log.lengthM()));
  call.deliver(estimateTable(std::move(fit.estimates), given.log.firstRecord()));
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
