#pragma once

#include <functional>

#include "core/common/progress.h"
#include "core/common/table.h"
#include "core/stereo/calibrate/chessboard.h"
#include "core/stereo/rig.h"

namespace cairn::stereo {

struct NamedPair {
  std::string name;
  PicturePair pictures;
};

struct Calibration {
  struct View {
    std::string name;
    /// NaN if the board was not found.
    double rms_px = std::nan("");
    bool used = false;
  };

  StereoRig rig;
  /// The root-mean-square distance between the corners found and those that the calibration predicts.
  double rms_px = 0;
  std::vector<View> views;
};

/// Calibrates a fixed rig from `count` pairs that show a chessboard. Pairs that fit far worse than the others, as when
/// the board moved between the two exposures, are left out. `load` is called in order, from the calling thread.
[[nodiscard]] Result<Calibration> calibrate(size_t count, const std::function<NamedPair(size_t)>& load,
                                            const Chessboard& board, const Progress& progress = {});

/// The rows `property,value`.
Table describe(const StereoRig& rig);
Table describe(const Calibration& calibration);

}  // namespace cairn::stereo
