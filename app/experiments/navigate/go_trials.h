#pragma once

#include "core/common/files.h"
#include "core/common/table.h"
#include "core/plan/occupancy.h"

namespace cairn::navigate {

struct Building {
  std::string name;
  plan::Grid grid;
};

struct GoTrials {
  std::vector<Building> buildings;
  /// For each kind of sensors, dealt out over the buildings.
  int trips = 100;
  uint64_t seed = 1;
  std::vector<std::string> sensors = {"laser", "sonar"};
};

/// Sends a simulated robot from known starts to random goals that it can reach. On every second trip a box or a walker
/// is in its way. Writes trips.csv, tracks.csv and summary.csv, and returns the summary.
[[nodiscard]] Result<Table> runGoTrials(const GoTrials& trials, const Path& folder, const Progress& progress = {});

}  // namespace cairn::navigate
