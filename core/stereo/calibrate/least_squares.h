#pragma once

#include <Eigen/Core>
#include <functional>

#include "core/common/progress.h"

namespace cairn::stereo {

/// A sum of squared residuals r, with what a Gauss-Newton step needs. J is the derivative of r.
struct SquaresProblem {
  std::function<double(const Eigen::VectorXd& unknowns)> cost;
  /// Adds J' J to the lower triangle of `normal`, and J' r to `gradient`.
  std::function<void(const Eigen::VectorXd& unknowns, Eigen::MatrixXd& normal, Eigen::VectorXd& gradient)> linearise;
};

/// Levenberg-Marquardt. Returns the cost at the improved `unknowns`.
double minimise(const SquaresProblem& problem, Eigen::VectorXd& unknowns, int most_steps, const Progress& progress);

}  // namespace cairn::stereo
