#pragma once

#include "core/common/least_squares.h"
#include "core/common/range_log.h"
#include "core/common/table.h"
#include "core/plan/anchors.h"

namespace cairn::plan {

/// A record whose pose on the plan is known.
struct Knot {
  size_t record = 0;
  Pose pose;
};

/// A run's poses in a plan's metres. Between knots it follows the odometry, and beyond them it goes on rigidly.
class PlacedPath {
 public:
  PlacedPath() = default;
  /// The knots must be in the order of their records. With none, the poses are the log's own.
  PlacedPath(RangeLog log, std::vector<Knot> knots) : log_(std::move(log)), knots_(std::move(knots)) {}

  /// Bent as little as it can be to pass through the pins. Anchors past the log's end are ignored.
  static PlacedPath of(const RangeLog& log, const Anchors& anchors, const Frame& frame);

  [[nodiscard]] const RangeLog& log() const { return log_; }
  /// False if it lies at the log's own coordinates.
  [[nodiscard]] bool isPlaced() const { return !knots_.empty(); }
  /// Stretches whose poses are mere odometry, as in Anchors. They count in no cluster or score.
  [[nodiscard]] const std::vector<std::pair<size_t, size_t>>& unplaced() const { return unplaced_; }
  [[nodiscard]] bool isUnplacedAfter(double travel_m) const;
  /// Set if it was bent through pins.
  [[nodiscard]] const std::optional<SolverSummary>& bending() const { return bending_; }
  [[nodiscard]] Pose pose(size_t record) const;
  /// Between records, too.
  [[nodiscard]] Pose poseAfter(double travel_m) const;

 private:
  RangeLog log_;
  std::vector<Knot> knots_;
  std::vector<std::pair<size_t, size_t>> unplaced_;
  std::optional<SolverSummary> bending_;
};

/// As few of a run's poses as let its odometry fill in the rest to about 2 cm.
std::vector<Start> trackOf(const RangeLog& log, const std::vector<Pose>& poses, const Frame& frame);

/// The poses of the records before `end`.
Table poseTable(const PlacedPath& path, size_t end);

}  // namespace cairn::plan
