#pragma once

#include "core/mapping/graph.h"
#include "core/matching/occupancy_counter.h"
#include "core/matching/surface_map.h"

namespace cairn::mapping {

inline constexpr double kOutlineSpacingM = 0.18;

/// How well two patches agree where they overlap.
struct Agreement {
  /// The length of the surfaces that coincide.
  double shared_m = 0;
  /// The same, but a long bare wall counts for little more than a short one: the sum, over the directions that
  /// surfaces face, of the square root of their length.
  double detail = 0;
  /// The length of the surfaces of either that stand where the other saw free space.
  double conflict_m = 0;

  [[nodiscard]] double evidence() const { return detail - conflict_m; }
};

/// A node, and its pose in the frame of a patch.
struct PlacedNode {
  const Node* node = nullptr;
  Pose pose;
};

/// The nodes from `first` to `last` of one run, as the tracker placed them around `centre`.
std::vector<PlacedNode> trackedAround(const Graph& graph, size_t centre, size_t first, size_t last);

/// The walls and the free space that some nodes saw, coarsely.
class Patch {
 public:
  /// There must be a node.
  explicit Patch(const std::vector<PlacedNode>& nodes);

  [[nodiscard]] const matching::SurfaceMap& surfaces() const { return surfaces_; }
  [[nodiscard]] const Scan& surfels() const { return surfaces_.surfels(); }
  /// `pose` is that of `other` in this patch's frame.
  [[nodiscard]] Agreement agreementWith(const Patch& other, const Pose& pose) const;

 private:
  [[nodiscard]] double conflictM(const Scan& surfels, const Pose& pose) const;

  matching::SurfaceMap surfaces_{kOutlineSpacingM};
  Point corner_;
  /// Cells that beams crossed, well clear of any echo.
  cv::Mat1b is_free_;
};

/// Which of eight directions a surfel faces; 8 if it is not flat.
size_t facingOf(const Surfel& surfel);

}  // namespace cairn::mapping
