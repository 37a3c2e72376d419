#pragma once

#include <span>

#include "core/omni/overlap.h"
#include "core/omni/settings.h"
#include "core/omni/view.h"

namespace cairn::omni {

struct RankedFeature {
  std::string name;
  Overlap overlap;
};

/// Each feature alone, then a few combinations.
std::vector<std::string> usualFeatureChoices();

/// The overlap of each choice along a route, least first. A choice joins any of featureNames() by "+". It may also
/// name "pca" and "orf": projections of the intensity, learned from every second view so that a perfect fit to the
/// taught views does not win by itself.
[[nodiscard]] Result<std::vector<RankedFeature>> rankFeatures(std::span<const View> views,
                                                              const std::vector<std::string>& choices,
                                                              const Settings& settings, const Progress& progress = {});

}  // namespace cairn::omni
