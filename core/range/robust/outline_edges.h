#pragma once

#include <deque>

#include "core/range/robust/edges.h"
#include "core/range/stages.h"

namespace cairn::range {

/// Finds the edges within each outline of a laser, and averages what all recent scans say of a place on the path.
/// A passer-by is in another place in each scan, and fades; a jamb does not.
class OutlineEdges {
 public:
  OutlineEdges(const Settings& settings, const Scale& scale, const Samples& samples);

  /// To be called for each sample in turn, and on past the end of a finished log.
  void see(const Samples& samples, size_t sample);
  [[nodiscard]] float errorAt(const Samples& samples, size_t sample) const;

 private:
  /// The values stand at the rear edge of each strip.
  struct Edges {
    Outline::Side weighted{};
    Outline::Side weights{};
  };
  struct View {
    Point origin;
    Point along;
    std::array<Edges, 2> sides;
  };

  [[nodiscard]] Edges edgesOf(const Outline::Side& widths_m) const;
  [[nodiscard]] Outline::Side smoothed(const Outline::Side& values) const;

  Scale scale_;
  EdgeMeasure measure_;
  float fall_weight_;
  std::vector<float> bell_;
  /// Right and left: whether a sensor of that side is chosen.
  std::array<bool, 2> watched_{};
  std::deque<View> views_;
};

}  // namespace cairn::range
