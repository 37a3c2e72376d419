#include "app/cli/command.h"
#include "app/cli/logs.h"
#include "app/project/plan/placing.h"
#include "app/project/plan_store.h"
#include "app/project/project_file.h"
#include "core/formats/picture.h"
#include "core/formats/plan/mark_file.h"
#include "core/formats/plan/plan_file.h"
#include "core/plan/clusters.h"
#include "core/plan/score.h"
#include "core/range/tuning.h"

namespace cairn::cli {
namespace {

Project projectAt(const Path& path) { return orThrow(loadProject(path, {&range::tuning(), &plan::tuning()})); }

struct Surveyed {
  plan::Survey survey;
  plan::Settings settings;
};

Surveyed surveyFor(const Call& call, bool with_runs) {
  const std::string& file = call.arguments()[0];
  const Project project = projectAt(file);
  return {orThrow(plan::surveyOf(project, call.text("plan"), with_runs, terminalProgress()), file),
          call.settings(plan::tuning(), project.settingsOf<plan::Settings>(plan::tuning()))};
}

void listMarks(const Call& call) {
  const plan::Survey survey = surveyFor(call, false).survey;
  call.deliver(plan::markTable(survey.marks, survey.frame));
}

void listClusters(const Call& call) {
  const auto [survey, settings] = surveyFor(call, true);
  call.deliver(plan::clusterTable(plan::findClusters(survey.runs, settings, terminalProgress())));
}

void listScores(const Call& call) {
  auto [survey, settings] = surveyFor(call, true);
  if (call.has("marks")) survey.marks = orThrow(plan::loadMarks(call.text("marks"), survey.frame));
  call.deliver(plan::scoreTable(plan::scoreAgainst(survey.marks, survey.frame, survey.runs, settings)));
}

std::optional<Table> inspectPlan(const Call& /*call*/, const Path& path) {
  if (plan::isRosMap(path) || plan::isDrawingName(path) || isPictureName(path))
    return describe(orThrow(plan::loadPlan(path)));
  if (!isProjectName(path)) return std::nullopt;
  std::vector<Table::Row> rows;
  for (const Item& item : projectAt(path).items) {
    rows.push_back({item.kind, item.name});
    for (const auto& [role, file] : item.files) {
      if (!isPresent(file)) rows.push_back({"suspect", file.string() + " is missing"});
    }
  }
  return Table::of({"property", "value"}, std::move(rows));
}

std::vector<Command> planCommands() {
  const Option which{"plan", "NAME", "Which of the project's plans, if it has several."};
  const auto on_project = [&](std::string name, std::string summary, const Tuning* tuning,
                              std::function<void(const Call&)> run) {
    return Command{std::move(name), "PROJECT", 1, 1, std::move(summary), {which}, tuning, {}, std::move(run)};
  };
  Command score =
      on_project("plan score", "Score the ticked runs' landmarks against the marks: precision, recall and offset.",
                 &plan::tuning(), listScores);
  score.options.push_back({"marks", "FILE", "Use the marks of this table instead of the project's."});
  return {
      on_project("plan marks", "List the marks on a project's plan, in metres.", nullptr, listMarks),
      on_project("plan landmarks", "List the ticked runs' landmarks where they lie on the plan.", nullptr,
                 [](const Call& call) { call.deliver(plan::placedLandmarkTable(surveyFor(call, true).survey.runs)); }),
      on_project("plan cluster", "List the places where several passes picked a landmark.", &plan::tuning(),
                 listClusters),
      score};
}

const Registration kPlanCommands(planCommands, inspectPlan);

}  // namespace
}  // namespace cairn::cli
