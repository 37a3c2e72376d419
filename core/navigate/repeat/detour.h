#pragma once

#include "core/navigate/trip.h"
#include "core/route/chain.h"

namespace cairn::route {

/// Takes a robot along a short piece of a route that is blocked. There is no plan, so it may only use floor that the
/// sensors showed to be free when the route was taught, and only near the taught path.
class Detour {
 public:
  /// `way` is the piece, in the chain's frame. It begins at about `route_m`.
  Detour(const Chain& chain, double route_m, const navigate::Polyline& way, const Situation& situation);
  Detour(const Detour&) = delete;
  Detour& operator=(const Detour&) = delete;

  /// It ends at the end of the piece. The odometry's origin lies at `origin` in the chain's frame.
  Steering steer(const Situation& situation, const Pose& origin);

 private:
  navigate::FloorPointer floor_;
  navigate::Obstacles obstacles_;
  navigate::Trip trip_;
};

}  // namespace cairn::route
