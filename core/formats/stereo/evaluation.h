#pragma once

#include "core/common/files.h"
#include "core/common/progress.h"
#include "core/common/table.h"
#include "core/stereo/detect/detector.h"
#include "core/stereo/rig.h"

namespace cairn::stereo {

/// A rectified pair with the true disparities of its left picture.
struct TruthFiles {
  std::string name;
  Path left;
  Path right;
  Path truth;
  /// Optional. It adds its disparity offset, which matters for the error of a distance.
  Path calibration;
};

/// The scene in a folder, or else those in its subfolders. Knows left, right and disp, and Middlebury's names.
[[nodiscard]] Result<std::vector<TruthFiles>> findScenes(const Path& folder);

struct EvaluationOptions {
  std::optional<double> levels_per_px;
  /// How often each disturbance is drawn to measure repeatability; 0 leaves it out.
  int trials = 1;
  uint64_t seed = 1;
};

/// The error of a landmark's distance as a share of it; NaN where the truth is unknown. On a depth edge, the surface
/// to either side counts.
double distanceError(const Landmark& landmark, const cv::Mat& truth, double offset_px);

/// Shares of the landmarks asked for, so that finding fewer does not score better.
struct PairScore {
  /// With a distance within 5% of the truth; NaN without one.
  double accurate = std::nan("");
  /// On average under noise, darkening and a shift.
  double found_again = 0;
};

/// For a rectified pair. `truth` may be empty. Throws Error.
PairScore scorePair(const PicturePair& pictures, const cv::Mat& truth, const StereoRig& rig, const Settings& settings);
/// The true disparities that lie beside a left picture; empty if none do.
Path truthBeside(const Path& left);

/// A row for each scene and one for all: accuracy, coverage, and how many landmarks are found again under noise,
/// darkening and a shift.
[[nodiscard]] Result<Table> evaluate(const std::vector<TruthFiles>& scenes, const Settings& settings,
                                     const EvaluationOptions& options, const Progress& progress = {});

}  // namespace cairn::stereo
