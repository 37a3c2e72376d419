#pragma once

#include "app/cli/call.h"
#include "core/navigate/floor.h"
#include "core/plan/mark.h"

namespace cairn::navigate {

struct LoadedBuilding {
  plan::Grid grid;
  std::vector<plan::Mark> marks;
  std::vector<Zone> zones;
};

/// A plan, a project's plan, or a simulated world, as --plan, --scale and --marks qualify it. Throws Error.
LoadedBuilding loadBuilding(const cli::Call& call, const std::string& name);

}  // namespace cairn::navigate
