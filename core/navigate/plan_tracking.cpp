#include "core/navigate/plan_tracking.h"

#include <utility>

#include "core/locate/localiser.h"
#include "core/locate/plan_map.h"

namespace cairn::navigate {
namespace {

// Of a drive that began before there was a plan, this much is used to locate the robot.
constexpr double kUsedPastM = 30;
constexpr double kLeastCarriedSigmaM = 0.05;

}  // namespace

PlanTracking::PlanTracking(std::shared_ptr<const locate::PlanMap> map) : map_(std::move(map)) {}

PlanTracking::~PlanTracking() = default;

void PlanTracking::hint(const Pose& pose, double sigma_m, double sigma_rad) {
  const std::scoped_lock lock(mutex_);
  hint_ = {pose, sigma_m, sigma_rad};
}

Whereabouts PlanTracking::whereabouts() const {
  const std::scoped_lock lock(mutex_);
  return published_;
}

void PlanTracking::beginRun(const RangeLog& log) {
  const bool is_adopted = !localiser_ && !latest_.path.empty() && latest_.path.size() <= log.size();
  localiser_ = std::make_unique<locate::Localiser>(map_, log.rig());
  if (is_adopted) {
    localiser_->skipTo(latest_.path.size() - 1);
    return localiser_->hint(latest_.path.back(), kLeastCarriedSigmaM);
  }
  const size_t first = nearestIndex(log.travelM(), log.travelM().back() - kUsedPastM);
  localiser_->skipTo(first);
  // Odometry runs on from one run to the next.
  if (latest_.estimate.isLocated()) {
    localiser_->hint(latest_.origin.toOuter(log.pose(first)), std::max(latest_.estimate.sigmaM(), kLeastCarriedSigmaM));
  }
  latest_ = {};
}

void PlanTracking::takeHint(const RangeLog& log) {
  const std::scoped_lock lock(mutex_);
  const std::optional<Hint> hint = std::exchange(hint_, std::nullopt);
  if (!hint) return;
  localiser_->skipTo(log.size() - 1);
  localiser_->hint(hint->pose, hint->sigma_m, hint->sigma_rad);
}

void PlanTracking::catchUp(const RangeLog& log, const Progress& progress) {
  if (!log.hasPoses()) return;
  if (!localiser_ || !log.isSameRun(latest_.log)) beginRun(log);
  latest_.log = log;
  while (localiser_->recordsTaken() < log.size()) {
    takeHint(log);
    latest_.estimate = localiser_->takeNext(log);
    latest_.records = localiser_->recordsTaken();
    latest_.origin = latest_.estimate.pose.toOuter(log.pose(latest_.records - 1).toInner(Pose()));
    while (latest_.estimate.isLocated() && latest_.path.size() < latest_.records) {
      latest_.path.append(latest_.origin.toOuter(log.pose(latest_.path.size())));
    }
    {
      const std::scoped_lock lock(mutex_);
      published_ = latest_;
    }
    progress.report(static_cast<double>(latest_.records) / static_cast<double>(log.size()));
  }
}

}  // namespace cairn::navigate
