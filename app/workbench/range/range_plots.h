#pragma once

#include "app/project/range/run_comparer.h"
#include "core/plan/score.h"
#include "core/range/evaluate/sweep.h"
#include "widgets/plot_content.h"

// What the Range page's plots show, as plain values.
namespace cairn::range {

/// The axes, turns and landmarks that all plots along a run share.
PlotContent plotAlong(const Analysis& analysis, const QString& y_label);

// In these, `compared` and `kept` may be null.
PlotContent overviewPlot(const Analysis& analysis, const ComparedRuns* compared);
/// The watched channel as read, filtered and predicted.
PlotContent rangesPlot(const Analysis& analysis, const ComparedRuns* compared, bool with_changes);
/// The error, what the detector makes of it, and the landmarks.
PlotContent errorPlot(const Analysis& analysis, const ComparedRuns* compared, const Analysis* kept);
/// Flags where the run goes by marks, right under its landmarks.
void addMarks(PlotContent& plot, const std::vector<plan::Visit>& visits);

PlotContent lossPlot(const Model& model);
PlotContent sweepPlot(const Sweep& sweep);

/// Where a value of the swept parameter lies along sweepPlot()'s x.
double sweepX(const Sweep& sweep, const Value& value);

}  // namespace cairn::range
