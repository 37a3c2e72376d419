#pragma once

#include "core/common/table.h"
#include "core/locate/localiser.h"
#include "core/locate/plan_map.h"

namespace cairn::locate {

/// At this record the robot is said to have been about here.
struct Clue {
  size_t record = 0;
  Pose pose;
  double sigma_m = 0.3;
  /// Pi if the heading is unknown.
  double sigma_rad = radians(12);
};

/// The live answer at each record. The clues are in the order of their records.
std::vector<Estimate> followOnPlan(const RangeLog& log, const PlanMapPointer& plan, std::span<const Clue> clues = {},
                                   const Settings& settings = {}, const Progress& progress = {});
/// The answer at each record in the light of the whole run. A stretch that does not fit is not located.
std::vector<Estimate> fitToPlan(const RangeLog& log, const PlanMapPointer& plan, std::span<const Clue> clues = {},
                                const Settings& settings = {}, const Progress& progress = {});

/// The size of the plan's pixels at which most of the run fits; none if there is no such size, or the run is too short
/// to tell. If the grid's own is a mere guess, the plan may be from 8 to 300 m long; otherwise up to three times off.
std::optional<double> estimateScale(const RangeLog& log, const plan::Grid& grid, bool is_guess,
                                    const Progress& progress = {});

struct PlanFit {
  std::vector<Estimate> estimates;
  /// Set in place of the estimates if the run fits at this other scale, and not at the grid's own.
  std::optional<double> offered_m_per_px;
};

/// As fitToPlan, but it seeks another scale if little fits or the grid has none. Throws Error if nothing fits at any.
PlanFit fitOrRescale(const RangeLog& log, const plan::Grid& grid, bool has_scale, std::span<const Clue> clues = {},
                     const Settings& settings = {}, const Progress& progress = {});

/// Of the log's travel.
double locatedShare(const RangeLog& log, const std::vector<Estimate>& estimates);

/// One row a record, counted from `first_record`. The pose is empty unless the robot is located.
Table estimateTable(std::vector<Estimate> estimates, size_t first_record = 0);

}  // namespace cairn::locate
