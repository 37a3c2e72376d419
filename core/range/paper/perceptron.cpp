#include "core/range/paper/perceptron.h"

#include <Eigen/Core>

#include "core/range/kernels/layer.h"

namespace cairn::range {
namespace {

using Lanes = Eigen::Array<float, kOutputsAtOnce, 1>;

bool feeds(const Pose& from, const Pose& to) {
  constexpr double kSame = 1e-6;
  const bool same_side = std::sin(from.heading_rad) * std::sin(to.heading_rad) > -kSame;
  const double further_back_rad = std::abs(to.heading_rad) - std::abs(from.heading_rad);
  return same_side && (further_back_rad > kSame || (further_back_rad > -kSame && from.position.x_m >= to.position.x_m));
}

}  // namespace

Perceptron::Perceptron(const std::vector<Channel>& channels, const Settings& settings)
    : channels_(channels.size()),
      stride_((channels_ + kOutputsAtOnce - 1) / kOutputsAtOnce * kOutputsAtOnce),
      history_(settings.predictor == PredictorKind::kModified ? 0 : static_cast<size_t>(settings.history)),
      recurrent_(settings.predictor == PredictorKind::kRecurrent),
      weights_(inputCount() * stride_) {
  wiring_.resize(weights_.size());
  for (size_t input = 0; input < inputCount(); ++input) {
    const bool bias = input + 1 == inputCount();
    for (size_t output = 0; output < channels_; ++output) {
      wiring_[input * stride_ + output] =
          bias || feeds(channels[input % channels_].mount, channels[output].mount) ? 1 : 0;
    }
  }
}

std::vector<double> Perceptron::weights() const {
  std::vector<double> weights;
  for (size_t output = 0; output < channels_; ++output) {
    for (size_t input = 0; input < inputCount(); ++input) weights.push_back(weights_[input * stride_ + output]);
  }
  return weights;
}

void Perceptron::setWeights(std::span<const double> weights) {
  if (weights.size() != channels_ * inputCount()) throw std::logic_error("the weights are of another network");
  for (size_t i = 0; i < weights.size(); ++i) {
    weights_[i % inputCount() * stride_ + i / inputCount()] = static_cast<float>(weights[i]);
  }
}

void Perceptron::predict(std::span<const float> ranges_m, float reach_m) {
  const size_t remembered = history_ * channels_;
  for (auto* rows : {&inputs_, &outputs_})
    rows->resize(std::max(rows->size(), remembered + ranges_m.size() + kRowSlack));
  float* const past = (recurrent_ ? outputs_ : inputs_).data();
  for (size_t i = 0; i < remembered; ++i) past[i] = past[i + rows_ * channels_];
  scaleRanges(ranges_m, reach_m, &inputs_[remembered]);
  if (std::exchange(fresh_, false)) {
    for (size_t age = 0; age < history_; ++age) std::copy_n(&inputs_[remembered], channels_, past + age * channels_);
  }
  rows_ = ranges_m.size() / channels_;
  fireLayer({channels_, history_, weights_.data()}, &inputs_[remembered], past + remembered, rows_,
            &outputs_[remembered]);
}

void Perceptron::learn(std::span<const float> next_m, float reach_m, float rate) {
  for (size_t output = 0; output < stride_; output += kOutputsAtOnce) {
    Lanes step = Lanes::Zero();
    for (size_t i = output; i < std::min(output + kOutputsAtOnce, channels_); ++i) {
      step[static_cast<Eigen::Index>(i - output)] = rate * (next_m[i] / reach_m - outputs()[i]);
    }
    size_t at = output;
    const auto adjust = [&](float input) {
      Lanes::Map(&weights_[at]) += input * step * Lanes::Map(&wiring_[at]);
      at += stride_;
    };
    for (size_t age = 0; age <= history_; ++age) {
      const float* row = &(age > 0 && recurrent_ ? outputs_ : inputs_)[(history_ - age) * channels_];
      std::for_each_n(row, channels_, adjust);
    }
    adjust(-1);
  }
}

void scaleRanges(std::span<const float> ranges_m, float reach_m, float* scaled) {
  std::ranges::transform(ranges_m, scaled, [=](float range_m) { return range_m / reach_m; });
}

void predictionErrors(std::span<const float> outputs, std::span<const float> next_m, float reach_m,
                      std::span<float> errors) {
  const auto width = static_cast<Eigen::Index>(outputs.size() / errors.size());
  const auto count = std::ssize(errors);
  const auto misses =
      Eigen::ArrayXXf::Map(outputs.data(), width, count) - Eigen::ArrayXXf::Map(next_m.data(), width, count) / reach_m;
  Eigen::ArrayXf::Map(errors.data(), count) = misses.square().colwise().sum().transpose();
}

}  // namespace cairn::range
