#pragma once

#include "core/locate/range_map.h"
#include "core/plan/occupancy.h"

namespace cairn::locate {

/// 255 where a plan shows a wall, and 0 elsewhere. On a drawing, words, door arcs, dimension lines and hatching are not
/// walls.
cv::Mat1b wallsOf(const plan::Grid& grid);

/// A floor plan made ready to locate on. That takes a moment, so localisers share one, from any threads.
class PlanMap final : public Map, public RangeMap {
 public:
  /// Throws Error if the plan shows no walls and floor.
  static std::shared_ptr<const PlanMap> of(const plan::Grid& grid) { return std::make_shared<const PlanMap>(grid); }
  explicit PlanMap(const plan::Grid& grid);

  [[nodiscard]] const plan::Frame& frame() const { return frame_; }
  [[nodiscard]] bool isSmeared() const override { return layers_.back().is_sharpened; }

  [[nodiscard]] Prior priorOf(size_t node, const Pose& pose) const override;
  [[nodiscard]] Spread driftBetween(size_t one, size_t other) const override { return {one == other ? 0 : 0.25}; }
  [[nodiscard]] size_t layerCount() const override { return layers_.size(); }
  [[nodiscard]] double errorM() const override { return layers_.back().error_m; }
  [[nodiscard]] double searchCost() const override { return search_.cost(); }

  [[nodiscard]] MapSource source() const override { return source_; }
  [[nodiscard]] const WallGrid& gridAt(size_t node) const override { return layers_[node]; }
  [[nodiscard]] std::vector<Candidate> propose(const Outline& outline) const override;

 private:
  plan::Frame frame_;
  MapSource source_;
  /// The walls as they are drawn; and, if a survey has smeared them wide, also as they would be at their middles.
  std::vector<WallGrid> layers_;
  PlaceSearch search_;
};

using PlanMapPointer = std::shared_ptr<const PlanMap>;

}  // namespace cairn::locate
