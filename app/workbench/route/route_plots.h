#pragma once

#include "core/route/follow.h"
#include "widgets/plot_content.h"

namespace cairn::route {

/// Along the route at one record, with the marks, landmarks and changes. `journey` may be null.
PlotContent beliefPlot(const Route& route, const Journey* journey, size_t record);
/// The place on the route against travel.
PlotContent historyPlot(const Journey& journey);
PlotContent evidencePlot(const Journey& journey);

/// Every so many records, so that no more than a view can show are drawn.
size_t strideOf(const Journey& journey);

}  // namespace cairn::route
