#pragma once

#include <cstdint>

#include "core/matching/scan.h"

namespace cairn::matching {

/// The surfaces that many scans saw, indexed so that the nearest is quick to find. Surfels that coincide are averaged.
class SurfaceMap {
 public:
  explicit SurfaceMap(double spacing_m = 0.07);

  /// `stamp` is any measure that grows, such as travel; see forgetBefore().
  void add(const Scan& scan, const Pose& pose, double stamp = 0);
  /// Drops what has not been seen since.
  void forgetBefore(double stamp);

  /// The nearest surfel that faces the same way, or null.
  [[nodiscard]] const Surfel* nearest(const Surfel& to, double within_m) const;
  [[nodiscard]] const Scan& surfels() const { return surfels_; }

 private:
  struct Tally {
    double stamp = 0;
    double count = 1;
  };

  void link(size_t index);

  double spacing_m_;
  Scan surfels_;
  std::vector<Tally> tallies_;
  /// Linked lists of the surfels in each square. The squares wrap around, so the map has no bounds.
  std::vector<int32_t> first_;
  std::vector<int32_t> next_;
};

}  // namespace cairn::matching
