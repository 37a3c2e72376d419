#pragma once

#include "core/matching/beams.h"

namespace cairn::route {

/// Corrects odometry by laying each laser scan on an earlier one.
class ScanAligner {
 public:
  /// Takes the next scan and the step to it by odometry, and returns the step that the walls bear out.
  /// Where they cannot tell, as along a bare corridor, odometry stands.
  Pose correct(const std::vector<matching::Ray>& rays, const Pose& step);

 private:
  struct Facet {
    Point place;
    Point normal;
    double bearing_rad = 0;
  };

  void anchorOn(const std::vector<matching::Ray>& rays);
  [[nodiscard]] const Facet* facetNear(Point echo) const;
  [[nodiscard]] Pose align(const std::vector<matching::Ray>& rays, const Pose& guess) const;

  /// Of the anchoring scan, by bearing.
  std::vector<Facet> facets_;
  /// In the frame of that scan.
  Pose pose_;
};

}  // namespace cairn::route
