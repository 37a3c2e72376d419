#pragma once

#include "core/range/analysis.h"
#include "widgets/plot_content.h"

namespace cairn::range {

/// Every sensor's readings at once: travel along x, bearing along y, and the nearer the darker.
PlotContent waterfallPlot(const Analysis& analysis);

}  // namespace cairn::range
