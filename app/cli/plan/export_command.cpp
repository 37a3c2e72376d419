#include "app/cli/command.h"
#include "app/project/plan/placing.h"
#include "app/project/project_file.h"
#include "core/formats/plan/mark_file.h"
#include "core/formats/plan/nav2_export.h"
#include "core/formats/plan/plan_file.h"
#include "core/range/tuning.h"

namespace cairn::cli {
namespace {

void exportPlan(const Call& call) {
  const std::string& file = call.arguments()[0];
  plan::Survey survey;
  if (isProjectName(file)) {
    if (call.has("scale")) throw Error("{}: a project has its own scale; leave out --scale", file);
    const Project project = orThrow(loadProject(file, {&range::tuning(), &plan::tuning()}));
    survey = orThrow(plan::surveyOf(project, call.text("plan"), true, terminalProgress()), file);
  } else {
    const plan::PlanPicture picture = orThrow(plan::loadPlan(file));
    if (!picture.has_scale && !call.has("scale")) throw Error("{}: it has no scale; give --scale", file);
    survey = {.frame = picture.frame, .picture = picture.image};
    survey.frame.m_per_px = call.number("scale", 1e-6, 1000).value_or(survey.frame.m_per_px);
  }
  if (call.has("marks")) survey.marks = orThrow(plan::loadMarks(call.text("marks"), survey.frame));
  std::vector<plan::PlacedPath> paths;
  for (const plan::Outing& run : survey.runs) {
    if (run.path.isPlaced()) paths.push_back(run.path);
  }
  for (const Path& written :
       orThrow(exportForNav2(plan::gridOf(survey.picture, survey.frame), survey.marks, paths, call.text("out"))))
    note("wrote " + written.string());
}

std::vector<Command> exportCommands() {
  return {{.name = "plan export",
           .arguments = "PROJECT|PLAN",
           .fewest_arguments = 1,
           .most_arguments = 1,
           .summary = "Write a plan for Nav2: the map, named marks as waypoints, and the placed runs' ways as a graph.",
           .options = {{"out", "MAP.yaml", "Where to write the map; the other files go beside it.", true},
                       {"plan", "NAME", "Which of the project's plans, if it has several."},
                       {"marks", "FILE", "Use the marks of this table instead of the project's."},
                       {"scale", "M_PER_PX", "The size of the pixels of a plan that is not in a project."}},
           .run = exportPlan}};
}

const Registration kExportCommands(exportCommands);

}  // namespace
}  // namespace cairn::cli
