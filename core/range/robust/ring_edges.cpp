#include "core/range/robust/ring_edges.h"

#include <bit>

namespace cairn::range {
namespace {

constexpr double kBeforeHorizons = 0.4;
constexpr double kAfterHorizons = 0.5;
constexpr double kBlurHorizons = 0.24;
constexpr double kRingSofteningHorizons = 0.4;
constexpr float kRingHalfStep = 0.42F;
constexpr double kRingHalfDistanceHorizons = 3;
constexpr float kRingFallWeight = 0.7F;
/// Brings the errors to the size that the bound expects.
constexpr float kRingGain = 1.85F;
constexpr double kSidewaysPower = 4;
/// How far from its axis a sonar loses an object, and first hears one.
constexpr double kRearRimRad = 0.1;
constexpr double kFrontRimRad = 0.18;
/// A wide beam meets the far jamb early, and so makes a door look narrower than it is.
constexpr double kFallDelayHorizons = 0.3;

constexpr double kWallChordHorizons = 0.4;
constexpr double kWallMemoryHorizons = 2;
/// Until walls say otherwise, they run the way the robot points.
constexpr double kHeadingVote = 0.25;

/// The sine of the bearing from which a sensor counts as following a wall.
constexpr double kLeastAbeam = 0.98;
/// A range that changes faster than this share of the travel has met an edge.
constexpr double kSteepestWall = 0.65;
constexpr double kTurnedAwayRad = radians(75);

bool turnedAway(float a_rad, float b_rad) { return std::abs(wrapped(a_rad - b_rad)) > kTurnedAwayRad; }

// The first sample on the same stretch as `sample`, going back by `most` at most.
size_t stretchStart(const Samples& samples, size_t sample, size_t most) {
  size_t first = sample;
  while (sample - first < most && samples.courses[first].ground == Ground::kOnward) --first;
  return first;
}

}  // namespace

float levelOf(const Samples& samples, const Scale& scale, size_t channel, size_t first, size_t end) {
  const auto softening_m = static_cast<float>(scale.metres(kRingSofteningHorizons));
  float least = std::numeric_limits<float>::max();
  float most = 0;
  float sum = 0;
  for (size_t sample = first; sample < end; ++sample) {
    const float nearness = 1 / (samples.at(sample)[channel] + softening_m);
    least = std::min(least, nearness);
    most = std::max(most, nearness);
    sum += nearness;
  }
  const auto count = static_cast<float>(end - first);
  return (count > 2 ? (count - 2) / (sum - least - most) : count / sum) - softening_m;
}

size_t levelStart(const Samples& samples, const Scale& scale, size_t sample) {
  return stretchStart(samples, sample - 1, scale.wholeSamples(kBeforeHorizons) - 1);
}

RingEdges::RingEdges(const Scale& scale, const Samples& samples)
    : scale_(scale),
      measure_{static_cast<float>(scale.metres(kRingSofteningHorizons)), kRingHalfStep,
               static_cast<float>(scale.metres(kRingHalfDistanceHorizons)), kRingFallWeight},
      bell_(bellWeights(scale.samples(kBlurHorizons))),
      ahead_(std::min(scale.wholeSamples(kAfterHorizons), scale.predictorWait(false) + 1)),
      walls_gain_(1 / scale.samples(kWallMemoryHorizons)),
      behind_(scale.predictorWait(false) + bell_.size()),
      tallies_(
          std::bit_ceil(behind_ + static_cast<size_t>(samples.reach_m / scale.spacingM()) + scale.wholeSamples(2))) {
  float total = 0;
  for (const Channel& channel : samples.channels) {
    const double bearing_rad = wrapped(channel.mount.heading_rad);
    const double abeam = std::sin(bearing_rad);
    const double rearward = bearing_rad > 0 ? 1 : -1;
    // Never zero, so that a choice of nothing but front sensors still has a voice.
    const auto weight = static_cast<float>(std::pow(std::abs(abeam), kSidewaysPower) + 1e-3);
    voters_.push_back({weight, static_cast<float>(rearward), channel.mount.position.x_m,
                       std::abs(abeam) > kLeastAbeam ? abeam : 0, unitVector(bearing_rad + rearward * kRearRimRad),
                       unitVector(bearing_rad - rearward * kFrontRimRad)});
    total += weight;
  }
  for (Voter& voter : voters_) voter.weight *= kRingGain / total;
}

void RingEdges::see(const Samples& samples, size_t sample) {
  tallies_[(sample - behind_) & (tallies_.size() - 1)] = {};
  if (samples.motions[sample] >= Motion::kReversing) {
    // What lay ahead is no longer where the votes put it.
    for (size_t ahead = 0; ahead + behind_ < tallies_.size(); ++ahead)
      tallies_[(sample + ahead) & (tallies_.size() - 1)] = {};
  }
  followWalls(samples, sample);
  if (sample >= ahead_) voteOn(samples, sample + 1 - ahead_);
}

// A side range that drifts steadily shows at what angle the robot drives to its wall.
void RingEdges::followWalls(const Samples& samples, size_t sample) {
  walls_ *= std::max(0.0, 1 - walls_gain_);
  const size_t count = scale_.wholeSamples(kWallChordHorizons);
  const size_t first = stretchStart(samples, sample, count);
  if (sample - first < count) return;
  const double chord_m = static_cast<double>(count) * scale_.spacingM();
  std::complex<double> votes;
  for (size_t channel = 0; channel < voters_.size(); ++channel) {
    const float from_m = samples.at(first)[channel];
    const float to_m = samples.at(sample)[channel];
    const double slope = (to_m - from_m) * voters_[channel].abeam / chord_m;
    const bool heard = std::max(from_m, to_m) < static_cast<float>(samples.reach_m);
    if (voters_[channel].abeam != 0 && heard && std::abs(slope) < kSteepestWall) {
      votes += wallVote({std::sqrt(1 - slope * slope), slope});
    }
  }
  const double from_rad = samples.courses[first].heading_rad;
  const double midway_rad = from_rad + wrapped(samples.courses[sample].heading_rad - from_rad) / 2;
  walls_ += votes * std::polar(walls_gain_, 4 * midway_rad);
}

// On a change between this sample and the one before.
void RingEdges::voteOn(const Samples& samples, size_t sample) {
  const Course course = samples.courses[sample];
  if (course.ground != Ground::kOnward) return;
  const size_t first = levelStart(samples, scale_, sample);
  size_t end = sample + 1;
  while (end < sample + ahead_ && samples.courses[end].ground == Ground::kOnward) ++end;

  const Point along = unitVector(wallDirection(walls_ * std::polar(1.0, -4.0 * course.heading_rad) + kHeadingVote));
  // At 45 degrees it is anyone's guess which walls the robot follows.
  const auto trust = static_cast<float>(1 - 2 * along.y_m * along.y_m);
  const auto drift_m = static_cast<float>(along.y_m * static_cast<double>(end - first) / 2 * scale_.spacingM());
  const double samples_per_m = 1 / scale_.spacingM();
  // The votes that can still count: not too late, and within the buffer.
  const auto newest = static_cast<double>(sample + ahead_ - 1);
  const double earliest = std::max(0.0, newest - static_cast<double>(behind_) + 1);
  const double latest = newest + static_cast<double>(tallies_.size() - behind_) - 1;
  for (size_t channel = 0; channel < voters_.size(); ++channel) {
    const Voter& voter = voters_[channel];
    const float before_m = levelOf(samples, scale_, channel, first, sample);
    const float after_m = levelOf(samples, scale_, channel, sample, end);
    const double edge_m = after_m > before_m
                              ? before_m * dot(voter.rear_rim, along)
                              : after_m * dot(voter.front_rim, along) + scale_.metres(kFallDelayHorizons);
    const double at = static_cast<double>(sample) - 0.5 + (voter.ahead_m + edge_m) * samples_per_m;
    if (at < earliest || at >= latest) continue;
    const auto below = static_cast<size_t>(at);
    const auto share = static_cast<float>(at - static_cast<double>(below));
    // A range may have drifted along its wall, or stayed with a corner. Only what neither explains is an error.
    const float drifted_m = before_m + voter.leftward * drift_m;
    const float expected_m = std::clamp(after_m, std::min(before_m, drifted_m), std::max(before_m, drifted_m));
    const float votes = trust * voter.weight * measure_(expected_m, after_m);
    add(below, votes * (1 - share), course.heading_rad);
    add(below + 1, votes * share, course.heading_rad);
  }
}

void RingEdges::add(size_t sample, float votes, float heading_rad) {
  Tally& tally = tallies_[sample & (tallies_.size() - 1)];
  tally = {turnedAway(tally.heading_rad, heading_rad) ? votes : tally.votes + votes, heading_rad};
}

float RingEdges::errorAt(const Samples& samples, size_t sample) const {
  float error = 0;
  for (size_t tap = 0; tap < bell_.size(); ++tap) {
    const Tally& tally = tallies_[(sample + tap - bell_.size() / 2) & (tallies_.size() - 1)];
    if (!turnedAway(tally.heading_rad, samples.courses[sample].heading_rad)) error += bell_[tap] * tally.votes;
  }
  return error;
}

}  // namespace cairn::range
