#include "core/stereo/head/distance_net.h"

#include <ceres/cost_function.h>
#include <ceres/problem.h>

#include <opencv2/core.hpp>

#include "core/common/json.h"
#include "core/common/parallel.h"
#include "core/common/random.h"
#include "core/common/statistics.h"

namespace cairn::stereo {
namespace {

constexpr FileFormat kNetFormat{"cairn-stereo-net", 1};
constexpr int kInputs = DistanceNet::kInputs;
constexpr int kHidden = DistanceNet::kHidden;
constexpr int kWeightCount = DistanceNet::kWeightsPerOutput;
constexpr size_t kMostSamplesUsed = 1500;
constexpr int kTrainingSteps = 100;
constexpr double kWeightDecay = 2e-5;
/// Keeps whitening from blowing up directions in which the samples hardly vary.
constexpr double kLeastDeviation = 0.05;
constexpr double kMostExtrapolation = 1.5;

/// A row for each sample: its whitened inputs, and a 1.
using Batch = Eigen::Matrix<double, Eigen::Dynamic, kInputs + 1>;

// The weights of one output: those into each hidden unit, then those out of them, then the linear path.
constexpr int kInnerCount = kHidden * (kInputs + 1);

Eigen::MatrixXd hiddenOf(const Batch& batch, const Eigen::VectorXd& weights) {
  // Eigen vectorises exp for doubles, but not tanh.
  return 1 - 2 / (1 + (2 * batch * weights.head(kInnerCount).reshaped(kInputs + 1, kHidden)).array().min(50).exp());
}

Eigen::VectorXd answerOf(const Batch& batch, const Eigen::MatrixXd& hidden, const Eigen::VectorXd& weights) {
  return hidden * weights.segment(kInnerCount, kHidden) + batch * weights.tail(kInputs + 1);
}

constexpr int kDecayed = kInnerCount + kHidden;

/// One output's miss at each sample, followed by the decay of each weight of the hidden layer.
class NetMisses : public ceres::CostFunction {
 public:
  NetMisses(const Batch& batch, const Eigen::VectorXd& wanted) : batch_(batch), wanted_(wanted) {
    set_num_residuals(static_cast<int>(batch.rows()) + kDecayed);
    mutable_parameter_block_sizes()->push_back(kWeightCount);
  }

  bool Evaluate(const double* const* blocks, double* residuals, double** jacobians) const override {
    const Eigen::Index rows = batch_.rows();
    const double decay = std::sqrt(kWeightDecay * static_cast<double>(rows));
    const Eigen::VectorXd weights = Eigen::VectorXd::Map(blocks[0], kWeightCount);
    const Eigen::MatrixXd hidden = hiddenOf(batch_, weights);
    Eigen::VectorXd::Map(residuals, rows + kDecayed) << answerOf(batch_, hidden, weights) - wanted_,
        decay * weights.head(kDecayed);
    if (jacobians == nullptr) return true;

    auto slopes = Eigen::Matrix<double, Eigen::Dynamic, kWeightCount, Eigen::RowMajor>::Map(
        jacobians[0], rows + kDecayed, kWeightCount);
    for (int unit = 0; unit < kHidden; ++unit) {
      slopes.block(0, unit * (kInputs + 1), rows, kInputs + 1) =
          batch_.array().colwise() * (weights(kInnerCount + unit) * (1 - hidden.col(unit).array().square()));
    }
    slopes.block(0, kInnerCount, rows, kHidden) = hidden;
    slopes.topRightCorner(rows, kInputs + 1) = batch_;
    slopes.bottomRows(kDecayed) = decay * Eigen::MatrixXd::Identity(kDecayed, kWeightCount);
    return true;
  }

 private:
  const Batch& batch_;
  const Eigen::VectorXd& wanted_;
};

SolverSummary fitOutput(const Batch& batch, const Eigen::VectorXd& wanted, std::vector<double>& weights,
                        const Progress& progress) {
  Random random(1);
  weights.assign(kWeightCount, 0);
  for (int i = 0; i < kDecayed; ++i) weights[static_cast<size_t>(i)] = random.normal(i < kInnerCount ? 0.2 : 0.02);
  ceres::Problem problem;
  problem.AddResidualBlock(new NetMisses(batch, wanted), nullptr, weights.data());
  return minimise(problem, {.most_iterations = kTrainingSteps, .tolerance = 1e-5}, progress);
}

double sineFromBaseline(double azimuth_rad, double elevation_rad) {
  return std::sqrt(1 - std::pow(std::sin(azimuth_rad) * std::cos(elevation_rad), 2));
}

std::array<double, 3> codeOf(const Bearing& bearing) {
  return {bearing.azimuth_rad, bearing.elevation_rad,
          sineFromBaseline(bearing.azimuth_rad, bearing.elevation_rad) / bearing.distance_m};
}

cv::Vec<double, kInputs> coordinatesOf(const TargetCoordinates& seen) {
  return {seen.left.x,       seen.left.y, seen.right.x, seen.right.y, seen.gaze.left_pan_rad, seen.gaze.right_pan_rad,
          seen.gaze.tilt_rad};
}

template <int kRows, int kColumns>
std::vector<double> listOf(const cv::Matx<double, kRows, kColumns>& matrix) {
  return {matrix.val, matrix.val + kRows * kColumns};
}

}  // namespace

DistanceNet::Inputs DistanceNet::whitened(const TargetCoordinates& seen) const {
  return whitening_ * (coordinatesOf(seen) - mean_);
}

// The distance hides in small differences between inputs that are nearly equal. Whitening makes those as large as the
// rest.
void DistanceNet::learnWhitening(std::span<const Sample> samples) {
  const double share = 1.0 / static_cast<double>(samples.size());
  for (const Sample& sample : samples) mean_ += share * coordinatesOf(sample.seen);
  cv::Matx<double, kInputs, kInputs> covariance;
  for (const Sample& sample : samples)
    covariance += share * (coordinatesOf(sample.seen) - mean_) * (coordinatesOf(sample.seen) - mean_).t();
  cv::Matx<double, kInputs, kInputs> standard;
  for (int i = 0; i < kInputs; ++i) standard(i, i) = 1 / std::sqrt(covariance(i, i) + 1e-12);
  Inputs variances;
  cv::eigen(standard * covariance * standard, variances, whitening_);
  for (int i = 0; i < kInputs; ++i)
    variances[i] = 1 / std::sqrt(std::max(variances[i], kLeastDeviation * kLeastDeviation));
  whitening_ = cv::Matx<double, kInputs, kInputs>::diag(variances) * whitening_ * standard;
  reach_ = Inputs::all(1);
  for (const Sample& sample : samples) {
    const Inputs inputs = whitened(sample.seen);
    for (int i = 0; i < kInputs; ++i) reach_[i] = std::max(reach_[i], std::abs(inputs[i]));
  }
}

Result<DistanceNet> DistanceNet::train(std::span<const Sample> samples, const Progress& progress) {
  return guarded([&] {
    if (samples.size() < kFewestSamples)
      throw Error("there are {} samples, and the net needs at least {}", samples.size(), kFewestSamples);
    DistanceNet net;
    net.learnWhitening(samples);
    const auto count = static_cast<Eigen::Index>(std::min(samples.size(), kMostSamplesUsed));
    Batch batch = Batch::Ones(count, kInputs + 1);
    Eigen::MatrixXd wanted(count, 3);
    for (Eigen::Index row = 0; row < count; ++row) {
      const Sample& sample = samples[static_cast<size_t>(row * std::ssize(samples) / count)];
      batch.row(row).head(kInputs) = Eigen::Matrix<double, 1, kInputs>(net.whitened(sample.seen).val);
      wanted.row(row) = Eigen::RowVector3d(codeOf(sample.truth).data());
    }
    parallelFor(net.outputs_.size(), progress, [&](size_t i, const Progress& own) {
      const Eigen::VectorXd values = wanted.col(static_cast<Eigen::Index>(i));
      const double scale = values.norm() / std::sqrt(static_cast<double>(count)) + 1e-9;
      net.outputs_[i].scale = scale;
      net.fits_[i] = fitOutput(batch, values / scale, net.outputs_[i].weights, own);
      if (!net.fits_[i].is_usable) throw Error("the net could not be fitted to the samples: {}", net.fits_[i].reason);
    });
    return net;
  });
}

std::optional<Bearing> DistanceNet::locate(const TargetCoordinates& seen) const {
  const Inputs inputs = whitened(seen);
  Batch batch = Batch::Ones(1, kInputs + 1);
  for (int i = 0; i < kInputs; ++i) {
    if (!(std::abs(inputs[i]) <= kMostExtrapolation * reach_[i])) return std::nullopt;
    batch(0, i) = inputs[i];
  }
  const auto answer = [&](size_t i) {
    const Eigen::VectorXd weights = Eigen::VectorXd::Map(outputs_[i].weights.data(), kWeightCount);
    return outputs_[i].scale * answerOf(batch, hiddenOf(batch, weights), weights)(0);
  };
  Bearing bearing{answer(0), answer(1)};
  const double parallax = answer(2);
  if (!(parallax > 0)) return std::nullopt;
  bearing.distance_m = sineFromBaseline(bearing.azimuth_rad, bearing.elevation_rad) / parallax;
  return bearing;
}

Result<DistanceNet> DistanceNet::load(const Path& path) {
  return guarded([&] {
    const JsonReader json = JsonReader::open(path, kNetFormat);
    DistanceNet net;
    net.mean_ = Inputs(json["mean"].numbers(kInputs).data());
    net.whitening_ = decltype(whitening_)(json["whitening"].numbers(size_t{kInputs} * kInputs).data());
    net.reach_ = Inputs(json["reach"].numbers(kInputs).data());
    const std::vector<JsonReader> outputs = json["outputs"].items();
    if (outputs.size() != net.outputs_.size()) json["outputs"].fail("it must list three outputs");
    for (size_t i = 0; i < outputs.size(); ++i)
      net.outputs_[i] = {outputs[i]["scale"].number(), outputs[i]["weights"].numbers(kWeightCount)};
    return net;
  });
}

Result<void> DistanceNet::save(const Path& path) const {
  return JsonWriter(kNetFormat)
      .set("mean", listOf(mean_))
      .set("whitening", listOf(whitening_))
      .set("reach", listOf(reach_))
      .setEach(
          "outputs", outputs_,
          [](const Output& output) { return JsonWriter().set("scale", output.scale).set("weights", output.weights); })
      .save(path);
}

Table sampleTable(std::vector<Sample> samples) {
  const size_t count = samples.size();
  return {{"left_x_px", "left_y_px", "right_x_px", "right_y_px", "left_pan_deg", "right_pan_deg", "tilt_deg",
           "azimuth_deg", "elevation_deg", "distance_m"},
          count,
          [all = std::move(samples)](size_t row) -> Table::Row {
            const auto& [seen, truth] = all[row];
            const auto angle = [](double angle_rad) { return rounded(degrees(angle_rad), 5); };
            return {rounded(seen.left.x, 3),     rounded(seen.left.y, 3),       rounded(seen.right.x, 3),
                    rounded(seen.right.y, 3),    angle(seen.gaze.left_pan_rad), angle(seen.gaze.right_pan_rad),
                    angle(seen.gaze.tilt_rad),   angle(truth.azimuth_rad),      angle(truth.elevation_rad),
                    rounded(truth.distance_m, 5)};
          }};
}

Table errorTable(const DistanceNet& net, std::span<const Sample> samples) {
  std::vector<double> distances;
  std::vector<double> directions;
  for (const auto& [seen, truth] : samples) {
    if (const auto found = net.locate(seen)) {
      distances.push_back(100 * std::abs(found->distance_m / truth.distance_m - 1));
      directions.push_back(
          degrees(std::hypot(found->azimuth_rad - truth.azimuth_rad, found->elevation_rad - truth.elevation_rad)));
    }
  }
  return Table::of({"property", "value"}, {{"samples_tested", samples.size()},
                                           {"samples_answered", distances.size()},
                                           {"median_distance_error_pc", significant(quantile(distances, 0.5), 3)},
                                           {"p95_distance_error_pc", significant(quantile(distances, 0.95), 3)},
                                           {"median_direction_error_deg", significant(quantile(directions, 0.5), 3)}});
}

}  // namespace cairn::stereo
