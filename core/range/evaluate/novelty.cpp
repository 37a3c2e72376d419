#include "core/range/evaluate/novelty.h"

#include "core/common/statistics.h"

namespace cairn::range {
namespace {

// An edge may lie this far from where a reference saw it.
constexpr double kSlackM = 0.2;
// A lost pulse is brief; a moved cabinet or an opened door lasts.
constexpr double kShortestChangeM = 0.3;
// Below this share of the reach, a difference is the robot's own wandering, however alike the runs are.
constexpr double kLeastUsualShare = 0.012;

/// For each sample and channel, the signed gap to the nearest range that a reference had near that place.
using Gaps = std::vector<float>;

/// The pair's `a` is the run.
void narrowGaps(const Samples& run, const Samples& reference, const PassPair& pair, size_t slack, Gaps& gaps) {
  const size_t channels = run.channels.size();
  if (run.size() == 0 || reference.size() == 0) return;
  for (size_t sample = nearestIndex(run.distances_m, pair.a_m.front());
       sample < run.size() && run.distances_m[sample] <= pair.a_m.back(); ++sample) {
    if (run.motions[sample] != Motion::kForward) continue;
    const size_t place = nearestIndex(reference.distances_m, pair.inB(run.distances_m[sample]));
    for (size_t near = place - std::min(place, slack); near <= std::min(place + slack, reference.size() - 1); ++near) {
      for (size_t i = 0; i < channels; ++i) {
        const float gap = run.at(sample)[i] - reference.at(near)[i];
        if (float& least = gaps[sample * channels + i]; !(std::abs(least) <= std::abs(gap))) least = gap;
      }
    }
  }
}

// The gap that a channel keeps up, with one sign, over `count` samples from `first`.
float lastingGap(const Gaps& gaps, size_t channels, size_t first, size_t count, size_t channel) {
  float lasting = gaps[first * channels + channel];
  for (size_t sample = first + 1; sample < first + count; ++sample) {
    const float gap = gaps[sample * channels + channel];
    if (!(gap * lasting > 0)) return std::isnan(lasting) ? lasting : 0;
    if (std::abs(gap) < std::abs(lasting)) lasting = gap;
  }
  return lasting;
}

}  // namespace

Result<Novelty> findNovelty(const std::vector<Analysis>& runs, const Passes& passes, size_t judged) {
  return guarded([&] {
    if (!passes.includes(judged))
      throw Error("no other pass shares a stretch with the run, so there is nothing for it to differ from");
    const Analysis& run = runs[judged];
    const Samples& samples = run.samples();
    const Settings& settings = run.method().settings;
    const size_t lasting = std::max<size_t>(settings.samplesIn(kShortestChangeM), 2);
    const size_t slack = std::max<size_t>(settings.samplesIn(kSlackM), 1);
    Gaps gaps(samples.ranges_m.size(), std::nanf(""));
    for (const PassPair& pair : passes.from(judged)) narrowGaps(samples, runs[pair.b].samples(), pair, slack, gaps);

    std::vector<Change> candidates;
    Novelty novelty;
    for (size_t sample = 0; sample + lasting <= samples.size(); ++sample) {
      Change most{samples.distances_m[sample], samples.distances_m[sample + lasting - 1], samples.records[sample], 0,
                  std::nanf("")};
      for (size_t channel = 0; channel < samples.channels.size(); ++channel) {
        const float gap = lastingGap(gaps, samples.channels.size(), sample, lasting, channel);
        if (std::abs(gap) <= std::abs(most.change_m)) continue;
        most.channel = channel;
        most.change_m = gap;
      }
      candidates.push_back(most);
      novelty.differences_m.append(std::abs(most.change_m));
    }

    // Most of a route is taken to be unchanged, so the run's own middling difference is the usual one.
    const double usual_m = quantile({novelty.differences_m.begin(), novelty.differences_m.end()}, 0.5);
    novelty.bound_m = static_cast<float>(settings.novelty * std::fmax(usual_m, kLeastUsualShare * samples.reach_m));
    for (Change change : candidates) {
      change.strength = std::abs(change.change_m) / novelty.bound_m;
      if (!(change.strength > 1)) continue;
      if (novelty.changes.empty() || change.from_m > novelty.changes.back().to_m + 2 * kSlackM) {
        novelty.changes.push_back(change);
      }
      Change& last = novelty.changes.back();
      change.from_m = last.from_m;
      last.to_m = change.to_m;
      if (change.strength > last.strength) last = change;
    }
    return novelty;
  });
}

Table changeTable(const Analysis& run, const Novelty& novelty) {
  std::vector<Table::Row> rows;
  rows.reserve(novelty.changes.size());
  for (const Change& change : novelty.changes) {
    rows.push_back({run.log().firstRecord() + change.record, rounded(change.from_m, 3), rounded(change.to_m, 3),
                    run.samples().channels[change.channel].name, rounded(change.change_m, 3),
                    rounded(change.strength, 2)});
  }
  return Table::of({"record", "from_m", "to_m", "sensor", "change_m", "strength"}, std::move(rows));
}

}  // namespace cairn::range
