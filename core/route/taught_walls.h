#pragma once

#include "core/common/progress.h"
#include "core/locate/range_map.h"
#include "core/route/chain.h"

namespace cairn::route {

/// What the taught readings say about walls and floor. Each few metres of route have a grid in a frame of their own, so
/// that drift over the whole route does not matter.
class TaughtWalls final : public locate::RangeMap {
 public:
  /// The chain must outlive it.
  TaughtWalls(const Chain& chain, const Progress& progress);

  [[nodiscard]] locate::MapSource source() const override;
  [[nodiscard]] double variety() const override { return variety_; }
  [[nodiscard]] const locate::WallGrid& gridAt(size_t node) const override;
  [[nodiscard]] std::vector<locate::Candidate> propose(const locate::Outline& outline) const override;
  [[nodiscard]] locate::Precedent precedentOf(size_t node, const matching::Ray& ping) const override;

 private:
  struct Stretch {
    size_t middle_node = 0;
    locate::WallGrid grid;
    locate::PlaceSearch search;
  };

  /// In the chain's frame.
  struct Pulse {
    double route_m = 0;
    matching::Ray ray;
  };

  [[nodiscard]] Stretch stretchOver(double from_m, double to_m) const;

  const Chain* chain_;
  matching::Beams beams_;
  double variety_ = 0;
  double stretch_m_;
  std::vector<Stretch> stretches_;
  /// For sonars: by the direction of the pings that they may be a precedent for, and then in the order of the route.
  std::vector<std::vector<Pulse>> pulses_;
};

}  // namespace cairn::route
