#pragma once

#include "core/navigate/repeat/repeater.h"
#include "core/route/rover.h"

namespace cairn::route {

struct Repeat {
  /// Why the robot stopped.
  std::string ending;
  bool arrived = false;
  /// One for each record of the rover's log, until the repeat ended.
  Column<Fix> fixes;
};

/// Lets a Repeater drive the rover, behind the safety guard that stands before every real robot. The robot is
/// told that it stands at `from_m`, if that is given.
Repeat repeatWith(Rover& rover, const AtlasPointer& atlas, const Settings& settings,
                  const std::optional<std::string>& mark = {}, std::optional<double> from_m = {},
                  const Progress& progress = {});

struct TrialPlan {
  double length_m = 50;
  int trials = 20;
  uint64_t seed = 1;
  /// Each of sonar, laser, panorama, stereo, ahead and fused, which is sonar with panoramas and stereo.
  std::vector<std::string> sensors = {"sonar", "laser", "panorama", "stereo", "ahead", "fused"};
  Settings settings;
};

/// For each trial: teaches a new simulated wing, moves a box, sets the robot down near the start and lets it repeat.
/// Then it carries the robot elsewhere in mid-drive. Writes trials.csv and summary.csv, and returns the summary.
[[nodiscard]] Result<Table> runTrials(const TrialPlan& plan, const Path& folder, const Progress& progress = {});

}  // namespace cairn::route
