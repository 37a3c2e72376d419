#pragma once

#include "core/omni/subspace/features.h"
#include "core/omni/subspace/projections.h"

namespace cairn::omni {

/// Gives the features of some columns of a panorama, with the projections among them, which must first be learned.
class Describer {
 public:
  /// Learns from every `step`th view.
  Describer(std::vector<Feature> features, Sector sector, std::span<const View> views, size_t step,
            const Settings& settings, const Progress& progress);

  /// One row. The projections come last.
  [[nodiscard]] cv::Mat1f of(const cv::Mat& panorama) const;

 private:
  [[nodiscard]] cv::Mat1f rowOf(const cv::Mat& panorama, const std::vector<Feature>& features) const;

  std::vector<Feature> features_;
  Sector sector_;
  /// Of the intensities, and scaled to their spread, so that each counts as much as they do.
  std::vector<Projection> projections_;
};

}  // namespace cairn::omni
