#pragma once

#include "app/project/range/run_comparer.h"
#include "core/range/evaluate/sweep.h"
#include "widgets/plot_content.h"

// What the Range page's plots show, as plain values.
namespace cairn::range {

/// Another run, drawn along the current one.
struct Overlay {
  QString name;
  Analysis analysis;
  double shift_m = 0;
};

std::vector<Overlay> overlaysOf(const RangeSession& session, const ComparedRuns* compared);

/// The watched channel as read, filtered and predicted. `novelty` may be null.
PlotContent rangesPlot(const Analysis& analysis, const std::vector<Overlay>& overlays, const Novelty* novelty);
/// The error, what the detector makes of it, and the landmarks. `pinned` may be null.
PlotContent errorPlot(const Analysis& analysis, const std::vector<Overlay>& overlays, const Analysis* pinned);
PlotContent lossPlot(const Model& model);
PlotContent sweepPlot(const Sweep& sweep);

/// Where a value of the swept parameter lies along sweepPlot()'s x.
double sweepX(const Sweep& sweep, const Value& value);

}  // namespace cairn::range
