#pragma once

#include "core/common/tuning.h"

namespace cairn {

/// A value for each parameter, from those that a model or a project of any release holds. A parameter that is newer
/// than the file comes from the preset that the rest are nearest to, so that a `paper` model stays the paper's.
[[nodiscard]] inline Result<Values> completeStored(const Tuning& tuning, const Values& stored) {
  return acceptAll(*tuning.declarations, stored).map([&](const Values& known) {
    return overlaid(tuning.nearestPreset(known).values, known);
  });
}

}  // namespace cairn
