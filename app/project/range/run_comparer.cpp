#include "app/project/range/run_comparer.h"

namespace cairn::range {
namespace {

ComparedRuns compareOutcomes(const std::vector<RunOutcome>& outcomes, const std::optional<Method>& pinned,
                             const Progress& progress) {
  ComparedRuns compared;
  std::vector<Analysis> analyses;
  std::vector<Run> runs;
  for (const RunOutcome& outcome : outcomes) {
    compared.ids.push_back(outcome.id);
    compared.names.push_back(outcome.name);
    analyses.push_back(outcome.analysis);
    runs.push_back({outcome.name, outcome.analysis.log()});
  }
  compared.comparison = orThrow(compare(analyses, progress.step(0, 3)));
  if (pinned) compared.pinned = orThrow(compare(orThrow(analyseAll(runs, *pinned, progress.step(1, 3), analyses))));
  compared.novelty =
      findNovelty(analyses.front(), {analyses.begin() + 1, analyses.end()}, progress.step(2, 3)).value_or(Novelty());
  compared.changes = changeTable(analyses.front(), compared.novelty);
  return compared;
}

}  // namespace

RunComparer::RunComparer(Workspace& workspace)
    : workspace_(workspace), session_(workspace.session<RangeSession>()), lane_(workspace.jobs(), "Comparing runs") {
  connect(&session_, &RangeSession::changed, this, &RunComparer::request);
  request();
}

void RunComparer::request() {
  std::vector<RunOutcome> outcomes;
  if (const Analysis* current = session_.current()) {
    outcomes.push_back(*session_.find(workspace_.runs().current()->id));
    std::ranges::copy_if(session_.outcomes(), std::back_inserter(outcomes), [&](const RunOutcome& other) {
      return &other.analysis != current && other.failure.empty() && areComparable(*current, other.analysis);
    });
  }
  std::vector<ItemId> ids;
  for (const RunOutcome& outcome : outcomes) ids.push_back(outcome.id);
  if (std::exchange(requested_, ids) != ids) {
    lane_.cancel();
    if (std::exchange(result_, std::nullopt)) Q_EMIT changed();
  }
  if (outcomes.size() < 2) return;
  const auto pinned = session_.pinned() != nullptr ? std::optional(session_.pinned()->method()) : std::nullopt;
  lane_.runNext(
      [outcomes, pinned](const Progress& progress) {
        return guarded([&] { return compareOutcomes(outcomes, pinned, progress); });
      },
      [this](Result<ComparedRuns> compared) {
        result_ = compared ? std::optional(std::move(*compared)) : std::nullopt;
        Q_EMIT changed();
      });
}

}  // namespace cairn::range
