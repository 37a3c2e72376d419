#pragma once

#include "core/sim/stereo_head.h"
#include "core/stereo/rig.h"

namespace cairn::stereo {

/// The rig of sim::renderFixedPair.
inline StereoRig fixedRigOf(const sim::StereoHeadSpec& spec) {
  return {.size = spec.size,
          .focal_px = spec.focal_px,
          .focal_y_px = spec.focal_px,
          .baseline = spec.baseline_m,
          .unit_m = 1,
          .simulated = true};
}

}  // namespace cairn::stereo
