#pragma once

#include "app/project/omni/study.h"
#include "app/workbench/score_bar.h"
#include "widgets/plot_content.h"

namespace cairn::omni {

/// The paper's plot: estimated against true, along the route or in both coordinates of an area.
PlotContent estimatesPlot(const Study& study, const Trial& trial);
/// Each taught image's share of the overlap, and where the situations begin.
PlotContent overlapPlot(const Study& study);
/// Both trials' scores on the tested images.
Table scoresTable(const Study& study);
/// Of the project's settings; nothing if no image tests them.
std::optional<ScoreReading> scoreOf(const Study& study);

}  // namespace cairn::omni
