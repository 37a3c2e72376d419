#pragma once

#include "core/range/model.h"
#include "core/range/stages.h"

namespace cairn::range {

struct DetectorEntry {
  std::string name;
  /// The parameter that moves its bound.
  std::string threshold;
  /// The model is null unless it is needed.
  Detector (*make)(const Settings&, const Model*);
  bool needs_model = false;
};

/// Every detector. A DetectorKind is a place in this list.
const std::vector<DetectorEntry>& allDetectors();
inline const DetectorEntry& entryOf(DetectorKind kind) { return allDetectors().at(static_cast<size_t>(kind)); }

/// The paper's first detector: the peaks of the error curve after three filters (eq. 5 and 6).
Detector peakDetector(const Settings& settings);

/// The paper's second detector: errors beyond the bound of a Kalman filter (eq. 7 to 9).
Detector kalmanDetector(const Settings& settings, const Model& model);

/// The robust preset's detector: maxima of the error that stand out from those around them.
Detector maximaDetector(const Settings& settings);

/// By how many samples the median filter delays an edge.
inline size_t medianDelay(int window) { return static_cast<size_t>(window - 1) / 2; }

}  // namespace cairn::range
