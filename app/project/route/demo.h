#pragma once

#include "app/project/project.h"
#include "core/common/progress.h"

namespace cairn::route {

struct Demo {
  Path folder;
  /// Of the taught run.
  plan::Anchors anchors;

  /// Returns the items to choose, in order.
  std::vector<ItemId> addTo(Project& project) const;
};

/// Throws Error.
Demo writeDemo(const Path& folder, const Progress& progress);

}  // namespace cairn::route
