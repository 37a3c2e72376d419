#pragma once

#include "core/omni/mesh.h"
#include "core/omni/morph/view_memory.h"
#include "core/omni/view.h"

namespace cairn::omni {

/// A linear model takes a turn for a move, and no residual shows that. This checks its answer against the taught views
/// at all headings.
class HeadingCheck {
 public:
  HeadingCheck(std::span<const View> views, const Mesh& mesh);

  /// Whether one of the views that look most like the panorama faces the same way, and lies beside the position.
  [[nodiscard]] bool confirms(const cv::Mat& panorama, Point position, const std::optional<Vicinity>& vicinity) const;

 private:
  ViewMemory memory_;
  /// About each view, out to its farthest neighbour.
  std::vector<Vicinity> surroundings_;
};

}  // namespace cairn::omni
