#pragma once

#include "core/range/analysis.h"

namespace cairn::range {

/// A stretch that was driven twice in the same direction: by two runs, or twice within one.
struct PassPair {
  /// The runs. `a` is not after `b`, and within one run it is the earlier pass.
  size_t a = 0;
  size_t b = 0;
  /// Ascending: the travel of each at the same places.
  std::vector<double> a_m;
  std::vector<double> b_m;

  [[nodiscard]] double lengthM() const { return a_m.back() - a_m.front(); }
  /// One pass's travel where the other had come so far. Beyond the stretch, that at its nearer end.
  [[nodiscard]] double inA(double travel_in_b_m) const;
  [[nodiscard]] double inB(double travel_in_a_m) const;
};

struct Passes {
  std::vector<PassPair> pairs;
  /// A metre, or less for a robot that sees less far. Tolerances along the path shrink with it.
  double horizon_m = 1;
  /// The share of each run that was searched, from its start. Below 1 if together they are longer than the limit.
  double searched_share = 1;

  /// The metres that a comparison rests on.
  [[nodiscard]] double lengthM() const;
  [[nodiscard]] bool includes(size_t run) const;
  /// The pairs that this run is in, with it as `a`. A pair within the run comes both ways round.
  [[nodiscard]] std::vector<PassPair> from(size_t run) const;
};

/// Finds and aligns the repeated passes by the readings alone, with or without odometry. Of the settings only
/// `align_m` counts. Fails for runs of different robots.
[[nodiscard]] Result<Passes> findPasses(const std::vector<Run>& runs, const Settings& settings,
                                        const Progress& progress = {});
/// The same, but it also fails if there are none.
[[nodiscard]] Result<Passes> requirePasses(const std::vector<Run>& runs, const Settings& settings,
                                           const Progress& progress = {});

/// For the user: what the figures rest on, and what they leave out.
std::string describe(const Passes& passes, const std::vector<Run>& runs);

}  // namespace cairn::range
