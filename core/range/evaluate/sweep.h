#pragma once

#include "core/range/evaluate/comparison.h"

namespace cairn::range {

struct SweepPoint {
  Value value;
  double density_per_m = std::nan("");
  /// Means over all pairs of passes; NaN if there are none.
  double lmc = std::nan("");
  double one_to_one = std::nan("");
  double one_to_one_chance = std::nan("");
  /// Why this value gives no result, if it does not.
  std::string failure;
};

struct Sweep {
  const Parameter* parameter = nullptr;
  std::vector<SweepPoint> points;
};

/// Up to `count` distinct values from one to the other, or every choice. Without limits, the parameter's whole range.
std::vector<Value> sweepValues(const Parameter& parameter, size_t count, std::optional<double> from = {},
                               std::optional<double> to = {});

/// Whether a model that was trained under the first settings would come out differently under the second.
bool changesTheModel(const Settings& before, const Settings& after);

/// The method with other settings, and with a model trained on the runs if its own does not serve them.
[[nodiscard]] Result<Method> retuned(const std::vector<Run>& runs, const Method& method, const Settings& settings,
                                     const Progress& progress = {});

/// Tries each value on every core. Fails only if every value does.
[[nodiscard]] Result<Sweep> sweep(const std::vector<Run>& runs, const Passes& passes, const Method& method,
                                  const Parameter& parameter, const std::vector<Value>& values,
                                  const Progress& progress = {});

Table sweepTable(const Sweep& sweep);

}  // namespace cairn::range
