#pragma once

#include <string>

#include "core/common/progress.h"

namespace ceres {
class Problem;
}

namespace cairn {

struct SolverOptions {
  int most_iterations = 50;
  /// It has converged when a step lowers the cost by less than this share.
  double tolerance = 1e-6;
  /// For many unknowns of which each residual touches few, as in a pose graph.
  bool is_sparse = false;
  /// The first step is then not damped. Damping stalls the slow bends of a long chain.
  bool is_nearly_linear = false;
};

struct SolverSummary {
  /// If not, the unknowns are as they were given.
  bool is_usable = false;
  bool has_converged = false;
  int iterations = 0;
  /// Sums of the squared residuals, after their loss functions.
  double initial_cost = 0;
  double final_cost = 0;
  /// Why it stopped, in Ceres's words.
  std::string reason;
};

/// Levenberg-Marquardt by Ceres: silent, cancellable, and on one thread, so that a problem always has the same answer.
[[nodiscard]] SolverSummary minimise(ceres::Problem& problem, const SolverOptions& options,
                                     const Progress& progress = {});

}  // namespace cairn
