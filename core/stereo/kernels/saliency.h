#pragma once

#include "core/stereo/kernels/feature_maps.h"

namespace cairn::stereo {

/// Where a match may lie: how far to the left in the right picture. Negative where the cameras converge.
struct DisparityRange {
  double least_px = 0;
  double most_px = 0;

  [[nodiscard]] int leastCells() const;
  [[nodiscard]] int mostCells() const;
  /// The same range, for a search from the right picture into the left.
  [[nodiscard]] DisparityRange reversed() const { return {-most_px, -least_px}; }
};

/// The stimulus S of one eye: the weighted sum of its feature maps, scaled to a peak of 1.
class Saliency {
 public:
  void compute(const FeatureMaps& maps, const MapValues& weights, const Settings& settings);
  /// With the maps coupled: a feature counts only as far as `other` shows it too, in the same row and within `range`.
  void compute(const FeatureMaps& maps, const FeatureMaps& other, DisparityRange range, const MapValues& weights,
               const Settings& settings);

  [[nodiscard]] const Plane& plane() const { return plane_; }

 private:
  void finish(const FeatureMaps& maps, const Settings& settings);

  Plane plane_;

  Plane support_;
  std::array<Plane, 3> tensor_;
  Plane tensor_rows_;
};

/// For a plane without margins.
void scaleToPeak(Plane& plane);

/// Replaces `cells` with those that are above `floor` and above their eight neighbours, two cells or more from the
/// edges.
void findPeakCells(const Plane& plane, float floor, std::vector<MapCell>& cells);

}  // namespace cairn::stereo
