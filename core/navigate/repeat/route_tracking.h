#pragma once

#include <mutex>

#include "core/navigate/tracking.h"
#include "core/route/follow.h"

namespace cairn::route {

/// What the cameras have shown since the last call, if anything. Its offset is from the odometry that is passed.
using Eyes = std::function<std::optional<Views>(const Pose& odometry)>;

/// Keeps a live run located on a route. A new run starts where the last one ended.
class RouteTracking final : public navigate::Tracking {
 public:
  struct Answer {
    Journey journey;
    /// The travel since any sensor last gave evidence.
    double blind_m = 0;
    /// A hint has been given, and the journey does not show it yet.
    bool is_outdated = false;
  };

  RouteTracking(AtlasPointer atlas, const Settings& settings, Eyes eyes = {});

  /// The robot is said to stand about here now, facing along the route. Readings that contradict it overrule it.
  void hint(double route_m);
  void catchUp(const RangeLog& log, const Progress& progress = {}) override;
  [[nodiscard]] Answer answer() const;
  [[nodiscard]] const AtlasPointer& atlas() const { return atlas_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

 private:
  AtlasPointer atlas_;
  Settings settings_;
  Eyes eyes_;
  std::optional<Follower> follower_;
  RangeLog log_;

  mutable std::mutex mutex_;
  std::optional<double> hint_m_;
  Answer answer_;
};

}  // namespace cairn::route
