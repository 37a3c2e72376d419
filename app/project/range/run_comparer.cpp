#include "app/project/range/run_comparer.h"

#include "app/project/range/project_method.h"
#include "core/range/tuning.h"

namespace cairn::range {
namespace {

constexpr size_t kMostOverlays = 11;

void layAlong(const Analysis& other, const PassPair& pair, Overlay& overlay) {
  const Samples& samples = other.samples();
  const auto add = [&](double distance_m, float range_m, float error) {
    overlay.distances_m.append(distance_m);
    overlay.ranges_m.append(range_m);
    overlay.errors.append(error);
  };
  const Column<float>& errors = other.prediction().errors;
  for (size_t sample = errors.empty() ? 0 : nearestIndex(samples.distances_m, pair.b_m.front());
       sample < errors.size() && samples.distances_m[sample] <= pair.b_m.back(); ++sample) {
    add(pair.inA(samples.distances_m[sample]), samples.at(sample)[other.prediction().watched_channel], errors[sample]);
  }
  add(pair.a_m.back(), std::nanf(""), std::nanf(""));
  for (const auto* landmark = std::ranges::lower_bound(other.landmarks(), pair.b_m.front(), {}, &Landmark::distance_m);
       landmark != other.landmarks().end() && landmark->distance_m <= pair.b_m.back(); ++landmark) {
    overlay.landmarks_m.append(pair.inA(landmark->distance_m));
  }
}

std::vector<Overlay> overlaysOn(size_t run, const std::vector<Analysis>& runs, const Passes& passes) {
  std::vector<PassPair> pairs = passes.from(run);
  std::ranges::stable_sort(pairs, {}, [](const PassPair& pair) { return pair.a_m.front(); });
  std::vector<Overlay> overlays;
  for (const PassPair& pair : pairs) {
    const auto free = std::ranges::find_if(
        overlays, [&](const Overlay& overlay) { return overlay.distances_m.back() < pair.a_m.front(); });
    if (free == overlays.end() && overlays.size() == kMostOverlays) continue;
    layAlong(runs[pair.b], pair, free != overlays.end() ? *free : overlays.emplace_back());
  }
  return overlays;
}

}  // namespace

bool RunComparer::Input::continues(const Input& earlier) const {
  return current == earlier.current && std::ranges::equal(found->entries, earlier.found->entries, &RunEntry::continues);
}

bool RunComparer::Input::operator==(const Input& other) const {
  return found == other.found && outcomes == other.outcomes && current == other.current &&
         (kept && other.kept ? isSameMethod(*kept, *other.kept) : !kept && !other.kept);
}

RunComparer::RunComparer(Workspace& workspace, const RangeSession& session)
    : workspace_(workspace),
      passes_(
          workspace.jobs(), "Finding passes", [&] { return gatherTicked(workspace); }, find,
          [this] { Q_EMIT changed(); }),
      compared_(
          workspace.jobs(), "Comparing passes", [&] { return gather(workspace.runs(), session); }, compareRuns,
          [this] { Q_EMIT changed(); }) {}

std::optional<RunComparer::Ticked> RunComparer::gatherTicked(Workspace& workspace) {
  Ticked ticked{tickedRunsOfCurrentRobot(workspace.runs()),
                toDouble(workspace.project().valuesOf(tuning()).at("align"))};
  // A robot that drives alone is not searched anew for each record.
  if (ticked.entries.empty() || (ticked.entries.size() == 1 && ticked.entries[0].isLive())) return std::nullopt;
  return ticked;
}

FoundPasses RunComparer::find(const Ticked& ticked, const FoundPasses* /*earlier*/, const Progress& progress) {
  FoundPasses found{ticked.entries, runsOf(ticked.entries)};
  found.passes = orThrow(findPasses(found.runs, {.align_m = ticked.align_m}, progress));
  return found;
}

std::string RunComparer::basis() const {
  const RunEntry* current = workspace_.runs().current();
  const std::string unticked =
      current != nullptr && !current->shown ? current->name + " is not ticked, so it does not count" : "";
  if (passes() != nullptr)
    return describe(passes()->passes, passes()->runs) + (unticked.empty() ? "" : "; " + unticked);
  return passes_.isBusy() ? "looking for repeated passes" : passes_.failure().empty() ? unticked : passes_.failure();
}

std::optional<RunComparer::Input> RunComparer::gather(const Runs& runs, const RangeSession& session) const {
  Input input{passes()};
  if (!input.found || input.found->passes.pairs.empty() || runs.current() == nullptr) return std::nullopt;
  const auto outcomes = session.outcomes();
  for (const RunEntry& run : input.found->entries) {
    const auto own = std::ranges::find_if(outcomes, [&](const OutcomePointer& one) { return one->run.continues(run); });
    if (own == outcomes.end() || !(*own)->failure.empty()) return std::nullopt;
    input.outcomes.push_back(*own);
  }
  input.current = runs.current()->id;
  if (session.kept() != nullptr) input.kept = session.kept()->method();
  return input;
}

ComparedRuns RunComparer::compareRuns(const Input& input, const ComparedRuns* /*earlier*/, const Progress& progress) {
  const auto& [entries, runs, passes] = *input.found;
  std::vector<Analysis> analyses;
  for (const OutcomePointer& outcome : input.outcomes) analyses.push_back(outcome->analysis);
  ComparedRuns compared{.comparison = compare(analyses, passes, progress.step(0, 2)), .current = input.current};
  compared.pairs = pairTable(compared.comparison, runs);
  if (input.kept)
    compared.kept = compare(orThrow(analyseAll(runs, *input.kept, progress.step(1, 2), analyses)), passes);
  const auto current = static_cast<size_t>(std::ranges::find(entries, input.current, &RunEntry::id) - entries.begin());
  if (!passes.includes(current)) return compared;
  compared.overlays = overlaysOn(current, analyses, passes);
  compared.novelty = orThrow(findNovelty(analyses, passes, current));
  compared.changes = changeTable(analyses[current], compared.novelty);
  return compared;
}

}  // namespace cairn::range
