#include "app/project/range/run_comparer.h"
#include "app/project/range/project_method.h"

namespace cairn::range {

bool RunComparer::Input::continues(const Input& earlier) const {
  return std::ranges::equal(outcomes, earlier.outcomes,
                            [](const auto& now, const auto& before) { return now->run.continues(before->run); });
}

bool RunComparer::Input::operator==(const Input& other) const {
  return outcomes == other.outcomes &&
         (pinned && other.pinned ? isSameMethod(*pinned, *other.pinned) : !pinned && !other.pinned);
}

ComparedRuns RunComparer::compareRuns(const Input& input, const ComparedRuns* /*earlier*/, const Progress& progress) {
  ComparedRuns compared;
  std::vector<Analysis> analyses;
  std::vector<Run> runs;
  for (const OutcomePointer& outcome : input.outcomes) {
    compared.ids.push_back(outcome->run.id);
    compared.names.push_back(outcome->run.name);
    analyses.push_back(outcome->analysis);
    runs.push_back({outcome->run.name, outcome->run.log});
  }
  compared.comparison = orThrow(compare(analyses, progress.step(0, 3)));
  if (input.pinned)
    compared.pinned = orThrow(compare(orThrow(analyseAll(runs, *input.pinned, progress.step(1, 3), analyses))));
  compared.novelty =
      findNovelty(analyses.front(), {analyses.begin() + 1, analyses.end()}, progress.step(2, 3)).value_or(Novelty());
  compared.changes = changeTable(analyses.front(), compared.novelty);
  return compared;
}

RunComparer::RunComparer(Workspace& workspace, const RangeSession& session)
    : compared_(
          workspace.jobs(), "Comparing runs", [&] { return gather(workspace.runs(), session); }, compareRuns,
          [this] { Q_EMIT changed(); }) {}

std::optional<RunComparer::Input> RunComparer::gather(const Runs& runs, const RangeSession& session) {
  const Analysis* current = session.current();
  if (current == nullptr) return std::nullopt;
  Input input{session.outcomes()};
  std::erase_if(input.outcomes, [&](const OutcomePointer& other) {
    return !other->failure.empty() || !areComparable(*current, other->analysis);
  });
  std::ranges::stable_partition(input.outcomes, [&](const auto& one) { return one->run.id == runs.current()->id; });
  if (session.pinned() != nullptr) input.pinned = session.pinned()->method();
  return input.outcomes.size() < 2 ? std::nullopt : std::optional(input);
}

}  // namespace cairn::range
