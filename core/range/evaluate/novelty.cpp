#include "core/range/evaluate/novelty.h"

#include "core/common/parallel.h"
#include "core/range/evaluate/alignment.h"
#include "core/range/evaluate/comparison.h"

namespace cairn::range {
namespace {

// The shift is found anew for each section, to follow the odometry's drift.
constexpr double kSectionM = 6;
constexpr double kDriftInSectionM = 0.3;
// An edge may lie this far from where a reference saw it.
constexpr double kSlackM = 0.2;
// A lost pulse is brief; a moved cabinet or an opened door lasts.
constexpr double kShortestChangeM = 0.3;
// Below this share of the reach, a difference is the robot's own wandering, however alike the runs are.
constexpr double kLeastUsualShare = 0.012;

/// For each sample and channel, the signed gap to the nearest range that a reference had near that place.
using Gaps = std::vector<float>;

Gaps gapsTo(const Samples& reference, const Samples& run, const Settings& settings) {
  const size_t channels = run.channels.size();
  const size_t section = std::max<size_t>(settings.samplesIn(kSectionM), 1);
  const auto slack = static_cast<Shift>(std::max<size_t>(settings.samplesIn(kSlackM), 1));
  Gaps gaps(run.size() * channels, std::nanf(""));
  Shift shift = startShift(reference, run, settings);
  for (size_t sample = 0; sample < run.size(); ++sample) {
    if (sample % section == 0) {
      shift =
          bestShift(reference, run, {shift, static_cast<Shift>(settings.samplesIn(kDriftInSectionM)), sample, section});
    }
    const Shift place = static_cast<Shift>(sample) + shift;
    if (place < 0 || place >= std::ssize(reference.distances_m) || run.motions[sample] != Motion::kForward) continue;
    for (Shift near = std::max<Shift>(place - slack, 0);
         near <= std::min(place + slack, std::ssize(reference.distances_m) - 1); ++near) {
      for (size_t i = 0; i < channels; ++i) {
        const float gap = run.at(sample)[i] - reference.at(static_cast<size_t>(near))[i];
        if (float& least = gaps[sample * channels + i]; !(std::abs(least) <= std::abs(gap))) least = gap;
      }
    }
  }
  return gaps;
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

Gaps gapsToAll(const Analysis& run, const std::vector<Analysis>& references, const Progress& progress) {
  Gaps least(run.samples().ranges_m.size(), std::nanf(""));
  for (const Gaps& gaps : parallelMap(references.size(), progress, [&](size_t i, const Progress&) {
         return gapsTo(references[i].samples(), run.samples(), run.method().settings);
       })) {
    for (size_t i = 0; i < gaps.size(); ++i) {
      if (std::isnan(least[i]) || std::abs(gaps[i]) < std::abs(least[i])) least[i] = gaps[i];
    }
  }
  return least;
}

}  // namespace

Result<Novelty> findNovelty(const Analysis& run, const std::vector<Analysis>& references, const Progress& progress) {
  return guarded([&] {
    if (references.empty()) throw Error("novelty needs at least one reference run of the same route");
    std::vector<Analysis> all = references;
    all.push_back(run);
    orThrow(checkComparable(all));
    const Samples& samples = run.samples();
    const Settings& settings = run.method().settings;
    const size_t lasting = std::max<size_t>(settings.samplesIn(kShortestChangeM), 2);
    const Gaps gaps = gapsToAll(run, references, progress);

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
    rows.push_back({change.record, rounded(change.from_m, 3), rounded(change.to_m, 3),
                    run.samples().channels[change.channel].name, rounded(change.change_m, 3),
                    rounded(change.strength, 2)});
  }
  return Table::of({"record", "from_m", "to_m", "sensor", "change_m", "strength"}, std::move(rows));
}

}  // namespace cairn::range
