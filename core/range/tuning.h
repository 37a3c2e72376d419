#pragma once

#include "core/common/tuning.h"
#include "core/range/settings.h"

namespace cairn::range {

inline const Tuning& tuning() {
  static const Tuning kTuning = tuningOf("range", orThrow(presetNamed("paper")));
  return kTuning;
}

}  // namespace cairn::range
