#pragma once

#include "core/common/least_squares.h"
#include "core/stereo/calibrate/chessboard.h"
#include "core/stereo/head/distance_net.h"

namespace cairn::stereo {

/// Two cameras on their heads, real or simulated.
struct ActiveCameras {
  PanTiltHead* head = nullptr;
  /// A pair taken after the heads came to rest. Throws Error.
  std::function<PicturePair(const Progress&)> grab;
};

/// The board at one place, seen at several gazes while it stood still.
struct Placement {
  struct Shot {
    Gaze gaze;
    BoardView corners;
  };
  cv::Size size;
  std::vector<Shot> shots;
};

/// Where to ask the user to put the board, spread over all that the heads reach and from 1.2 to 6 m. Any first few are
/// spread well too, so the user may stop early.
std::vector<Bearing> plannedPlacements(const GazeLimits& limits, int count);

/// The words that guide the user to a place.
std::string describePlace(const Bearing& place);

/// Looks at a board near `place` from several gazes. Fails if it is not seen from at least two.
[[nodiscard]] Result<Placement> capturePlacement(const ActiveCameras& cameras, const Bearing& place,
                                                 const Chessboard& board, size_t index, const Progress& progress);

struct HeadCalibration {
  HeadModel model;
  /// Every corner of every shot, for training the net.
  std::vector<Sample> samples;
  double rms_px = 0;
  SolverSummary fit;
};

/// Finds the focal lengths, distortion, zero angles and baseline that best explain all corners, and with them the
/// boards' places.
[[nodiscard]] Result<HeadCalibration> calibrateHead(std::span<const Placement> placements, const Chessboard& board,
                                                    const Progress& progress = {});

}  // namespace cairn::stereo
