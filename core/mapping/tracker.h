#pragma once

#include <memory>

#include "core/common/range_log.h"
#include "core/mapping/graph.h"

namespace cairn::mapping {

/// What was seen from a pose that the tracker will not change any more.
struct Keyframe {
  size_t record = 0;
  Pose pose;
  Scan scan;
  /// Of the step from the keyframe before: by odometry alone, and the drift that remains however much is seen.
  Matrix3 odometry_covariance;
  Matrix3 drift_covariance;
};

/// Follows one run over short distances.
class Tracker {
 public:
  virtual ~Tracker() = default;

  /// Takes the next record of the log.
  virtual void takeNext(const RangeLog& log) = 0;
  /// Gives up all keyframes that it holds back, the last record among them.
  virtual void finish(const RangeLog& log) = 0;

  /// One for each record taken. Those after the last keyframe may still change.
  std::vector<Pose> poses;
  /// For the caller to take away.
  std::vector<Keyframe> keyframes;
  /// The width of a beam that explains the readings best.
  double beam_rad = 0;
};

std::unique_ptr<Tracker> laserTracker(const Rig& rig);
/// For a few thin beams or a ring of sonars. It needs odometry with headings.
std::unique_ptr<Tracker> sparseTracker(const Rig& rig);

}  // namespace cairn::mapping
