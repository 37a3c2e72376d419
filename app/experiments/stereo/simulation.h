#pragma once

#include "core/sim/stereo_head.h"
#include "core/stereo/rig.h"
#include "core/stereo/scan.h"
#include "core/stereo/simulated_rig.h"

namespace cairn::stereo {

/// `head` must outlive the result.
ActiveCameras camerasOf(sim::StereoHead& head);

/// Large enough to be found from 6 m.
inline constexpr Chessboard kSimulatedBoard{7, 4, 0.09};

/// Plays the user of a guided capture, who puts the board roughly where it is asked for.
void holdBoard(sim::StereoHead& head, const Bearing& place, const Chessboard& board, size_t index);

/// The whole guided capture in the simulator.
[[nodiscard]] Result<HeadCalibration> calibrateSimulatedHead(sim::StereoHead head, int placements,
                                                             const Progress& progress = {});

/// The heads of a connected Koala twin, which are built without fault.
HeadModel twinHeadModel(cv::Size size);

/// Writes left.png, right.png, disp.png and rig.json of the simulated office.
[[nodiscard]] Result<void> writeOfficePair(const Path& folder, const sim::StereoHeadSpec& spec = {}, uint64_t seed = 1);

/// Writes head.json, net.json and samples.csv.
[[nodiscard]] Result<void> saveHeadCalibration(const HeadCalibration& calibration, const DistanceNet& net,
                                               const Path& folder);

}  // namespace cairn::stereo
