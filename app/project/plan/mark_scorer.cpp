#include "app/project/plan/mark_scorer.h"

#include "app/project/plan/placing.h"
#include "app/project/range/project_method.h"

namespace cairn::plan {

bool MarkScorer::Input::continues(const Input& earlier) const {
  return marks == earlier.marks && frame == earlier.frame &&
         std::ranges::equal(outcomes, earlier.outcomes,
                            [](const auto& now, const auto& before) { return now->run.continues(before->run); });
}

MarkScorer::MarkScorer(Workspace& workspace, const range::RangeSession& ranges, const PlanSession& session)
    : scores_(
          workspace.jobs(), "Scoring against marks", [&] { return gather(workspace, ranges, session); }, score,
          [this] { Q_EMIT changed(); }) {}

std::optional<MarkScorer::Input> MarkScorer::gather(Workspace& workspace, const range::RangeSession& ranges,
                                                    const PlanSession& session) {
  const PlanStore& store = workspace.plans();
  if (!store.frame() || store.work().marks.empty() || !session.placed()) return std::nullopt;
  Input input{session.placed(), ranges.outcomes(), *store.frame(), store.work().marks,
              workspace.project().settingsOf<Settings>(tuning())};
  const std::vector<RunEntry> ticked = range::tickedRunsOfCurrentRobot(workspace.runs());
  std::erase_if(input.outcomes, [&](const range::OutcomePointer& outcome) {
    return !outcome->failure.empty() || outcome->run.isLive() || session.find(outcome->run.id) == nullptr ||
           std::ranges::count(ticked, outcome->run.id, &RunEntry::id) == 0;
  });
  return input.outcomes.empty() ? std::nullopt : std::optional(input);
}

MarkScores MarkScorer::score(const Input& input, const MarkScores* /*earlier*/, const Progress& progress) {
  MarkScores scored;
  std::vector<Outing> outings;
  std::vector<range::Analysis> analyses;
  for (const range::OutcomePointer& outcome : input.outcomes) {
    const PlacedRun& placed = *std::ranges::find(*input.placed, outcome->run.id, &PlacedRun::id);
    scored.runs.push_back(outcome->run);
    outings.push_back(outingOf(outcome->run.name, placed.outing.path, outcome->analysis));
    analyses.push_back(outcome->analysis);
  }
  scored.judge = orThrow(markJudge(input.marks, input.frame, outings, input.settings));
  scored.scores = scoreAgainst(input.marks, input.frame, outings, input.settings);
  scored.hits = hitTable(input.marks, scored.scores);
  scored.curve = orThrow(thresholdCurve(analyses, scored.judge, progress));
  return scored;
}

}  // namespace cairn::plan
