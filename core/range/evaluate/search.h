#pragma once

#include <array>

#include "core/range/evaluate/passes.h"

namespace cairn::range {

/// What a set of landmarks earns on a part of the evidence. Tallies of several parts add up.
struct Tally {
  double earned = 0;
  double possible = 0;
  /// What the same landmarks earn when they are slid to other places.
  double by_chance = 0;
  double landmarks = 0;
  double length_m = 0;

  [[nodiscard]] double score() const { return possible > 0 ? earned / possible : 0; }
  [[nodiscard]] double chance() const { return possible > 0 ? by_chance / possible : 0; }
  [[nodiscard]] double density() const { return landmarks / length_m; }
  /// For F1, whose `possible` is the mean of the landmarks and the visits to marks.
  [[nodiscard]] double precision() const { return earned / landmarks; }
  [[nodiscard]] double recall() const { return earned / (2 * possible - landmarks); }
  /// With what chance earns in place of what the landmarks do.
  [[nodiscard]] Tally slid() const { return {by_chance, possible, by_chance, landmarks, length_m}; }
  Tally& operator+=(const Tally& other);
};

/// The evidence is split by place, so that all passes of a stretch are in one fold.
inline constexpr size_t kFolds = 4;
using FoldTallies = std::array<Tally, kFolds>;

/// Scores the landmarks of a fixed list of runs.
struct Judge {
  enum class Measure { kConsistency, kF1 };

  Measure measure = Measure::kConsistency;
  /// Landmarks a metre. Consistency alone would settle for the few easiest.
  double least_density = 0;
  double most_density = std::numeric_limits<double>::infinity();
  /// Called from many threads. Chance costs a dozen times as much as the rest.
  std::function<FoldTallies(const std::vector<Analysis>&, bool with_chance)> tally;
};

/// Keeps the density near the wanted one, or else between a landmark each 4 m and each 1.7 m.
Judge consistencyJudge(const Passes& passes, std::optional<double> density_per_m = {});

struct Tuned {
  Judge::Measure measure = Judge::Measure::kConsistency;
  Settings settings;
  Tally before;
  /// Each fold is scored under the settings that the search found without it.
  Tally left_out;
  /// If not, that was no better than before, and the settings are the old ones.
  bool improved = false;

  [[nodiscard]] const Tally& after() const { return improved ? left_out : before; }
};

/// Searches the threshold and the other parameters that need no new model, one after the other.
[[nodiscard]] Result<Tuned> tune(const std::vector<Run>& runs, const Method& method, const Judge& judge,
                                 const Progress& progress = {});

Table tunedTable(const Tuned& tuned);
/// For the user: what was changed from `before`, or why nothing was.
std::string describe(const Tuned& tuned, const Settings& before);

struct ThresholdPoint {
  double threshold = 0;
  Tally tally;
};

/// The score over the threshold's whole range, on all the evidence.
[[nodiscard]] Result<std::vector<ThresholdPoint>> thresholdCurve(const std::vector<Analysis>& runs, const Judge& judge,
                                                                 const Progress& progress = {});

}  // namespace cairn::range
