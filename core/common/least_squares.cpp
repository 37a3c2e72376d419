#include "core/common/least_squares.h"

#include <ceres/solver.h>

namespace cairn {
namespace {

/// Ceres is not written for exceptions, so a cancellation passes through it as an abort.
class SolverProgress : public ceres::IterationCallback {
 public:
  SolverProgress(const Progress& progress, int most_iterations)
      : progress_(progress), most_iterations_(most_iterations) {}

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& summary) override {
    try {
      progress_.report(static_cast<double>(summary.iteration) / (most_iterations_ + 1));
      return ceres::SOLVER_CONTINUE;
    } catch (const Cancelled&) {
      return ceres::SOLVER_ABORT;
    }
  }

 private:
  const Progress& progress_;
  int most_iterations_;
};

}  // namespace

SolverSummary minimise(ceres::Problem& problem, const SolverOptions& options, const Progress& progress) {
  SolverProgress listener(progress, options.most_iterations);
  ceres::Solver::Options chosen;
  chosen.max_num_iterations = options.most_iterations;
  chosen.function_tolerance = options.tolerance;
  chosen.linear_solver_type = options.is_sparse ? ceres::SPARSE_NORMAL_CHOLESKY : ceres::DENSE_NORMAL_CHOLESKY;
  // SuiteSparse calls whichever BLAS is installed, with as many threads as that likes.
  chosen.sparse_linear_algebra_library_type = ceres::EIGEN_SPARSE;
  if (options.is_nearly_linear) chosen.initial_trust_region_radius = 1e12;
  chosen.logging_type = ceres::SILENT;
  chosen.callbacks.push_back(&listener);
  ceres::Solver::Summary summary;
  ceres::Solve(chosen, &problem, &summary);
  if (summary.termination_type == ceres::USER_FAILURE) throw Cancelled();
  return {.is_usable = summary.IsSolutionUsable(),
          .has_converged = summary.termination_type == ceres::CONVERGENCE,
          .iterations = static_cast<int>(summary.iterations.size()),
          .initial_cost = 2 * summary.initial_cost,
          .final_cost = 2 * summary.final_cost,
          .reason = summary.message};
}

}  // namespace cairn
