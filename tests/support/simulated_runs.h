#pragma once

#include "core/sim/corridor_drive.h"

namespace cairn::test {

/// A Nomad 200's run through one of the built-in corridors.
inline RangeLog simulatedRun(uint64_t seed, const std::string& world = "a") {
  return sim::CorridorDrive(orThrow(sim::loadWorld(world)), orThrow(loadLayout("nomad200")), {.seed = seed}).finish();
}

/// One sonar that looks to the left.
inline Rig leftSonar() { return {.sensors = {{"left", {{}, radians(90)}}}, .reach_m = 5}; }

}  // namespace cairn::test
