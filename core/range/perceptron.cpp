#include "core/range/perceptron.h"

#include <Eigen/Core>

namespace cairn::range {
namespace {

using Lanes = Eigen::Array4f;
constexpr size_t kLanes = 4;

bool feeds(const Pose& from, const Pose& to) {
  constexpr double kSame = 1e-6;
  const bool same_side = std::sin(from.heading_rad) * std::sin(to.heading_rad) > -kSame;
  const double further_back_rad = std::abs(to.heading_rad) - std::abs(from.heading_rad);
  return same_side && (further_back_rad > kSame || (further_back_rad > -kSame && from.position.x_m >= to.position.x_m));
}

}  // namespace

Perceptron::Perceptron(const std::vector<Channel>& channels, const Settings& settings)
    : channels_(channels.size()),
      stride_((channels_ + kLanes - 1) / kLanes * kLanes),
      recurrent_(settings.predictor == PredictorKind::kRecurrent),
      outputs_(stride_) {
  const size_t history = settings.predictor == PredictorKind::kModified ? 0 : static_cast<size_t>(settings.history);
  inputs_.assign((1 + history) * channels_ + 1, -1);
  weights_.resize(inputs_.size() * stride_);
  wiring_.resize(weights_.size());
  for (size_t input = 0; input < inputs_.size(); ++input) {
    const bool bias = input + 1 == inputs_.size();
    for (size_t output = 0; output < channels_; ++output) {
      wiring_[input * stride_ + output] =
          bias || feeds(channels[input % channels_].mount, channels[output].mount) ? 1 : 0;
    }
  }
}

std::vector<double> Perceptron::weights() const {
  std::vector<double> weights;
  for (size_t output = 0; output < channels_; ++output) {
    for (size_t input = 0; input < inputs_.size(); ++input) weights.push_back(weights_[input * stride_ + output]);
  }
  return weights;
}

void Perceptron::setWeights(std::span<const double> weights) {
  if (weights.size() != channels_ * inputs_.size()) throw std::logic_error("the weights are of another network");
  for (size_t i = 0; i < weights.size(); ++i) {
    weights_[i % inputs_.size() * stride_ + i / inputs_.size()] = static_cast<float>(weights[i]);
  }
}

void Perceptron::predict(std::span<const float> ranges_m, float reach_m) {
  const size_t remembered = inputs_.size() - 1;
  if (recurrent_) std::copy_n(outputs_.begin(), channels_, inputs_.begin());
  for (size_t i = remembered; i-- > channels_;) inputs_[i] = inputs_[i - channels_];
  for (size_t i = 0; i < channels_; ++i) inputs_[i] = ranges_m[i] / reach_m;
  if (std::exchange(fresh_, false)) {
    for (size_t i = channels_; i < remembered; ++i) inputs_[i] = inputs_[i - channels_];
  }
  for (size_t output = 0; output < stride_; output += kLanes) {
    Lanes sum = Lanes::Zero();
    for (size_t input = 0; input < inputs_.size(); ++input) {
      sum += inputs_[input] * Lanes::Map(&weights_[input * stride_ + output]);
    }
    Lanes::Map(&outputs_[output]) = 1 / (1 + (-2 * sum).exp());
  }
}

void Perceptron::learn(std::span<const float> next_m, float reach_m, float rate) {
  for (size_t output = 0; output < stride_; output += kLanes) {
    Lanes step = Lanes::Zero();
    for (size_t i = output; i < std::min(output + kLanes, channels_); ++i) {
      step[static_cast<Eigen::Index>(i - output)] = rate * (next_m[i] / reach_m - outputs_[i]);
    }
    for (size_t input = 0; input < inputs_.size(); ++input) {
      const size_t at = input * stride_ + output;
      Lanes::Map(&weights_[at]) += inputs_[input] * step * Lanes::Map(&wiring_[at]);
    }
  }
}

}  // namespace cairn::range
