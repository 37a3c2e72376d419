#pragma once

#include <limits>
#include <memory>
#include <optional>

#include "core/route/chain.h"

// What every sensor gives the locator. All poses are in the chain's frame, and come with the node that they are near.
namespace cairn::route {

enum Channel : uint8_t { kRanges, kPanorama, kStereo };
inline constexpr size_t kChannelCount = 3;

/// Something that is there now and was not when the route was taught, or the reverse.
struct Difference {
  enum class Kind : uint8_t { kAppeared, kVanished, kLooksDifferent };

  Point place;
  Kind kind = Kind::kAppeared;
};

/// Support forgives much, so as to keep hold of a place that has changed. That lets a place of the same build in
/// another building pass too, and these are the stricter odds against that.
struct Proof {
  double per_m = 0;
  /// The most travel that this one reading may stand for.
  double most_m = std::numeric_limits<double>::infinity();
};

struct Verdict {
  /// For the robot being here, against its being in some place that merely resembles this one: the logarithm of the
  /// odds, for each metre over which the sensor goes on agreeing so well.
  double support_per_m = 0;
  /// None if the support is proof enough.
  std::optional<Proof> proof;
  /// The share of the reading that agrees with the route.
  double agreement = 1;
  std::vector<Difference> differences;
};

struct Candidate {
  size_t node = 0;
  Pose pose;
  /// Only to rank the candidates of one sensor.
  double merit = 0;
};

/// One reading of one sensor, ready to be held against the route.
class Evidence {
 public:
  virtual ~Evidence() = default;

  /// Adds to each of `scores` the log-likelihood of its pose, up to a constant. The poses lie close together.
  virtual void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const = 0;
  [[nodiscard]] virtual Verdict judge(size_t node, const Pose& pose) const = 0;
  /// Where between two places on the route the robot might be.
  [[nodiscard]] virtual std::vector<Candidate> propose(double from_m, double to_m) const = 0;
};

struct Observation {
  /// Free of jumps.
  Pose odometry;
  std::span<const float> ranges_m;
  const Views* views = nullptr;
};

/// Turns the readings of one sensor on one drive into evidence. It may remember the last few, and must outlive them.
class Sense {
 public:
  virtual ~Sense() = default;

  /// Null if the observation holds nothing for this sensor.
  virtual std::unique_ptr<Evidence> see(const Observation& observation) = 0;
  /// The travel that the very first reading is worth, none of it having been seen before.
  [[nodiscard]] virtual double firstWorthM() const { return 0.8; }
  /// The readings so far were taken somewhere else.
  virtual void forget() {}
};

/// 1 for a perfect fit and 0.5 at `tolerance`. It levels off, so that an outlier costs only so much.
inline double closeness(double error, double tolerance) {
  return tolerance * tolerance / (tolerance * tolerance + error * error);
}

}  // namespace cairn::route
