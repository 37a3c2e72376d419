#pragma once

#include "core/locate/range_map.h"

namespace cairn::locate {

/// What each feature adds to the logarithm of the likelihood ratio, for each metre.
struct Weights {
  Features of{};
  /// The share of its look-alikes' ratio that is taken off a place's, from 0 to 1.
  double lookalike_discount = 0;

  [[nodiscard]] double logRatioPerM(const Features& features) const;
};

/// Shares of a scan's beams, unless said otherwise.
enum LaserFeature : uint8_t {
  /// Echoes on a wall: those in line with their neighbours, those on jambs, corners and furniture, and the far ones.
  kPlainHit,
  kDetailHit,
  kFarHit,
  /// Within a few tolerances of a wall.
  kNearMiss,
  /// Echoes on open floor: from something flat, and from clutter.
  kPlainOnFloor,
  kDetailOnFloor,
  /// Beams through a wall: alone, as when it is a chair's leg, and beside another.
  kThroughAlone,
  kThroughTogether,
  kOnUnseen,
  kClearWay,
  /// The roots of the shares that contradict the map and that match its detail: the first few say the most.
  kRootOfConflict,
  kRootOfDetail,
  /// How far the scan pulled the pose from where odometry put it.
  kLaserPull,
  kTightHit,
  kLaserConstant,
};

/// Shares of a sweep's pings, unless said otherwise. A ping is surprising if the sensor's last ones did not foretell
/// it.
enum SonarFeature : uint8_t {
  kForetoldEcho,
  kSurprisingEcho,
  /// Where the range leaps, as at a door or a corner.
  kLeapingEcho,
  kTightEcho,
  kEchoNearWall,
  kEchoOnFloor,
  kEchoOnUnseen,
  /// Pings that passed a wall which faces them, and one that slants and may have sent them away.
  kPastFacingWall,
  kPastSlantingWall,
  kSilentWay,
  kSurprisingMisfit,
  /// Leaps that a taught ping repeats.
  kLeapLikeTaught,
  kSonarPull,
  /// Pings unlike all taught ones along the same line, and surprising ones that a taught ping repeats.
  kUnlikeTaught,
  kLikeTaught,
  kSonarConstant,
  kLeapingMisfit,
  /// Far echoes that a taught ping repeats closely.
  kFarLikeTaught,
  /// The root of the share that does not fit: the first few say the most.
  kRootOfMisfit,
};

const Weights& laserWeights(MapSource source);
const Weights& sonarWeights(MapSource source);

}  // namespace cairn::locate
