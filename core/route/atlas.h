#pragma once

#include <optional>

#include "core/common/progress.h"
#include "core/locate/map.h"
#include "core/route/chain.h"
#include "core/route/settings.h"

namespace cairn::route {

class TaughtWalls;

/// A route made ready to locate on. That takes a moment, so locators share one, from any threads.
class Atlas {
 public:
  /// `straight` is for drives that have no headings.
  static std::shared_ptr<const Atlas> of(RoutePointer route, bool straight = false, const Progress& progress = {});

  Atlas(RoutePointer route, bool straight, const Progress& progress);
  Atlas(const Atlas&) = delete;
  Atlas& operator=(const Atlas&) = delete;
  ~Atlas();

  [[nodiscard]] const Chain& chain() const { return chain_; }
  [[nodiscard]] const Route& route() const { return chain_.route(); }
  /// Null on a straight chain, or a route without scans.
  [[nodiscard]] const TaughtWalls* walls() const { return walls_.get(); }

  /// Whether the route ends where it starts, facing the same way, as its readings show.
  [[nodiscard]] bool isLoop() const { return seam_.has_value(); }
  /// For a loop: the pose of its end, in the frame that the chain has at its start.
  [[nodiscard]] const std::optional<Pose>& seam() const { return seam_; }

  /// Of the sensors that the settings allow, the rig has and the route was taught with. They refer to the atlas.
  [[nodiscard]] locate::SensorModels sensorModels(const Rig& rig, const Settings& settings) const;

 private:
  [[nodiscard]] std::optional<Pose> findSeam() const;

  Chain chain_;
  std::unique_ptr<const TaughtWalls> walls_;
  std::optional<Pose> seam_;
};

using AtlasPointer = std::shared_ptr<const Atlas>;

/// A route as the localiser sees it. A robot is on it within `width_m` of the taught path.
std::shared_ptr<const locate::Map> mapOf(AtlasPointer atlas, double width_m);

}  // namespace cairn::route
