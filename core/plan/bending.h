#pragma once

#include "core/plan/placed_path.h"

namespace cairn::plan {

/// Where the robot was at a record, and perhaps about how it was turned.
struct PinnedPose {
  size_t record = 0;
  Point place;
  std::optional<double> heading_rad;
};

/// The start and the pins in the order of their records, without those past the log's end.
std::vector<PinnedPose> pinnedPosesOf(const RangeLog& log, const Anchors& anchors, const Frame& frame);

struct Bend {
  std::vector<Knot> knots;
  double veer_rad_per_m = 0;
  double scale_error = 0;
  SolverSummary summary;
};

/// The likeliest path through the pins, which must be in the order of their records. Odometry is taken to have a
/// steady veer and a wrong scale, and beyond those to wander in heading more than in place.
Bend bendThrough(const PlacedPath& path, const std::vector<PinnedPose>& pins);

}  // namespace cairn::plan
