#pragma once

#include "core/common/progress.h"
#include "core/common/table.h"
#include "core/plan/settings.h"
#include "core/plan/trail.h"

namespace cairn::plan {

/// Landmarks that several passes in one direction picked at one place.
struct Cluster {
  /// Its heading is the direction of travel.
  Pose centre;
  /// At most one of each pass.
  size_t seen = 0;
  /// Those that went by in this direction, whether laps of one run or runs of their own.
  size_t passes = 0;
  /// The root-mean-square distance of the landmarks from the centre, along the way.
  double spread_m = 0;

  [[nodiscard]] std::string caption() const { return fmt::format("seen in {} of {} passes", seen, passes); }
};

/// In the order in which the runs first came to them.
std::vector<Cluster> findClusters(const std::vector<Outing>& runs, const Settings& settings,
                                  const Progress& progress = {});

Table clusterTable(const std::vector<Cluster>& clusters);

}  // namespace cairn::plan
