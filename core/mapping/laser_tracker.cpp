#include <utility>

#include "core/mapping/tracker.h"
#include "core/matching/scan_odometry.h"

namespace cairn::mapping {
namespace {

// The drift over a metre, or a third of a radian. About twice what the Radish logs show.
constexpr double kLaserDriftM = 0.012;
constexpr double kLaserDriftRad = radians(0.15);

class LaserTracker final : public Tracker {
 public:
  explicit LaserTracker(const Rig& rig) : odometry_(rig) {}

  void takeNext(const RangeLog& log) override {
    const size_t record = poses.size();
    poses.push_back(
        odometry_.take(log.rangesM(record), log.hasPoses() ? std::optional(log.pose(record)) : std::nullopt));
    next_.odometry_covariance += odometry_.priorCovariance();
    if (!odometry_.isTracking()) next_.drift_covariance += odometry_.priorCovariance() * 4;
    is_pending_ = true;
    if (odometry_.isKeyframe()) finish(log);
  }

  void finish(const RangeLog& /*log*/) override {
    if (!std::exchange(is_pending_, false)) return;
    const Pose step = last_.value_or(poses.back()).toInner(poses.back());
    last_ = poses.back();
    next_.drift_covariance += matching::covarianceOf(kLaserDriftM, kLaserDriftRad) *
                              (0.04 + length(step.position) + 3 * std::abs(step.heading_rad));
    keyframes.push_back(
        {poses.size() - 1, poses.back(), odometry_.scan(), next_.odometry_covariance, next_.drift_covariance});
    next_ = {};
  }

 private:
  matching::ScanOdometry odometry_;
  Keyframe next_;
  std::optional<Pose> last_;
  bool is_pending_ = false;
};

}  // namespace

std::unique_ptr<Tracker> laserTracker(const Rig& rig) { return std::make_unique<LaserTracker>(rig); }

}  // namespace cairn::mapping
