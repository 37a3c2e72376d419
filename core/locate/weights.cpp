#include "core/locate/weights.h"

#include <Eigen/Core>

namespace cairn::locate {
namespace {

using Layer = Eigen::Array<float, Weights::kUnits, 1>;

// So that weights of about 0.1 give the ratios that are needed.
constexpr float kOutputGain = 10;

Eigen::Map<const Layer> layerOf(const Weights::Units& units) { return Eigen::Map<const Layer>(units.data()); }
Eigen::Map<Layer> layerOf(Weights::Units& units) { return Eigen::Map<Layer>(units.data()); }

/// Rectified linear units. The row after the inputs' is the bias.
template <size_t kRows>
Layer activation(const std::array<Weights::Units, kRows>& rows, const float* inputs) {
  Layer sum = layerOf(rows.back());
  for (size_t i = 0; i + 1 < kRows; ++i) sum += inputs[i] * layerOf(rows[i]);
  return sum.max(0);
}

template <size_t kRows>
void addLayerSlope(const Layer& slope_of_sum, const float* inputs, std::array<Weights::Units, kRows>& rows) {
  for (size_t i = 0; i + 1 < kRows; ++i) layerOf(rows[i]) += inputs[i] * slope_of_sum;
  layerOf(rows.back()) += slope_of_sum;
}

Layer meanOverBeams(const Weights& weights, const Comparison& comparison) {
  Layer sum = Layer::Zero();
  for (const Features& features : comparison.beams) sum += activation(weights.beam, features.data());
  return comparison.beam_share * sum;
}

}  // namespace

double Weights::logRatioPerM(const Comparison& comparison) const {
  const Layer first = meanOverBeams(*this, comparison);
  const Layer second = activation(reading, first.data());
  return kOutputGain * ((layerOf(of_beam) * first + layerOf(of_reading) * second).sum() + constant);
}

void Weights::addSlope(const Comparison& comparison, float factor, Weights& slope) const {
  const float gain = kOutputGain * factor;
  const Layer first = meanOverBeams(*this, comparison);
  const Layer second = activation(reading, first.data());
  slope.constant += gain;
  layerOf(slope.of_beam) += gain * first;
  layerOf(slope.of_reading) += gain * second;
  const Layer by_second = gain * layerOf(of_reading) * second.sign();
  addLayerSlope(by_second, first.data(), slope.reading);
  Layer by_first = gain * layerOf(of_beam);
  for (size_t i = 0; i < kUnits; ++i) by_first[static_cast<Eigen::Index>(i)] += (by_second * layerOf(reading[i])).sum();
  by_first *= comparison.beam_share;
  for (const Features& features : comparison.beams)
    addLayerSlope(by_first * activation(beam, features.data()).sign(), features.data(), slope.beam);
}

}  // namespace cairn::locate
