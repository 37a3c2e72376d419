#include "core/common/random.h"
#include "core/range/detectors.h"
#include "core/range/predictors.h"
#include "core/range/running_median.h"
#include "tests/support/testing.h"

// Each expected value was worked out from the paper's formula, apart from the code.

namespace cairn::range {
namespace {

using Floats = std::vector<float>;

std::vector<Channel> channelsAt(std::initializer_list<double> bearings_deg) {
  std::vector<Channel> channels;
  for (const double bearing_deg : bearings_deg) channels.push_back({.mount = {{}, radians(bearing_deg)}});
  return channels;
}

Detection detect(const Detector& detector, const Column<float>& errors) {
  Samples samples;
  for (size_t i = 0; i < errors.size(); ++i) samples.distances_m.append(0.2 * static_cast<double>(i));
  Detection detection;
  detector(samples, errors, detection);
  return detection;
}

Floats valuesIn(const Column<float>& column) { return {column.begin(), column.end()}; }

}  // namespace

class EquationsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  // Eq. 1 to 4, with inputs (0.2, 0.4, -1) and sums -0.3 and -0.05.
  void perceptronPredictsAndLearns() {
    Perceptron network(channelsAt({67.5, 90}), {.predictor = PredictorKind::kModified});
    network.setWeights(std::vector<double>{1, 0, 0.5, 0.5, -1, -0.25});
    network.predict(Floats{1, 2}, 5);
    CAIRN_NEAR(network.outputs()[0], 0.354344, 1e-6);
    CAIRN_NEAR(network.outputs()[1], 0.475021, 1e-6);
    float error = 0;
    predictionErrors(network.outputs(), Floats{2.5, 1}, 5, {&error, 1});
    CAIRN_NEAR(error, 0.0968523, 1e-6);
    network.learn(Floats{2.5, 1}, 5, 0.2F);
    const std::vector<double> expected = {1.0058262, 0, 0.4708688, 0.4889992, -1.0220017, -0.1949958};
    for (size_t i = 0; i < expected.size(); ++i) CAIRN_NEAR(network.weights()[i], expected[i], 1e-6);
  }

  void aSensorIsFedByThoseAheadOfItOnItsSide() {
    const Perceptron network(channelsAt({-90, -60, 60, 90}), {.predictor = PredictorKind::kModified});
    QString wiring;
    for (size_t output = 0; output < 4; ++output) {
      for (size_t input = 0; input < network.inputCount(); ++input)
        wiring += network.isConnected(output, input) ? '1' : '0';
      wiring += ' ';
    }
    QCOMPARE(wiring, "11001 01001 00101 00111 ");
  }

  // Weights (1, 2, 0.5) and inputs 0.2, then 0.6. The history is 0.2 if lagged, and the output 0.549834 if recurrent.
  void laggedSeesTheLastInputAndRecurrentTheLastOutput() {
    for (const auto& [kind, expected] :
         {std::pair(PredictorKind::kLagged, 0.731059), std::pair(PredictorKind::kRecurrent, 0.916777)}) {
      Perceptron network(channelsAt({90}), {.predictor = kind});
      network.setWeights(std::vector<double>{1, 2, 0.5});
      network.predict(Floats{1}, 5);
      network.predict(Floats{3}, 5);
      CAIRN_NEAR(network.outputs()[0], expected, 2e-6);
    }
  }

  // Eleven channels fill more than one vector, and leave part of the second.
  void manySamplesAtOnceGiveWhatThePlainFormulaGives() {
    constexpr size_t kChannels = 11;
    constexpr size_t kSamples = 37;
    Random random(1);
    for (const auto kind : {PredictorKind::kModified, PredictorKind::kLagged, PredictorKind::kRecurrent}) {
      Perceptron network(std::vector<Channel>(kChannels), {.predictor = kind, .history = 2});
      std::vector<double> weights(kChannels * network.inputCount());
      std::ranges::generate(weights, [&] { return random.uniform() - 0.5; });
      network.setWeights(weights);
      Floats ranges(kChannels * kSamples);
      std::ranges::generate(ranges, [&] { return static_cast<float>(random.uniform()); });
      Floats outputs;
      for (const size_t count : {1, 20, 16}) {
        network.predict(std::span(ranges).subspan(outputs.size(), count * kChannels), 1);
        outputs.insert(outputs.end(), network.outputs().begin(), network.outputs().end());
      }
      for (size_t at = 0; at < outputs.size(); ++at) {
        const auto own = std::span(weights).subspan(at % kChannels * network.inputCount(), network.inputCount());
        double sum = -own.back();
        for (size_t input = 0; input + 1 < own.size(); ++input) {
          const size_t age = input / kChannels;
          const Floats& source = kind == PredictorKind::kRecurrent && age > 0 ? outputs : ranges;
          sum += own[input] * (age > at / kChannels ? ranges[input % kChannels]
                                                    : source[(at / kChannels - age) * kChannels + input % kChannels]);
        }
        CAIRN_NEAR(outputs[at], 1 / (1 + std::exp(-2 * sum)), 2e-6);
      }
    }
  }

  // Eq. 5 and 6.
  void peakFiltersSumThenTakeTheMedianThenSmooth() {
    const Detection found =
        detect(peakDetector({.integration = 2, .peak_median = 3, .smoothing = 0.5}), {0, 0, 0, 4, 0, 0, 0, 0});
    QCOMPARE(valuesIn(found.integrated), (Floats{0, 0, 0, 4, 4, 0, 0, 0}));
    QCOMPARE(valuesIn(found.medians), (Floats{0, 0, 0, 0, 4, 4, 0, 0}));
    QCOMPARE(valuesIn(found.smoothed), (Floats{0, 0, 0, 0, 2, 3, 1.5, 0.75}));
    QCOMPARE(found.landmarks.size(), 1U);
    QCOMPARE(found.landmarks[0].sample, 3U);
  }

  // Eq. 7 to 9 as printed, from x = 1, v = 4 and R = 1: the gains are 4/5 and 4/9.
  void kalmanFilterFollowsThePrintedEquations() {
    const Settings printed{.sigmas = 2, .process_noise = 0, .kalman_spread = KalmanSpread::kState};
    const Detection found =
        detect(kalmanDetector(printed, {.error_mean = 1, .error_variance = 4, .noise_variance = 1}), {2, 4, 0});
    const std::vector<double> estimates = {1, 1.8, 25.0 / 9};
    const std::vector<double> bounds = {5, 3.588854, 37.0 / 9};
    for (size_t i = 0; i < bounds.size(); ++i) {
      CAIRN_NEAR(found.estimates[i], estimates[i], 1e-6);
      CAIRN_NEAR(found.bounds[i], bounds[i], 1e-6);
    }
    QCOMPARE(found.landmarks.size(), 1U);
    QCOMPARE(found.landmarks[0].sample, 1U);
  }

  // With Q = 0.01 and R = 1, the prior variance settles at the root of p^2 = Q (p + R).
  void processNoiseKeepsTheBoundOpenAndTheDeadZoneThinsBursts() {
    Column<float> errors;
    std::ranges::fill(errors.extend(500), 0.0F);
    errors.append(Floats{50, 50, 50, 50});
    const Detection found = detect(kalmanDetector({.sigmas = 1}, {.error_variance = 4, .noise_variance = 1}), errors);
    CAIRN_NEAR(found.bounds[499], std::sqrt(1 + (0.01 + std::sqrt(0.0401)) / 2), 1e-6);
    QCOMPARE(found.landmarks.size(), 2U);
    QCOMPARE(found.landmarks[1].sample, 503U);
  }

  void medianFilterTreatsEachChannelApart() {
    Column<float> medians;
    extendMedians({1, 9, 5, 8, 2, 1, 7, 7}, 2, 3, medians);
    QCOMPARE(valuesIn(medians), (Floats{1, 9, 1, 9, 2, 8, 5, 7}));
  }
};

const test::Registration<EquationsTest> kEquationsTest;

}  // namespace cairn::range

#include "equations_test.moc"
