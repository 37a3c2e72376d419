#pragma once

#include "core/common/random.h"
#include "core/common/rig.h"
#include "core/sim/surroundings.h"

namespace cairn::sim {

struct SonarFaults {
  double noise_m = 0.01;
  /// A wall that is struck more obliquely than this reflects the pulse away.
  double specular_rad = radians(35);
  /// How much that limit varies from pulse to pulse, as with the roughness of the wall.
  double specular_spread_rad = radians(6);
  /// The chance that a pulse is lost, whatever it strikes.
  double miss_chance = 0.002;
  /// The chance that a sensor hears its neighbour's echo, if that comes first.
  double cross_talk_chance = 0.005;

  /// Those that are usual for the rig's kind of sensor: sonar, laser or infrared.
  static SonarFaults of(const Rig& rig);
};

/// A scanner with a beam each degree over 270 degrees, which reaches 12 m.
Rig laserRig();

/// One reading for each sensor of the rig: the nearest echo within its beam, or kNoEcho.
std::vector<float> ping(const Surroundings& world, const Rig& rig, const Pose& robot, const SonarFaults& faults,
                        Random& random);

}  // namespace cairn::sim
