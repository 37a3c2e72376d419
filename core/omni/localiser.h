#pragma once

#include "core/omni/situations.h"

namespace cairn::omni {

/// One way to tell where a panorama was taken. It does not change once made, so many threads may use it.
class Localiser {
 public:
  virtual ~Localiser() = default;

  /// The panorama has the taught size. A vicinity that holds no taught view is ignored.
  [[nodiscard]] virtual Estimate locate(const cv::Mat& panorama, const std::optional<Vicinity>& vicinity) const = 0;
  [[nodiscard]] virtual const Situations& situations() const = 0;
  /// Between the features of two taught views.
  [[nodiscard]] virtual double distance(size_t one, size_t other) const = 0;
};

}  // namespace cairn::omni
