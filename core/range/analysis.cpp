#include "core/range/analysis.h"

#include "core/common/parallel.h"
#include "core/range/detectors.h"
#include "core/range/predictors.h"

namespace cairn::range {
namespace {

constexpr size_t kRecordsInBlock = 1 << 12;
constexpr size_t kUsualSamplesPerLandmark = 8;
constexpr double kMostSamples = 50e6;

Predictor makePredictor(const Method& method, const Samples& samples) {
  if (method.settings.predictor == PredictorKind::kLevel) return levelPredictor(method.settings, samples);
  if (method.settings.predictor == PredictorKind::kCurrent) return currentPredictor(method.settings);
  Perceptron perceptron(samples.channels, method.settings);
  perceptron.setWeights(method.model->weights);
  return perceptronPredictor(method.settings, std::move(perceptron));
}

// Some sensors, such as a Khepera's on its open side, hear nothing for a whole run.
size_t watchedChannel(size_t wanted, const std::vector<Channel>& channels, const RangeLog& log) {
  constexpr size_t kRecordsTried = 200;
  if (wanted < channels.size()) return wanted;
  const auto merit = [&](const Channel& channel) {
    size_t echoes = 0;
    for (size_t i = 0; i < kRecordsTried && !log.empty(); ++i) {
      const float range_m = log.rangesM(i * log.size() / kRecordsTried)[channel.sensors[channel.sensors.size() / 2]];
      if (!std::isnan(range_m)) ++echoes;
    }
    const double leftward = std::sin(channel.mount.heading_rad);
    return std::tuple(std::min(echoes, kRecordsTried / 4), std::lround(100 * std::abs(leftward)), leftward);
  };
  return static_cast<size_t>(std::ranges::max_element(channels, {}, merit) - channels.begin());
}

Cell cellAt(const Column<float>& curve, size_t sample) { return sample < curve.size() ? Cell(curve[sample]) : Cell(); }

}  // namespace

Method Method::of(Model model) {
  auto kept = std::make_shared<const Model>(std::move(model));
  return {kept->settings, kept};
}

Result<void> Analysis::update(const RangeLog& log, const Method& method, const Progress& progress) {
  return advance(log, method, false, progress);
}

Result<void> Analysis::finish(const RangeLog& log, const Method& method, const Progress& progress) {
  return advance(log, method, true, progress);
}

Result<void> Analysis::advance(const RangeLog& log, const Method& method, bool finished, const Progress& progress) {
  auto result = guarded([&] {
    int stale = firstStaleStage(log, method);
    if (samples_.finished && (!finished || log.size() != log_.size())) stale = std::min<int>(stale, kPrediction);
    log_ = log;
    method_ = method;
    restartFrom(stale);
    do {
      progress.report(static_cast<double>(sampler_->recordsRead()) / static_cast<double>(log.size() + 1));
      sampler_->extend(log, std::min(log.size(), sampler_->recordsRead() + kRecordsInBlock), samples_);
      samples_.finished = finished && sampler_->recordsRead() == log.size();
      predictor_(samples_, prediction_);
      detector_(samples_, prediction_.errors, detection_);
    } while (sampler_->recordsRead() < log.size());
  });
  if (!result) *this = {};
  return result;
}

int Analysis::firstStaleStage(const RangeLog& log, const Method& method) const {
  if (!sampler_ || !log.isSameRun(log_) || log.size() < log_.size()) return kSampling;
  // The sampler may keep no courses for the other predictors.
  if (method.settings.predictor != method_.settings.predictor &&
      (method.settings.predictor == PredictorKind::kLevel || method_.settings.predictor == PredictorKind::kLevel))
    return kSampling;
  const int stage = Settings::schema().firstChangedStage(method_.settings, method.settings);
  if (method.watched_channel != method_.watched_channel) return std::min<int>(stage, kPrediction);
  if (method.model != method_.model)
    return std::min<int>(stage, method.settings.usesPerceptron() ? kPrediction : kDetection);
  return stage;
}

void Analysis::restartFrom(int stage) {
  if (stage > kDetection) return;
  const Settings settings = orThrow(Settings::schema().validated(method_.settings));
  const double wanted_samples = log_.lengthM() / settings.spacing_m + 2;
  if (wanted_samples > kMostSamples) {
    throw Error("{:.0f} m at a spacing of {} m is more than the limit of {:.0f} samples", log_.lengthM(),
                settings.spacing_m, kMostSamples);
  }
  const auto expected = static_cast<size_t>(wanted_samples);
  if (stage <= kSampling) {
    sampler_.emplace(settings);
    samples_ = {orThrow(chooseChannels(log_.rig(), settings)), std::min(settings.reach_m, log_.rig().reach_m)};
    samples_.reserve(expected);
  }
  if (settings.needsModel()) {
    if (!method_.model) throw Error("these settings need a trained model");
    orThrow(method_.model->checkServes(samples_.channels, settings));
  }
  if (stage <= kPrediction) {
    predictor_ = makePredictor(method_, samples_);
    prediction_ = {.watched_channel = watchedChannel(method_.watched_channel, samples_.channels, log_)};
    for (auto* curve : {&prediction_.errors, &prediction_.watched_m}) curve->reserve(expected);
  }
  detector_ = entryOf(settings.detector).make(method_.settings, method_.model.get());
  detection_ = {};
  for (auto* curve : {&detection_.estimates, &detection_.bounds}) curve->reserve(expected);
  detection_.landmarks.reserve(expected / kUsualSamplesPerLandmark);
}

size_t Analysis::recordOf(const Landmark& landmark) const {
  const size_t record = samples_.records[landmark.sample];
  return landmark.distance_m == samples_.distances_m[landmark.sample]
             ? record
             : nearestIndex(log_.travelM(), landmark.distance_m);
}

double Analysis::density() const {
  return log_.lengthM() > 0 ? static_cast<double>(landmarks().size()) / log_.lengthM() : 0;
}

Result<Analysis> analyse(const RangeLog& log, const Method& method, const Progress& progress) {
  Analysis analysis;
  return analysis.finish(log, method, progress).map([&] { return analysis; });
}

Result<std::vector<Analysis>> analyseAll(const std::vector<Run>& runs, const Method& method, const Progress& progress,
                                         const std::vector<Analysis>& earlier) {
  return guarded([&] {
    return parallelMap(runs.size(), progress, [&](size_t i, const Progress& own) {
      Analysis analysis = i < earlier.size() ? earlier[i] : Analysis();
      orThrow(analysis.finish(runs[i].log, method, own), runs[i].name);
      return analysis;
    });
  });
}

Table landmarkTable(const Analysis& analysis) {
  return {{"record", "distance_m", "x_m", "y_m", "strength", "heading_deg"},
          analysis.landmarks().size(),
          [analysis](size_t index) -> Table::Row {
            const Landmark& landmark = analysis.landmarks()[index];
            const size_t record = analysis.recordOf(landmark);
            const Pose pose = analysis.log().pose(record);
            const auto if_posed = [&](double value) { return analysis.log().hasPoses() ? Cell(value) : Cell(); };
            return {analysis.log().firstRecord() + record,   rounded(landmark.distance_m, 3),
                    if_posed(rounded(pose.position.x_m, 3)), if_posed(rounded(pose.position.y_m, 3)),
                    rounded(landmark.strength, 2),           if_posed(rounded(degrees(pose.heading_rad), 1))};
          }};
}

Table curveTable(const Analysis& analysis) {
  std::vector<std::string> columns = {"record", "distance_m", "forward",  "error", "integrated",
                                      "median", "smoothed",   "estimate", "bound"};
  for (const Channel& channel : analysis.samples().channels) columns.push_back(channel.name + "_m");
  return {columns, analysis.samples().size(), [analysis](size_t sample) {
            const Samples& samples = analysis.samples();
            const Detection& found = analysis.detection();
            Table::Row row = {analysis.log().firstRecord() + samples.records[sample],
                              rounded(samples.distances_m[sample], 6), samples.motions[sample] == Motion::kForward};
            for (const auto* curve : {&analysis.prediction().errors, &found.integrated, &found.medians, &found.smoothed,
                                      &found.estimates, &found.bounds}) {
              row.push_back(cellAt(*curve, sample));
            }
            row.insert(row.end(), samples.at(sample).begin(), samples.at(sample).end());
            return row;
          }};
}

}  // namespace cairn::range
