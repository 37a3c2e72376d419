#pragma once

#include <mutex>

#include "core/locate/estimate.h"
#include "core/navigate/tracking.h"

namespace cairn::locate {
class Localiser;
class PlanMap;
}  // namespace cairn::locate

namespace cairn::navigate {

/// Where a live robot is on a plan. A copy is a cheap snapshot.
struct Whereabouts {
  locate::Estimate estimate;
  /// The run, of which the first `records` have been taken.
  RangeLog log;
  size_t records = 0;
  /// Where the odometry's origin lies on the plan, by the estimate. It carries the estimate on to later odometry.
  Pose origin;
  /// For each record up to the last that was located. The records before a fix are placed by odometry, back from it.
  Column<Pose> path;
};

/// Keeps a live run localised on a plan. A new run starts where the last one ended.
class PlanTracking final : public Tracking {
 public:
  explicit PlanTracking(std::shared_ptr<const locate::PlanMap> map);
  ~PlanTracking() override;

  /// The robot is said to be about here now. Readings that contradict it overrule it.
  void hint(const Pose& pose, double sigma_m = 0.1, double sigma_rad = radians(5));
  /// The plan was drawn from this very run, whose first records lie at these poses. Before the first catchUp() only.
  void adopt(const Column<Pose>& path) { latest_.path = path; }
  void catchUp(const RangeLog& log, const Progress& progress = {}) override;
  [[nodiscard]] Whereabouts whereabouts() const;

 private:
  struct Hint {
    Pose pose;
    double sigma_m = 0;
    double sigma_rad = 0;
  };

  void beginRun(const RangeLog& log);
  void takeHint(const RangeLog& log);

  std::shared_ptr<const locate::PlanMap> map_;
  std::unique_ptr<locate::Localiser> localiser_;
  Whereabouts latest_;

  mutable std::mutex mutex_;
  std::optional<Hint> hint_;
  Whereabouts published_;
};

}  // namespace cairn::navigate
