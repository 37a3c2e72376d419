#pragma once

#include "core/common/schema.h"
#include "core/common/tuning.h"

namespace cairn::plan {

struct Settings {
  double along_m = 0.5;
  double across_m = 1.5;
  int fewest_sightings = 2;
  double match_m = 1;
  double sight_m = 2.5;
  double cell_m = 0.05;
  double grid_reach_m = 12;
  bool logged_poses = false;

  static const Schema<Settings>& schema();
  bool operator==(const Settings&) const = default;
};

const Tuning& tuning();

}  // namespace cairn::plan
