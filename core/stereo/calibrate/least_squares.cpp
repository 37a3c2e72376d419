#include "core/stereo/calibrate/least_squares.h"

#include <Eigen/Cholesky>

namespace cairn::stereo {

double minimise(const SquaresProblem& problem, Eigen::VectorXd& unknowns, int most_steps, const Progress& progress) {
  double cost = problem.cost(unknowns);
  double damping = 1e-3;
  for (int step = 0; step < most_steps; ++step) {
    progress.report(static_cast<double>(step) / most_steps);
    Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(unknowns.size(), unknowns.size());
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(unknowns.size());
    problem.linearise(unknowns, normal, gradient);
    const double before = cost;
    while (cost == before && damping < 1e9) {
      Eigen::MatrixXd damped = normal;
      damped.diagonal().array() += damping * (normal.diagonal().array() + 1e-9);
      const Eigen::VectorXd trial = unknowns - damped.llt().solve(gradient);
      const double trial_cost = problem.cost(trial);
      damping *= trial_cost < cost ? 0.2 : 5;
      if (trial_cost < cost) {
        cost = trial_cost;
        unknowns = trial;
      }
    }
    if (!(cost < before * (1 - 1e-5))) break;
  }
  return cost;
}

}  // namespace cairn::stereo
