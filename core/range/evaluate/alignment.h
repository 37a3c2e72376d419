#pragma once

#include "core/range/stages.h"

namespace cairn::range {

/// Sample i of a run was taken where the reference took sample i + shift.
using Shift = std::ptrdiff_t;

struct ShiftSearch {
  Shift around = 0;
  Shift within = 0;
  /// The samples of the run to go by.
  size_t first = 0;
  size_t count = 0;
};

/// The shift under which the readings agree best. Where several agree alike, as between bare walls, the one nearest
/// to `around`. Both must have the same channels and spacing.
Shift bestShift(const Samples& reference, const Samples& run, const ShiftSearch& search);

/// The shift at the run's start, within `settings.align_m`.
Shift startShift(const Samples& reference, const Samples& run, const Settings& settings);

}  // namespace cairn::range
