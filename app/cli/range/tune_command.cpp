#include "app/cli/logs.h"
#include "app/cli/range/range_inputs.h"
#include "core/formats/plan/mark_file.h"
#include "core/formats/plan/plan_file.h"
#include "core/locate/plan_fit.h"
#include "core/plan/score.h"
#include "core/range/tuning.h"

namespace cairn::cli {
namespace {

/// Each stretch of a run that fits the plan, as a run of its own. The rest cannot be scored against marks.
std::vector<plan::Outing> locatedStretches(const range::Run& run, const locate::PlanMapPointer& map) {
  constexpr double kShortestStretchM = 3;
  const auto estimates =
      orThrow(guarded([&] { return fitToPlan(run.log, map, {}, {}, terminalProgress()); }), run.name);
  std::vector<plan::Outing> stretches;
  for (size_t first = 0; first < estimates.size(); ++first) {
    std::vector<plan::Knot> knots;
    for (size_t record = first; record < estimates.size() && estimates[record].isLocated(); ++record)
      knots.push_back({record - first, estimates[record].pose});
    if (knots.empty()) continue;
    const RangeLog part = run.log.cut(first, first + knots.size());
    first += knots.size();
    if (part.lengthM() >= kShortestStretchM) stretches.push_back({run.name, {part, std::move(knots)}});
  }
  if (stretches.empty()) throw Error("{}: it fits the plan nowhere, so it cannot be scored against marks", run.name);
  return stretches;
}

/// Replaces the runs by their stretches on the plan.
range::Judge judgeByMarks(const Call& call, std::vector<range::Run>& runs) {
  const std::string file = call.text("plan");
  const plan::PlanPicture picture = orThrow(plan::loadPlan(file));
  if (!picture.has_scale && !call.has("scale")) throw Error("{}: it has no scale; give --scale", file);
  plan::Frame frame = picture.frame;
  frame.m_per_px = call.number("scale", 1e-6, 1000).value_or(frame.m_per_px);
  const auto marks = orThrow(plan::loadMarks(call.text("marks"), frame));
  const auto map = orThrow(guarded([&] { return locate::PlanMap::of(plan::gridOf(picture.image, frame)); }), file);
  std::vector<plan::Outing> outings;
  for (const range::Run& run : runs) std::ranges::move(locatedStretches(run, map), std::back_inserter(outings));
  runs.clear();
  double length_m = 0;
  for (const plan::Outing& outing : outings) {
    runs.push_back({outing.name, outing.path.log()});
    length_m += outing.path.log().lengthM();
  }
  note(fmt::format("the figures rest on {:.0f} m that fit the plan, and {} marks", length_m, marks.size()));
  plan::Settings settings;
  settings.match_m = call.number("match", 0.02, 5).value_or(settings.match_m);
  return orThrow(plan::markJudge(marks, frame, outings, settings), call.text("marks"));
}

void tuneRange(const Call& call) {
  if (call.has("plan") != call.has("marks")) throw UsageError("--plan and --marks go together");
  auto runs = loadRuns(call, call.arguments());
  const range::Method method = methodFor(call, runs);
  const range::Judge judge = call.has("marks")
                                 ? judgeByMarks(call, runs)
                                 : range::consistencyJudge(passesFor(runs, method.settings), wantedDensity(call));
  const range::Tuned tuned = orThrow(range::tune(runs, method, judge, terminalProgress()));
  orThrow(range::saveSettings(tuned.settings, call.text("out")));
  note(describe(tuned, method.settings));
  print(toCsv(tunedTable(tuned)));
}

std::vector<Command> tuneCommands() {
  return {{.name = "range tune",
           .arguments = "LOG...",
           .fewest_arguments = 1,
           .most_arguments = kAnyNumber,
           .summary = "Search the parameters for the best consistency over repeated passes, or the best F1 against "
                      "marks. The scores are from stretches that were left out of the search.",
           .options = {{"out", "SETTINGS", "Where to write the settings.", true},
                       {"plan", "PLAN", "The floor plan that the marks are on."},
                       {"marks", "TABLE", "The places where landmarks should be, as x_m,y_m on the plan."},
                       {"scale", "M_PER_PX", "The size of the plan's pixels; by default a ROS map's own."},
                       {"match", "METRES", "How much travel may lie between a mark and its landmark; by default 1."},
                       {"density", "PER_M",
                        "Without marks: keep to about this many landmarks a metre; by default 0.25 to 0.6."},
                       kModelOption},
           .tuning = &range::tuning(),
           .parameters = {&LogOptions::schema()},
           .run = tuneRange}};
}

const Registration kTuneCommands(tuneCommands);

}  // namespace
}  // namespace cairn::cli
