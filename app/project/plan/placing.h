#pragma once

#include <QImage>

#include "app/project/runs.h"
#include "core/formats/log/log_file.h"
#include "core/formats/plan/plan_file.h"
#include "core/plan/trail.h"
#include "core/range/analysis.h"

namespace cairn::plan {

/// Where a run lies: by its anchors, or else by the map poses of its bag, or else at its own coordinates.
PlacedPath placeRun(const RangeLog& log, std::span<const MapPose> map_poses, const Anchors& anchors,
                    const Frame& frame);

Outing outingOf(std::string name, PlacedPath path, const range::Analysis& analysis);

/// Each run's landmarks, in the plan's metres.
Table placedLandmarkTable(const std::vector<Outing>& runs);

/// Whether the run is a live one that only its robot's localiser places. Infrared sensors reach too short for that.
inline bool awaitsLocaliser(const RunEntry& run) { return run.isLive() && run.log.rig().reach_m >= 1; }

/// `name` may be empty if there is only one. Throws Error.
Item planNamed(const Project& project, const std::string& name);
/// For scripts. Carries the project's work over to the picture as it is now. Throws Error if that cannot be done, or if
/// the plan has no scale.
PlanPicture loadMarkedPlan(Project& project, const Item& plan);

/// One of a project's plans with its ticked runs on it, for scripts.
struct Survey {
  Frame frame;
  std::vector<Mark> marks;
  std::vector<Outing> runs;
  QImage picture;
};

/// `plan_name` may be empty if there is only one. Without `with_runs`, no log is read.
[[nodiscard]] Result<Survey> surveyOf(Project project, const std::string& plan_name, bool with_runs,
                                      const Progress& progress = {});

}  // namespace cairn::plan
