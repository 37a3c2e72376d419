#pragma once

#include "core/common/table.h"
#include "core/plan/mark.h"
#include "core/plan/settings.h"
#include "core/plan/trail.h"

namespace cairn::plan {

/// How the landmarks that were picked agree with those that a person marked. Ratios of nothing are NaN.
struct Score {
  std::string run;
  size_t picked = 0;
  /// Each mark, once for each time that the run went by it.
  size_t passed = 0;
  size_t matched = 0;
  double offset_sum_m = 0;

  [[nodiscard]] double precision() const { return static_cast<double>(matched) / static_cast<double>(picked); }
  [[nodiscard]] double recall() const { return static_cast<double>(matched) / static_cast<double>(passed); }
  /// The mean travel between a matched landmark and where the run came nearest to its mark.
  [[nodiscard]] double offsetM() const { return offset_sum_m / static_cast<double>(matched); }
};

/// Whether a person has rejected the landmark at this place.
bool isRejected(Point landmark, const std::vector<Mark>& marks, const Frame& frame, const Settings& settings);

/// Matches one to one, nearest first; a rejected landmark matches nothing. A score for each run, then that of all.
std::vector<Score> scoreAgainst(const std::vector<Mark>& marks, const Frame& frame, const std::vector<Outing>& runs,
                                const Settings& settings);

Table scoreTable(const std::vector<Score>& scores);

}  // namespace cairn::plan
