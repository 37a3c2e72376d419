#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/locate/gaussian.h"
#include "core/locate/views.h"

// What every sensor gives the localiser. Poses are in the map's frame. That of a route drifts, so each pose comes with
// the node of the route that it is near; on a plan the node tells its layer.
namespace cairn::locate {

enum Channel : uint8_t { kRanges, kPanorama, kStereo, kAhead };
inline constexpr size_t kChannelCount = 4;

/// Measures of how one beam agrees with the map, each from -1 to 1.
using Features = std::array<float, 18>;

/// A reading of ranges held against the map at one pose. Fitted weights turn it into a likelihood ratio.
struct Comparison {
  std::vector<Features> beams;
  /// What each beam counts for. In a reading that shows little, they add up to less than 1.
  float beam_share = 0;
};

struct Likelihood {
  /// The logarithm of how much likelier the reading is here than somewhere else that looks like this, for each metre
  /// over which the sensor goes on agreeing so well. A sum of about +7 locates a robot, and one of -13 loses it.
  double log_ratio_per_m = 0;
  /// The share of the reading that agrees with the map.
  double agreement = 1;
  /// The ratio counts for -12 at worst, as a crowd may stand round the robot. This is added for what no crowd explains.
  double veto_per_m = 0;
  /// Only of sensors whose weights are fitted.
  std::shared_ptr<const Comparison> comparison;
};

/// Something that is there now and is not on the map, or the reverse.
struct Difference {
  enum class Kind : uint8_t { kAppeared, kVanished, kLooksDifferent };

  Point place;
  Kind kind = Kind::kAppeared;
};

/// A pose that is worth trying.
struct Candidate {
  /// As near as a search comes to the place that it means.
  static constexpr Spread kUsualSpread{0.15, 0.12, radians(4)};

  size_t node = 0;
  Pose pose;
  /// Only to rank the candidates of one sensor.
  double merit = 0;
  Spread spread = kUsualSpread;
};

/// Keeps the best `count`, best first, but none that is next to a better one.
void keepBest(std::vector<Candidate>& candidates, size_t count);

/// One reading of one sensor, ready to be held against the map.
class Evidence {
 public:
  virtual ~Evidence() = default;

  /// Narrows the pose by the reading, and says how well the reading fits there.
  virtual Likelihood absorb(size_t node, PoseGaussian& pose) const = 0;
  /// The likeliest few places on the whole map. Each is followed back through the last metres, which takes time.
  [[nodiscard]] virtual std::vector<Candidate> propose() const = 0;
  /// The log ratio a metre that the unmapped rest of the building is taken to reach, given that of the map's own
  /// look-alikes. What is common on the map is likely to be so there.
  [[nodiscard]] virtual double elsewhereRatePerM(double /*lookalike_rate_per_m*/) const { return 0; }
  [[nodiscard]] virtual std::vector<Difference> differences(size_t /*node*/, const Pose& /*pose*/) const { return {}; }
};

/// Evidence that can only score poses. It narrows a Gaussian by weighing a fixed set of its samples.
class SampledEvidence : public Evidence {
 public:
  Likelihood absorb(size_t node, PoseGaussian& pose) const final;

  /// Adds to each of `scores` the log-likelihood of its pose, up to a constant. The poses lie close together.
  virtual void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const = 0;
  [[nodiscard]] virtual Likelihood judge(size_t node, const Pose& pose) const = 0;
};

/// What the sensors gave at one record.
struct Readings {
  /// Free of jumps, and mended by what has been learned of its errors.
  Pose odometry;
  std::span<const float> ranges_m;
  const Views* views = nullptr;
};

/// Turns the readings of one sensor on one drive into evidence. It may remember the last few, and must outlive them.
class SensorModel {
 public:
  virtual ~SensorModel() = default;

  /// Null if the readings hold nothing for this sensor.
  virtual std::unique_ptr<Evidence> see(const Readings& readings) = 0;
  /// The travel that the very first reading is worth, none of it having been seen before.
  [[nodiscard]] virtual double firstWorthM() const { return 0.8; }
  /// The most travel that a later reading stands for, however far the robot has come since the one before.
  [[nodiscard]] virtual double mostWorthM() const { return 0.5; }
  /// How many usual metres a metre of this map is worth.
  [[nodiscard]] virtual double gain() const { return 1; }
  /// The readings so far were taken somewhere else.
  virtual void forget() {}
};

/// Null for a sensor that the robot or the map lacks.
using SensorModels = std::array<std::unique_ptr<SensorModel>, kChannelCount>;

/// 1 for a perfect fit and 0.5 at `tolerance`. It levels off, so that an outlier costs only so much.
inline double closeness(double error, double tolerance) {
  return tolerance * tolerance / (tolerance * tolerance + error * error);
}

/// From -1 to 1, and half that at `scale`.
inline double squashed(double value, double scale) { return value / (std::abs(value) + scale); }

template <class... Values>
Features featuresOf(Values... values) {
  return {static_cast<float>(values)...};
}

}  // namespace cairn::locate
