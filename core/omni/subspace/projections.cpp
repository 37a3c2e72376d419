#include "core/omni/subspace/projections.h"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "core/omni/kernels/rows.h"

namespace cairn::omni {
namespace {

template <class Number>
using Rows = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Floats hold seven digits, so a variance this much smaller than the whole is rounding.
constexpr double kNegligibleVariance = 1e-11;

template <class Number>
Eigen::Map<const Rows<Number>> mapped(const cv::Mat_<Number>& matrix) {
  CV_Assert(matrix.empty() || matrix.isContinuous());
  return {matrix.template ptr<Number>(), matrix.rows, matrix.cols};
}

template <class Number>
cv::Mat_<Number> copied(const Rows<double>& matrix) {
  cv::Mat_<Number> copy(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  std::ranges::transform(matrix.data(), matrix.data() + matrix.size(), copy.template ptr<Number>(),
                         [](double value) { return static_cast<Number>(value); });
  return copy;
}

struct Centred {
  Rows<double> mean;
  Rows<double> rows;

  template <class Number>
  explicit Centred(const cv::Mat_<Number>& matrix) : rows(mapped(matrix).template cast<double>()) {
    mean = rows.colwise().mean();
    rows.rowwise() -= mean.row(0);
  }
};

Rows<double> times(const Rows<double>& left, const Rows<double>& right) { return left * right; }

Rows<double> gramOf(const Rows<double>& rows) {
  Rows<double> gram = Rows<double>::Zero(rows.rows(), rows.rows());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(rows);
  return gram.selfadjointView<Eigen::Lower>();
}

Rows<double> solveWithRidge(Rows<double> gram, double ridge, const Rows<double>& right) {
  gram.diagonal().array() += ridge * gram.diagonal().mean() + kNegligibleVariance * gram.trace() + 1e-30;
  return gram.llt().solve(right);
}

/// The shortest vectors that fit the targets' columns, from the dual problem, whose size is the number of samples.
Rows<double> solveInClosedForm(const Rows<double>& inputs, const Rows<double>& targets, double ridge) {
  return times(solveWithRidge(gramOf(inputs), ridge, targets).transpose(), inputs);
}

/// Equation 2, from zero weights.
Rows<double> solveByRule(const Rows<double>& inputs, const Rows<double>& targets, const Settings& settings,
                         const Progress& progress) {
  const double rate = settings.rate / (inputs.rowwise().squaredNorm().maxCoeff() + 1e-30);
  Rows<double> vectors = Rows<double>::Zero(targets.cols(), inputs.cols());
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    progress.report(static_cast<double>(epoch) / settings.epochs);
    for (Eigen::Index i = 0; i < inputs.rows(); ++i) {
      for (Eigen::Index k = 0; k < targets.cols(); ++k) {
        vectors.row(k) += rate * (targets(i, k) - vectors.row(k).dot(inputs.row(i))) * inputs.row(i);
      }
    }
  }
  return vectors;
}

std::span<const float> rowOf(const cv::Mat1f& matrix, int row) {
  return {matrix[row], static_cast<size_t>(matrix.cols)};
}

cv::Mat1f meanOf(const cv::Mat1f& samples) {
  std::vector<ScaledRow> rows;
  for (int i = 0; i < samples.rows; ++i) rows.push_back({samples[i], 1 / static_cast<float>(samples.rows)});
  cv::Mat1f mean(1, samples.cols);
  sumRows(rows, {mean[0], mean.total()});
  return mean;
}

/// The samples' scatter matrix as Spectra wants it: never formed, but multiplied by a vector in one pass.
struct Scatter {
  using Scalar = float;

  const cv::Mat1f& samples;
  const cv::Mat1f& mean;
  const Progress& progress;

  [[nodiscard]] Eigen::Index rows() const { return samples.cols; }

  void perform_op(const float* in, float* out) const {  // NOLINT(readability-identifier-naming): Spectra's name
    // A few rows are still in the cache from their products when they are summed.
    constexpr int kRowsAtOnce = 4;
    progress.report(1);
    const std::span vector(in, mean.total());
    const std::span product(out, mean.total());
    const float of_mean = sumOfProducts(rowOf(mean, 0), vector);
    std::ranges::fill(product, 0);
    float total = 0;
    for (int first = 0; first < samples.rows; first += kRowsAtOnce) {
      std::array<ScaledRow, kRowsAtOnce + 1> terms{{{out, 1}}};
      size_t count = 1;
      for (int i = first; i < std::min(first + kRowsAtOnce, samples.rows); ++i) {
        terms[count] = {samples[i], sumOfProducts(rowOf(samples, i), vector) - of_mean};
        total += terms[count++].scale;
      }
      sumRows(std::span(terms).first(count), product);
    }
    sumRows(std::array<ScaledRow, 2>{{{out, 1}, {mean[0], -total}}}, product);
  }
};

/// For many samples and few eigenvectors. The cost is linear in the samples.
Projection eigenspaceByLanczos(const cv::Mat1f& samples, int count, int basis, const Progress& progress) {
  constexpr int kMostRestarts = 100;
  constexpr float kTolerance = 1e-3F;
  constexpr float kRounding = 1e-6F;
  Projection space{meanOf(samples)};
  Scatter scatter{samples, space.mean, progress};
  Spectra::SymEigsSolver<Scatter> solver(scatter, count, basis);
  solver.init();
  solver.compute(Spectra::SortRule::LargestAlge, kMostRestarts, kTolerance);
  const Eigen::VectorXf variances = solver.eigenvalues();
  Eigen::MatrixXf vectors = solver.eigenvectors();
  for (Eigen::Index i = 0; i < variances.size() && variances(i) > kRounding * (variances(0) + 1); ++i)
    space.vectors.push_back(cv::Mat1f(1, samples.cols, vectors.col(i).data()));
  return space;
}

}  // namespace

cv::Mat1d Projection::of(const cv::Mat1f& samples) const {
  cv::Mat1d outputs(samples.rows, vectors.rows);
  std::vector<float> centred(static_cast<size_t>(samples.cols));
  for (int i = 0; i < samples.rows; ++i) {
    sumRows(std::array<ScaledRow, 2>{{{samples[i], 1}, {mean[0], -1}}}, centred);
    for (int k = 0; k < vectors.rows; ++k) outputs(i, k) = sumOfProducts(rowOf(vectors, k), centred);
  }
  return outputs;
}

double Projection::residualOf(const cv::Mat1f& sample) const {
  const double explained = vectors.empty() ? 0 : cv::norm(of(sample), cv::NORM_L2SQR);
  return std::max(0.0, cv::norm(sample, mean, cv::NORM_L2SQR) - explained);
}

Projection eigenspaceOf(const cv::Mat1f& samples, int count, const Progress& progress) {
  const int basis = 2 * count + 16;
  if (std::min(samples.rows, samples.cols) > 2 * basis && cv::norm(samples.row(0), samples.row(samples.rows / 2)) > 0)
    return eigenspaceByLanczos(samples, count, basis, progress);
  const Centred inputs(samples);
  cv::Mat1d variances;
  cv::Mat1d mixtures;
  cv::eigen(copied<double>(gramOf(inputs.rows)), variances, mixtures);
  int kept = 0;
  while (kept < std::min(count, samples.rows - 1) && variances(kept) > kNegligibleVariance * (variances(0) + 1)) ++kept;
  Rows<double> vectors = times(mapped(mixtures).topRows(kept), inputs.rows);
  vectors.rowwise().normalize();
  return {copied<float>(inputs.mean), copied<float>(vectors)};
}

Projection orfOf(const cv::Mat1f& samples, const cv::Mat1d& targets, const Settings& settings,
                 const Progress& progress) {
  const Centred inputs(samples);
  const Centred outputs(targets);
  const auto solve = [&](const Rows<double>& rows, const Rows<double>& wanted) {
    return settings.solver == Solver::kRule ? solveByRule(rows, wanted, settings, progress)
                                            : solveInClosedForm(rows, wanted, settings.ridge);
  };
  const Rows<double> firsts = solve(inputs.rows, outputs.rows);
  Rows<double> vectors(targets.cols * settings.vectors, samples.cols);
  for (int k = 0; k < targets.cols; ++k) {
    const int first = k * settings.vectors;
    vectors.row(first) = firsts.row(k);
    Rows<double> rest = settings.vectors > 1 ? inputs.rows : Rows<double>();
    for (int row = first + 1; row < first + settings.vectors; ++row) {
      // Equation 3. Only a unit vector takes its own direction out of the input.
      const Eigen::RowVectorXd unit = vectors.row(row - 1).normalized();
      for (auto input : rest.rowwise()) input -= input.dot(unit) * unit;
      const bool is_spent = rest.squaredNorm() <= 1e-6 * inputs.rows.squaredNorm();
      vectors.row(row) = is_spent ? Rows<double>::Zero(1, samples.cols) : solve(rest, outputs.rows.col(k));
    }
  }
  return {copied<float>(inputs.mean), copied<float>(vectors)};
}

Regression Regression::through(const Projection& features, const cv::Mat1f& samples, const cv::Mat1d& targets) {
  const Centred outputs(targets);
  Rows<double> vectors = Rows<double>::Zero(targets.cols, samples.cols);
  if (!features.vectors.empty()) {
    const Rows<double> projected = mapped(features.of(samples)).transpose();
    const Rows<double> weights = solveWithRidge(gramOf(projected), 0, times(projected, outputs.rows));
    vectors = times(weights.transpose(), mapped(features.vectors).cast<double>());
  }
  return {{features.mean, copied<float>(vectors)}, copied<double>(outputs.mean)};
}

cv::Mat1d Regression::of(const cv::Mat1f& sample) const { return cv::Mat1d(projection.of(sample) + mean_target); }

cv::Mat1d leaveOneOutMisses(const cv::Mat1f& samples, const cv::Mat1d& targets) {
  // A constant in the Gram matrix stands for the free mean; taking its direction out of the inverse makes that exact.
  Rows<double> gram = gramOf(Centred(samples).rows);
  gram.array() += gram.diagonal().mean() + 1e-12;
  Rows<double> inverse = solveWithRidge(gram, 0, Rows<double>::Identity(samples.rows, samples.rows));
  inverse.array() -= inverse.mean();
  return copied<double>(times(inverse, Centred(targets).rows).array().colwise() / inverse.diagonal().array());
}

}  // namespace cairn::omni
