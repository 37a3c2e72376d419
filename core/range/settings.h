#pragma once

#include "core/common/files.h"
#include "core/common/schema.h"

namespace cairn::range {

enum Stage { kSampling, kPrediction, kDetection, kTraining, kComparison };

enum class Pooling { kMedian, kNearest };
enum class Lead { kTravel, kFront };
enum class LaserUse { kOutline, kRing };
enum class PredictorKind { kLevel, kModified, kLagged, kRecurrent, kCurrent };
enum class DetectorKind { kMaxima, kKalman, kPeaks };
enum class KalmanSpread { kMeasurement, kState };

/// The defaults are the robust preset. settings.cpp explains each member and gives its range.
struct Settings {
  double spacing_m = 0.1;
  std::string sensors = "sides";
  double side_deg = 50;
  Lead lead = Lead::kTravel;
  double reach_m = 5;
  Pooling pooling = Pooling::kMedian;
  int median = 1;
  LaserUse laser = LaserUse::kOutline;
  double ring_deg = 22.5;
  double turn_deg_per_m = 300;

  PredictorKind predictor = PredictorKind::kLevel;
  int history = 1;
  double blur = 1;
  double falls = 0.5;

  DetectorKind detector = DetectorKind::kMaxima;
  double threshold = 1;
  double separation_m = 3.5;
  double sigmas = 4;
  double process_noise = 0.01;
  KalmanSpread kalman_spread = KalmanSpread::kMeasurement;
  double dead_zone_m = 0.5;
  double peak_floor = 0;
  int integration = 10;
  int peak_median = 9;
  double smoothing = 0.2;
  bool peak_shift = true;

  double learning_rate = 0.2;
  int epochs = 100;
  int patience = 5;
  bool shuffle = true;

  double align_m = 1;
  double novelty = 3;

  [[nodiscard]] bool usesPerceptron() const;
  /// A perceptron needs its weights, and the Kalman detector the spread of the errors.
  [[nodiscard]] bool needsModel() const;
  /// The parameter that moves the chosen detector's bound. Raising it gives fewer landmarks.
  [[nodiscard]] const Parameter& thresholdParameter() const;
  /// A length of travel as a number of samples.
  [[nodiscard]] size_t samplesIn(double length_m) const;

  static const Schema<Settings>& schema();
  bool operator==(const Settings&) const = default;
};

struct Preset {
  std::string name;
  Settings settings;
};

/// The default comes first.
const std::vector<Preset>& presets();
[[nodiscard]] Result<Settings> presetNamed(std::string_view name);

/// `base`, with the values that the file gives.
[[nodiscard]] Result<Settings> loadSettings(const Path& path, const Settings& base = {});
[[nodiscard]] Result<void> saveSettings(const Settings& settings, const Path& path);

}  // namespace cairn::range
