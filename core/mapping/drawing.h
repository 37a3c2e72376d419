#pragma once

#include "core/mapping/findings.h"
#include "core/mapping/reconstruction.h"
#include "core/plan/occupancy.h"

namespace cairn::mapping {

/// A plan with the runs that made it. All places are in the plan's metres.
struct Drawing {
  plan::Grid grid;
  /// For each run, the pose of each record. Empty for a run that could not be joined.
  std::vector<std::vector<Pose>> poses;
  /// If there is any, the plan is doubtful.
  std::vector<Doubt> doubts;
  std::vector<Closure> closures;
  /// Where the graph's origin lies.
  Pose graph_frame;
};

/// The main part, with its start at the origin, and turned by at most 45 degrees so that its walls are square to the
/// page. Given a `graph_frame`, it keeps as near to that as square walls allow. Throws Error.
Drawing drawPlan(const Reconstruction& built, const plan::Settings& settings, const Progress& progress = {},
                 const std::optional<Pose>& graph_frame = {});
/// The same without the search for doubts, for a plan that still grows.
Drawing sketchPlan(const Reconstruction& built, const plan::Settings& settings, const Progress& progress = {},
                   const std::optional<Pose>& graph_frame = {});
/// From the poses as they are. Throws Error.
Drawing drawAsPlaced(const std::vector<plan::PlacedPath>& paths, const plan::Settings& settings,
                     const Progress& progress = {});

/// `run,record,x_m,y_m,heading_deg`, for the logs from which it was drawn.
Table trajectoryTable(const std::vector<std::vector<Pose>>& poses, const std::vector<NamedLog>& logs);

}  // namespace cairn::mapping
