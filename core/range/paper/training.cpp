#include "core/range/paper/training.h"

#include "core/common/random.h"
#include "core/common/statistics.h"
#include "core/range/predictors.h"

namespace cairn::range {
namespace {

constexpr size_t kFewestSamples = 10;
// Shuffled learning visits pieces of the runs. In the order of travel, the weights end up fitted to the last metres.
constexpr size_t kSamplesInPiece = 10;
// A fall of the validation error by less than this share is no reason to go on.
constexpr double kLeastGain = 1e-3;

/// The steps into samples [first, end).
struct Piece {
  const Samples* samples;
  size_t first;
  size_t end;
};

std::vector<Analysis> sampleOnly(const std::vector<Run>& runs, Settings settings, const Progress& progress) {
  settings.predictor = PredictorKind::kCurrent;
  settings.detector = DetectorKind::kMaxima;
  return orThrow(analyseAll(runs, {settings}, progress));
}

void cutIntoPieces(const Samples& samples, double from_share, double to_share, std::vector<Piece>& pieces) {
  const auto at = [&](double share) { return static_cast<size_t>(share * static_cast<double>(samples.size())); };
  for (size_t first = std::max<size_t>(at(from_share), 1); first < at(to_share); first += kSamplesInPiece) {
    pieces.push_back({&samples, first, std::min(first + kSamplesInPiece, at(to_share))});
  }
}

/// Returns the mean error. Learns on the way if `rate` is above zero.
double runEpoch(Perceptron& perceptron, const std::vector<Piece>& pieces, const Settings& settings, double rate) {
  double sum = 0;
  size_t count = 0;
  for (const auto& [samples, first, end] : pieces) {
    const auto reach_m = static_cast<float>(samples->reach_m);
    perceptron.restart();
    // The samples before the piece only fill the history.
    for (size_t next = first - std::min(first - 1, static_cast<size_t>(settings.history)); next < end; ++next) {
      if (!isPredictable(*samples, next, static_cast<size_t>(settings.median))) {
        perceptron.restart();
        continue;
      }
      perceptron.predict(samples->at(next - 1), reach_m);
      if (next < first) continue;
      float error = 0;
      predictionErrors(perceptron.outputs(), samples->at(next), reach_m, {&error, 1});
      sum += error;
      ++count;
      if (rate > 0) perceptron.learn(samples->at(next), reach_m, static_cast<float>(rate));
    }
  }
  if (count == 0) throw Error("there is too little forward travel to both learn from and validate on");
  return sum / static_cast<double>(count);
}

void trainPerceptron(const std::vector<Analysis>& runs, const std::vector<Analysis>& validation_runs, Model& model,
                     const Progress& progress) {
  std::vector<Piece> learning;
  std::vector<Piece> validation;
  for (const Analysis& run : validation_runs) cutIntoPieces(run.samples(), 0, 1, validation);
  for (size_t i = 0; i < runs.size(); ++i) {
    const double learnt_share = !validation_runs.empty() ? 1 : runs.size() == 1 ? 0.75 : i % 2 == 0 ? 1 : 0;
    cutIntoPieces(runs[i].samples(), 0, learnt_share, learning);
    cutIntoPieces(runs[i].samples(), learnt_share, 1, validation);
  }
  const Settings& settings = model.settings;
  Perceptron perceptron(runs.front().samples().channels, settings);
  Random random(1);
  double least_loss = std::numeric_limits<double>::infinity();
  for (int epoch = 1; epoch <= std::min(settings.epochs, model.best_epoch + settings.patience); ++epoch) {
    progress.report(static_cast<double>(epoch) / (epoch + 2.0 * settings.patience));
    for (size_t i = learning.size(); settings.shuffle && i > 1; --i)
      std::swap(learning[i - 1], learning[random.below(i)]);
    const double training_loss = runEpoch(perceptron, learning, settings, settings.learning_rate);
    const double loss = runEpoch(perceptron, validation, settings, 0);
    model.epochs.push_back({training_loss, loss});
    if (loss < least_loss * (1 - kLeastGain)) {
      least_loss = loss;
      model.best_epoch = epoch;
      model.weights = perceptron.weights();
    }
  }
}

// The noise is half the variance of the steps from one error to the next, which a slow drift does not raise.
void measureErrors(const std::vector<Run>& runs, const std::vector<Analysis>& sampled, Model& model,
                   const Progress& progress) {
  Method method = Method::of(model);
  method.settings.detector = DetectorKind::kMaxima;
  std::vector<double> errors;
  std::vector<double> steps;
  for (const Analysis& analysis : orThrow(analyseAll(runs, method, progress, sampled))) {
    const Column<float>& curve = analysis.prediction().errors;
    errors.insert(errors.end(), curve.begin(), curve.end());
    for (size_t i = 1; i < curve.size(); ++i) steps.push_back(curve[i] - curve[i - 1]);
  }
  const Summary level = summarise(errors);
  const Summary change = summarise(steps);
  if (change.count < kFewestSamples) {
    throw Error("{}: there are only {} samples of forward travel, and training needs {}", runs.front().name,
                change.count, kFewestSamples);
  }
  model.error_mean = level.mean;
  model.error_variance = level.deviation * level.deviation;
  model.noise_variance = std::max(change.deviation * change.deviation / 2, 1e-12);
}

void checkSameSensors(const std::vector<Run>& runs, const std::vector<Analysis>& sampled, const Model& model) {
  for (size_t i = 0; i < runs.size(); ++i) {
    if (const auto own = bearingsOf(sampled[i].samples().channels); !sameBearings(own, model.bearings_rad)) {
      throw Error("{}: its sensors point at {}, and those of the first run at {}; one model serves one layout",
                  runs[i].name, bearingsText(own), bearingsText(model.bearings_rad));
    }
  }
}

}  // namespace

Result<Model> train(const TrainingSet& set, const Settings& settings, const Progress& progress) {
  return guarded([&] {
    if (set.runs.empty()) throw Error("there are no runs to train on");
    const auto sampled = sampleOnly(set.runs, settings, progress.step(0, 10));
    const auto validation = sampleOnly(set.validation, settings, progress.step(1, 10));
    Model model{.settings = settings, .bearings_rad = bearingsOf(sampled.front().samples().channels)};
    checkSameSensors(set.runs, sampled, model);
    checkSameSensors(set.validation, validation, model);
    model.simulated = std::ranges::any_of(set.runs, [](const Run& run) { return run.log.rig().simulated; });
    if (settings.usesPerceptron()) trainPerceptron(sampled, validation, model, progress.step(1, 3));
    measureErrors(set.runs, sampled, model, progress.step(7, 10));
    if (set.density_per_m) {
      model.settings =
          orThrow(fitThreshold(set.runs, Method::of(model), *set.density_per_m, progress.step(4, 5))).settings;
    }
    return model;
  });
}

Result<ThresholdFit> fitThreshold(const std::vector<Run>& runs, const Method& method, double density_per_m,
                                  const Progress& progress) {
  constexpr size_t kHalvings = 12;
  return guarded([&] {
    const Parameter& threshold = method.settings.thresholdParameter();
    double length_m = 0;
    for (const Run& run : runs) length_m += run.log.lengthM();
    if (length_m == 0) throw Error("there is no travel to count landmarks over");
    std::vector<Analysis> analyses;
    ThresholdFit best{.density_per_m = std::numeric_limits<double>::infinity()};
    double low = 0;
    double high = 1;
    for (size_t halving = 0; halving < kHalvings; ++halving) {
      const double middle = (low + high) / 2;
      Method tried = method;
      tried.settings =
          orThrow(Settings::schema().changed(method.settings, {{threshold.name, threshold.valueAt(middle)}}));
      analyses = orThrow(analyseAll(runs, tried, progress.step(halving, kHalvings), analyses));
      double density = 0;
      for (const Analysis& analysis : analyses) density += static_cast<double>(analysis.landmarks().size()) / length_m;
      if (std::abs(density - density_per_m) < std::abs(best.density_per_m - density_per_m))
        best = {tried.settings, density};
      (density > density_per_m ? low : high) = middle;
    }
    return best;
  });
}

Table lossTable(const Model& model) {
  std::vector<Table::Row> rows;
  for (int epoch = 1; const Epoch& loss : model.epochs) {
    rows.push_back({epoch, rounded(loss.training, 6), rounded(loss.validation, 6), epoch == model.best_epoch});
    ++epoch;
  }
  return Table::of({"epoch", "training_loss", "validation_loss", "kept"}, std::move(rows));
}

}  // namespace cairn::range
