#include "core/range/settings.h"

#include <cmath>

#include "core/common/text.h"
#include "core/range/detectors.h"
#include "core/range/tuning.h"

namespace cairn::range {
namespace {

void declareSampling(Schema<Settings>& schema) {
  schema.declare(&Settings::spacing_m, {.name = "spacing",
                                        .label = "Spacing",
                                        .unit = "m",
                                        .min = 0.005,
                                        .max = 1,
                                        .stage = kSampling,
                                        .help = "The travel from one sample to the next."});
  schema.declare(
      &Settings::sensors,
      {.name = "sensors",
       .label = "Sensors",
       .stage = kSampling,
       .help = "Which sensors to use: sides, left, right, all, or a list of bearings in degrees or of names."});
  schema.declare(&Settings::side_deg,
                 {.name = "side",
                  .label = "Side sector",
                  .unit = "deg",
                  .min = 0,
                  .max = 89,
                  .stage = kSampling,
                  .used_when = {"sensors", {"sides", "left", "right"}},
                  .help = "How far from straight sideways a sensor may point and still count as a side sensor."});
  schema.declare(&Settings::lead, {.name = "ahead",
                                   .label = "Ahead is",
                                   .stage = kSampling,
                                   .choices = {"travel", "front"},
                                   .help = "Bearings count from the direction of travel, so that a robot may drive "
                                           "sideways or in reverse; or, as in the paper, from the robot's front."});
  schema.declare(
      &Settings::reach_m,
      {.name = "reach",
       .label = "Reach",
       .unit = "m",
       .min = 0.05,
       .max = 80,
       .stage = kSampling,
       .help = "Longer ranges, and missing readings, count as this or as the sensor's own reach, if shorter."});
  schema.declare(&Settings::pooling,
                 {.name = "pooling",
                  .label = "Pooling",
                  .stage = kSampling,
                  .choices = {"median", "nearest"},
                  .help = "A sample is the median of the readings within its step, or the one reading nearest to it."});
  schema.declare(&Settings::median,
                 {.name = "median",
                  .label = "Median filter",
                  .unit = "samples",
                  .min = 1,
                  .max = 15,
                  .stage = kSampling,
                  .help = "Each sample is replaced by the median of this many; 1 is off. The paper also tries 5."});
  schema.declare(
      &Settings::laser,
      {.name = "laser",
       .label = "Laser",
       .stage = kSampling,
       .choices = {"outline", "ring"},
       .help = "The level predictor finds edges in the outline of the walls that each scan traces, or only in the "
               "ring of sonars that the laser stands in for."});
  schema.declare(
      &Settings::ring_deg,
      {.name = "ring",
       .label = "Laser as ring",
       .unit = "deg",
       .min = 2,
       .max = 45,
       .stage = kSampling,
       .help = "A laser stands in for a ring of sonars this far apart; each gives the nearest echo in its sector."});
  schema.declare(
      &Settings::turn_deg_per_m,
      {.name = "turn",
       .label = "Sharpest turn",
       .unit = "deg/m",
       .min = 30,
       .max = 3600,
       .stage = kSampling,
       .help = "Where the robot turns more sharply than this, it counts as spinning, and ranges from before are not "
               "compared with those after."});
}

void declarePrediction(Schema<Settings>& schema) {
  schema.declare(&Settings::predictor,
                 {.name = "predictor",
                  .label = "Predictor",
                  .stage = kPrediction,
                  .choices = {"level", "modified", "lagged", "recurrent", "current"},
                  .help = "Level expects each range to stay at its recent median, and places each edge abreast of the "
                          "path. Modified, lagged and recurrent are the "
                          "paper's perceptrons. Current expects the next sample to equal this one."});
  schema.declare(
      &Settings::history,
      {.name = "history",
       .label = "History",
       .unit = "samples",
       .min = 1,
       .max = 5,
       .stage = kPrediction,
       .used_when = {"predictor", {"lagged", "recurrent"}},
       .help = "How many earlier samples (lagged) or earlier outputs (recurrent) the perceptron is also given."});
  const Parameter::Condition level{"predictor", {"level"}};
  schema.declare(
      &Settings::blur,
      {.name = "blur",
       .label = "Blur",
       .min = 0.5,
       .max = 2,
       .stage = kPrediction,
       .used_when = level,
       .help = "Scales how far an edge is spread along the path. More merges neighbouring edges into one landmark."});
  schema.declare(&Settings::falls, {.name = "falls",
                                    .label = "Weight of falls",
                                    .min = 0,
                                    .max = 2,
                                    .stage = kPrediction,
                                    .used_when = level,
                                    .help = "How much a range that falls counts against one that rises. Below 1, the "
                                            "first jamb of a door is preferred."});
}

void declareDetection(Schema<Settings>& schema) {
  const Parameter::Condition maxima{"detector", {"maxima"}};
  const Parameter::Condition kalman{"detector", {"kalman"}};
  const Parameter::Condition peaks{"detector", {"peaks"}};
  std::vector<std::string> names;
  for (const DetectorEntry& entry : allDetectors()) names.push_back(entry.name);
  schema.declare(&Settings::detector,
                 {.name = "detector",
                  .label = "Detector",
                  .stage = kDetection,
                  .choices = names,
                  .help = "Maxima keeps the tops of the error curve that stand out from their surroundings. Kalman and "
                          "peaks are the paper's two detectors."});
  schema.declare(&Settings::threshold, {.name = "threshold",
                                        .label = "Threshold",
                                        .min = 0.2,
                                        .max = 10,
                                        .stage = kDetection,
                                        .used_when = maxima,
                                        .help = "Scales the bound. Higher gives fewer and stronger landmarks."});
  schema.declare(&Settings::separation_m, {.name = "separation",
                                           .label = "Separation",
                                           .unit = "m",
                                           .min = 0.5,
                                           .max = 10,
                                           .stage = kDetection,
                                           .used_when = maxima,
                                           .help = "After a landmark the bound is raised, and sinks back over this "
                                                   "much travel. More spreads the landmarks out."});
  schema.declare(
      &Settings::sigmas,
      {.name = "sigmas",
       .label = "Threshold",
       .unit = "sd",
       .min = 0.01,
       .max = 20,
       .stage = kDetection,
       .used_when = kalman,
       .help =
           "How many standard deviations above the estimate the bound lies. Training sets it for the wanted density."});
  schema.declare(&Settings::process_noise, {.name = "process-noise",
                                            .label = "Process noise",
                                            .min = 0,
                                            .max = 0.2,
                                            .stage = kDetection,
                                            .used_when = kalman,
                                            .help = "Added to the variance at each step, as a share of R. The paper "
                                                    "has none, so that its filter stops adapting."});
  schema.declare(&Settings::kalman_spread, {.name = "spread",
                                            .label = "Deviation of",
                                            .stage = kDetection,
                                            .used_when = kalman,
                                            .choices = {"measurement", "state"},
                                            .help = "The bound's standard deviation is that of the next measurement, "
                                                    "sqrt(v + R), or as in the paper of the state, sqrt(v)."});
  schema.declare(&Settings::dead_zone_m, {.name = "dead-zone",
                                          .label = "Dead zone",
                                          .unit = "m",
                                          .min = 0,
                                          .max = 5,
                                          .stage = kDetection,
                                          .used_when = kalman,
                                          .help = "No landmark is picked within this much travel after another."});
  schema.declare(&Settings::peak_floor,
                 {.name = "peak-floor",
                  .label = "Threshold",
                  .min = 0,
                  .max = 4,
                  .stage = kDetection,
                  .used_when = peaks,
                  .help = "A peak must pass this many times the curve's running mean. The paper keeps every peak: 0."});
  schema.declare(&Settings::integration, {.name = "integration",
                                          .label = "Integration",
                                          .unit = "samples",
                                          .min = 1,
                                          .max = 19,
                                          .stage = kDetection,
                                          .used_when = peaks,
                                          .help = "The first filter sums this many errors."});
  schema.declare(&Settings::peak_median, {.name = "peak-median",
                                          .label = "Median",
                                          .unit = "samples",
                                          .min = 1,
                                          .max = 15,
                                          .stage = kDetection,
                                          .used_when = peaks,
                                          .help = "The second filter takes the median of this many sums."});
  schema.declare(&Settings::smoothing, {.name = "smoothing",
                                        .label = "Smoothing",
                                        .min = 0.06,
                                        .max = 1,
                                        .stage = kDetection,
                                        .used_when = peaks,
                                        .help = "The third filter's weight on the newest value (lambda); 1 is off."});
  schema.declare(&Settings::peak_shift, {.name = "peak-shift",
                                         .label = "Undo the delay",
                                         .stage = kDetection,
                                         .used_when = peaks,
                                         .help = "Moves each peak back by the delay of the filters, 2.6 m in the paper "
                                                 "preset. The paper leaves it where it is reported."});
}

void declareTrainingAndComparison(Schema<Settings>& schema) {
  const Parameter::Condition perceptron{"predictor", {"modified", "lagged", "recurrent"}};
  schema.declare(&Settings::learning_rate, {.name = "learning-rate",
                                            .label = "Learning rate",
                                            .min = 0.001,
                                            .max = 1,
                                            .stage = kTraining,
                                            .used_when = perceptron,
                                            .help = "The size of each step of the delta rule (eta)."});
  schema.declare(&Settings::epochs,
                 {.name = "epochs",
                  .label = "Most epochs",
                  .min = 1,
                  .max = 1000,
                  .stage = kTraining,
                  .used_when = perceptron,
                  .help = "Training ends after this many passes through the runs, unless it stops early."});
  schema.declare(
      &Settings::patience,
      {.name = "patience",
       .label = "Patience",
       .unit = "epochs",
       .min = 1,
       .max = 100,
       .stage = kTraining,
       .used_when = perceptron,
       .help =
           "Training stops early when the validation error has not fallen for this long, and keeps the best epoch."});
  schema.declare(
      &Settings::shuffle,
      {.name = "shuffle",
       .label = "Shuffle",
       .stage = kTraining,
       .used_when = perceptron,
       .help =
           "Training visits pieces of ten samples in a seeded random order. The paper learns in the order of travel."});
  schema.declare(
      &Settings::align_m,
      {.name = "align",
       .label = "Same start within",
       .unit = "m",
       .min = 0,
       .max = 10,
       .stage = kComparison,
       .help = "Runs that start within this distance of each other and agree count as one route, however few features "
               "they have. With 0, nothing is aligned: runs are compared from their starts, as in the paper."});
  schema.declare(
      &Settings::novelty,
      {.name = "novelty",
       .label = "Novelty",
       .min = 1,
       .max = 15,
       .stage = kComparison,
       .help = "A place is novel where a run differs from the reference runs this many times as much as is usual."});
}

Settings paperSettings() {
  return {.spacing_m = 0.2,
          .side_deg = 30,
          .lead = Lead::kFront,
          .pooling = Pooling::kNearest,
          .laser = LaserUse::kRing,
          .predictor = PredictorKind::kModified,
          .detector = DetectorKind::kKalman};
}

}  // namespace

bool Settings::usesPerceptron() const {
  return predictor == PredictorKind::kModified || predictor == PredictorKind::kLagged ||
         predictor == PredictorKind::kRecurrent;
}

bool Settings::needsModel() const { return usesPerceptron() || entryOf(detector).needs_model; }

const Parameter& Settings::thresholdParameter() const { return *schema().find(entryOf(detector).threshold); }

size_t Settings::samplesIn(double length_m) const {
  return static_cast<size_t>(std::lround(length_m / spacing_m + 1e-9));
}

const Schema<Settings>& Settings::schema() {
  static const auto kSchema = [] {
    Schema<Settings> schema;
    schema.stages = {"Sampling", "Prediction", "Detection", "Training", "Comparing runs"};
    declareSampling(schema);
    declarePrediction(schema);
    declareDetection(schema);
    declareTrainingAndComparison(schema);
    return schema;
  }();
  return kSchema;
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> kPresets = {{"robust", {}}, {"paper", paperSettings()}};
  return kPresets;
}

Result<Settings> presetNamed(std::string_view name) {
  const auto found = std::ranges::find(presets(), lowered(name), &Preset::name);
  if (found == presets().end())
    return tl::unexpected(Error("the preset is {}, and must be robust or paper", excerpt(name)));
  return found->settings;
}

Result<Settings> loadSettings(const Path& path, const Settings& base) {
  return tuning().load(path).and_then([&](const Values& values) { return Settings::schema().changed(base, values); });
}

Result<void> saveSettings(const Settings& settings, const Path& path) {
  return tuning().save(Settings::schema().valuesOf(settings), path);
}

}  // namespace cairn::range
