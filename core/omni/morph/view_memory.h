#pragma once

#include "core/omni/kernels/spectra.h"
#include "core/omni/morph/ring.h"

namespace cairn::omni {

struct Match {
  size_t view = 0;
  /// As Difference gives it: 0 for equal views, about 1 for unrelated ones.
  double mismatch = 1;
  /// How far the camera is turned to the left from the remembered view.
  double turn_rad = 0;
};

/// How likely a place with this mismatch is, against one with the other.
double likelihoodRatio(double mismatch, double other_mismatch);

/// Remembers appearances (see appearanceOf) of one size, and finds those like a new one at any heading.
class ViewMemory {
 public:
  /// Returns the view's index. Views may be added at any time, but not while another thread reads.
  size_t add(const Ring& appearance);
  [[nodiscard]] size_t size() const { return views_.size(); }
  [[nodiscard]] Ring operator[](size_t view) const { return Ring::unpacked(views_[view], height_); }

  /// A rough match for every view, from a few Fourier coefficients. It costs about 20 ns a view.
  [[nodiscard]] std::vector<Match> glance(const Ring& appearance) const;
  /// A rough match made exact, with blocked sectors left out. It costs about 3 us.
  [[nodiscard]] Match compare(const Ring& appearance, const Match& rough) const;

 private:
  int height_ = 0;
  std::vector<std::vector<int8_t>> views_;
  std::vector<SpectrumBlock> blocks_;
};

}  // namespace cairn::omni
