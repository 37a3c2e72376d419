#pragma once

#include "core/omni/model.h"

namespace cairn::omni {

/// The widths that are tried. Views for compareWidths() must have the last.
inline constexpr std::array kTriedWidths = {30, 48, 72, 120, 180, 240};

struct WidthTrial {
  int width_px = 0;
  double mean_error_m = 0;
};

/// Teaches every second view of a part of the set at each width, and locates the others.
[[nodiscard]] Result<std::vector<WidthTrial>> compareWidths(std::span<const View> views, const Camera& camera,
                                                            const Settings& settings, const Progress& progress = {});

/// The smallest width whose error is within a tenth of the least.
int smallestGoodWidth(const std::vector<WidthTrial>& trials);

}  // namespace cairn::omni
