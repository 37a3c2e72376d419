#pragma once

#include "core/common/table.h"
#include "core/plan/mark.h"
#include "core/plan/settings.h"
#include "core/plan/trail.h"
#include "core/range/evaluate/search.h"

namespace cairn::plan {

/// A run going by a mark.
struct Visit {
  /// An index into the marks.
  size_t mark = 0;
  /// Where the run came nearest to it.
  double travel_m = 0;
  /// The travel from there to the landmark that found it; NaN for a miss.
  double offset_m = std::nan("");

  [[nodiscard]] bool isHit() const { return !std::isnan(offset_m); }
};

/// How the landmarks that were picked agree with those that a person marked. Ratios of nothing are NaN.
struct Score {
  std::string run;
  size_t picked = 0;
  /// Each mark, once for each time that the run went by it.
  size_t passed = 0;
  size_t matched = 0;
  double offset_sum_m = 0;
  /// The mean of `matched` with the landmarks slid to other places along the run.
  double matched_by_chance = 0;
  /// In the order of travel. The score of all runs has none.
  std::vector<Visit> visits;

  [[nodiscard]] double precision() const { return static_cast<double>(matched) / static_cast<double>(picked); }
  [[nodiscard]] double recall() const { return static_cast<double>(matched) / static_cast<double>(passed); }
  [[nodiscard]] double f1() const { return 2 * static_cast<double>(matched) / static_cast<double>(picked + passed); }
  [[nodiscard]] double chanceF1() const { return 2 * matched_by_chance / static_cast<double>(picked + passed); }
  /// Whether chance would match so many less than once in twenty times.
  [[nodiscard]] bool beatsChance() const;
  /// The mean travel between a matched landmark and where the run came nearest to its mark.
  [[nodiscard]] double offsetM() const { return offset_sum_m / static_cast<double>(matched); }
};

/// Whether a person has rejected the landmark at this place.
bool isRejected(Point landmark, const std::vector<Mark>& marks, const Frame& frame, const Settings& settings);

/// Matches one to one, nearest first; a rejected landmark matches nothing. A score for each run, then that of all.
std::vector<Score> scoreAgainst(const std::vector<Mark>& marks, const Frame& frame, const std::vector<Outing>& runs,
                                const Settings& settings);

Table scoreTable(const std::vector<Score>& scores);
/// Each mark's hits and misses.
Table hitTable(const std::vector<Mark>& marks, const std::vector<Score>& scores);

/// Scores landmarks of these runs by F1; those that the outings hold are ignored. Fails if no run passes a mark.
[[nodiscard]] Result<range::Judge> markJudge(const std::vector<Mark>& marks, const Frame& frame,
                                             const std::vector<Outing>& runs, const Settings& settings);

}  // namespace cairn::plan
