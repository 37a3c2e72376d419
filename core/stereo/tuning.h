#pragma once

#include "core/common/tuning.h"
#include "core/stereo/settings.h"

namespace cairn::stereo {

inline const Tuning& tuning() {
  static const Tuning kTuning = tuningOf("stereo", Settings::paper());
  return kTuning;
}

}  // namespace cairn::stereo
