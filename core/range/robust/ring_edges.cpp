#include "core/range/robust/ring_edges.h"

#include <bit>
#include <utility>

#include "core/range/robust/fitted.h"

namespace cairn::range {
namespace {

/// The sine of the bearing from which a sensor counts as following a wall.
constexpr double kLeastAbeam = 0.98;
constexpr double kTurnedAwayRad = radians(75);

bool turnedAway(float a_rad, float b_rad) { return std::abs(wrapped(a_rad - b_rad)) > kTurnedAwayRad; }

// The first sample on the same stretch as `sample`, going back by `most` at most.
size_t stretchStart(const Samples& samples, size_t sample, size_t most) {
  size_t first = sample;
  while (sample - first < most && samples.courses[first].ground == Ground::kOnward) --first;
  return first;
}

float middleOf(float a, float b, float c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); }

}  // namespace

float levelOf(const Samples& samples, size_t channel, size_t first, size_t end, float lean) {
  const auto at = [&](size_t i) { return samples.at(first + i)[channel]; };
  const auto leaning = [=](float median_m, float nearer_m) {
    return median_m * nearer_m / (nearer_m + lean * (median_m - nearer_m));
  };
  if (end - first == 5) [[likely]] {
    const float low = std::max(std::min(at(0), at(1)), std::min(at(2), at(3)));
    const float high = std::min(std::max(at(0), at(1)), std::max(at(2), at(3)));
    const float least = std::min(std::min(at(0), at(1)), std::min(at(2), at(3)));
    return leaning(middleOf(low, high, at(4)), middleOf(least, std::min(low, high), at(4)));
  }
  std::vector<float> ranges_m(end - first);
  for (size_t i = 0; i < ranges_m.size(); ++i) ranges_m[i] = at(i);
  std::ranges::sort(ranges_m);
  return leaning(ranges_m[(ranges_m.size() - 1) / 2], ranges_m[(ranges_m.size() - 1) / 4]);
}

size_t levelStart(const Samples& samples, const Scale& scale, size_t sample) {
  return stretchStart(samples, sample - 1, scale.wholeSamples(kRingFit.level) - 1);
}

RingEdges::RingEdges(const Settings& settings, const Scale& scale, const Samples& samples)
    : scale_(scale),
      measure_{static_cast<float>(scale.metres(kRingFit.softening)), static_cast<float>(kRingFit.half_step),
               static_cast<float>(scale.metres(kRingFit.half_distance))},
      fall_weight_(static_cast<float>(std::pow(settings.falls, kRingFit.falls_power))),
      bell_(bellWeights(scale.samples(settings.blur * kRingFit.blur))),
      ahead_(std::min(scale.wholeSamples(kRingFit.level), scale.predictorWait(false) + 1)),
      walls_gain_(1 / scale.samples(kRingFit.wall_memory)),
      behind_(scale.predictorWait(false) + bell_.size()),
      headings_rad_(
          std::bit_ceil(behind_ + static_cast<size_t>(samples.reach_m / scale.spacingM()) + scale.wholeSamples(2))),
      votes_(headings_rad_.size() * 2 * samples.channels.size()),
      blurred_(2 * samples.channels.size()) {
  float total = 0;
  for (const Channel& channel : samples.channels) {
    const double bearing_rad = wrapped(channel.mount.heading_rad);
    const double abeam = std::sin(bearing_rad);
    const double rearward = bearing_rad > 0 ? 1 : -1;
    // Never zero, so that a choice of nothing but front sensors still has a voice.
    const auto weight = static_cast<float>(std::pow(std::abs(abeam), kRingFit.sideways_power) + 1e-3);
    voters_.push_back({weight, static_cast<float>(rearward), channel.mount.position.x_m,
                       std::abs(abeam) > kLeastAbeam ? abeam : 0,
                       unitVector(bearing_rad + rearward * kRingFit.rear_rim_rad),
                       unitVector(bearing_rad - rearward * kRingFit.front_rim_rad)});
    total += weight;
  }
  for (Voter& voter : voters_) voter.weight *= static_cast<float>(kRingFit.gain) / total;
}

void RingEdges::see(const Samples& samples, size_t sample) {
  std::ranges::fill(votesAt(sample - behind_), 0.0F);
  if (sample < samples.size()) {
    // What lay ahead is no longer where the votes put it.
    if (samples.motions[sample] >= Motion::kReversing) {
      for (size_t ahead = 0; ahead + behind_ < headings_rad_.size(); ++ahead)
        std::ranges::fill(votesAt(sample + ahead), 0.0F);
    }
    followWalls(samples, sample);
    followFlicker(samples, sample);
  }
  // The last samples of a log are too few to tell a new level from a false echo.
  if (sample >= ahead_ && sample < samples.size() + ahead_ / 2) voteOn(samples, sample + 1 - ahead_);
}

void RingEdges::followFlicker(const Samples& samples, size_t sample) {
  if (sample < 2) return;
  // A plain mean at first, so that a flickering sensor is known at once.
  const auto gain = static_cast<float>(
      1 / std::min(scale_.samples(kRingFit.flicker_memory), static_cast<double>(sample) + scale_.samples(0.5)));
  for (size_t channel = 0; channel < voters_.size(); ++channel) {
    const float read_m = samples.at(sample - 1)[channel];
    const float middle_m = middleOf(samples.at(sample - 2)[channel], read_m, samples.at(sample)[channel]);
    const float stray = std::abs(read_m - middle_m) / (std::max(read_m, middle_m) + measure_.softening_m);
    voters_[channel].flicker += gain * (stray - voters_[channel].flicker);
  }
}

// A side range that drifts steadily shows at what angle the robot drives to its wall.
void RingEdges::followWalls(const Samples& samples, size_t sample) {
  walls_ *= std::max(0.0, 1 - walls_gain_);
  const size_t count = scale_.wholeSamples(kRingFit.wall_chord);
  const size_t first = stretchStart(samples, sample, count);
  if (sample - first < count) return;
  const double chord_m = static_cast<double>(count) * scale_.spacingM();
  std::complex<double> votes;
  for (size_t channel = 0; channel < voters_.size(); ++channel) {
    const float from_m = samples.at(first)[channel];
    const float to_m = samples.at(sample)[channel];
    const double slope = (to_m - from_m) * voters_[channel].abeam / chord_m;
    const bool heard = std::max(from_m, to_m) < static_cast<float>(samples.reach_m);
    if (voters_[channel].abeam != 0 && heard && std::abs(slope) < kRingFit.steepest_wall) {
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
  while (end < std::min(sample + ahead_, samples.size()) && samples.courses[end].ground == Ground::kOnward) ++end;

  const Point along =
      unitVector(wallDirection(walls_ * std::polar(1.0, -4.0 * course.heading_rad) + kRingFit.heading_vote));
  // At 45 degrees it is anyone's guess which walls the robot follows.
  const auto trust = static_cast<float>(std::max(0.0, 1 - 2 * along.y_m * along.y_m));
  const auto drift_m = static_cast<float>(along.y_m * static_cast<double>(end - first) / 2 * scale_.spacingM());
  const double samples_per_m = 1 / scale_.spacingM();
  // The votes that can still count: not too late, and within the buffer.
  const auto newest = static_cast<double>(sample + ahead_ - 1);
  const double earliest = std::max(0.0, newest - static_cast<double>(behind_) + 1);
  const double latest = newest + static_cast<double>(headings_rad_.size() - behind_) - 1;
  const auto too_near_m = static_cast<float>(scale_.metres(kRingFit.too_near));
  const auto halving = [](float ratio) { return 1 + ratio * ratio; };
  for (size_t channel = 0; channel < voters_.size(); ++channel) {
    const Voter& voter = voters_[channel];
    const float lean = 1 - 1 / halving(voter.flicker / static_cast<float>(kRingFit.leaning_flicker));
    const float before_m = levelOf(samples, channel, first, sample, lean);
    const float after_m = levelOf(samples, channel, sample, end, lean);
    const double edge_m = after_m > before_m
                              ? before_m * dot(voter.rear_rim, along)
                              : after_m * dot(voter.front_rim, along) + scale_.metres(kRingFit.fall_delay);
    const double at = static_cast<double>(sample) - 0.5 + (voter.ahead_m + edge_m) * samples_per_m;
    if (at < earliest || at >= latest) continue;
    const auto below = static_cast<size_t>(at);
    const auto share = static_cast<float>(at - static_cast<double>(below));
    // A range may have drifted along its wall, or stayed with a corner. Only what neither explains is an error.
    const float drifted_m = before_m + voter.leftward * drift_m;
    const float expected_m = std::clamp(after_m, std::min(before_m, drifted_m), std::max(before_m, drifted_m));
    const float doubt = halving(voter.flicker / static_cast<float>(kRingFit.half_flicker)) *
                        halving(too_near_m / std::min(before_m, after_m));
    const float votes = trust * measure_(expected_m, after_m) / doubt;
    const size_t ballot = 2 * channel + (after_m < before_m ? 1 : 0);
    add(below, ballot, votes * (1 - share), course.heading_rad);
    add(below + 1, ballot, votes * share, course.heading_rad);
  }
}

std::span<float> RingEdges::votesAt(size_t sample) {
  return {votes_.data() + slotOf(sample) * blurred_.size(), blurred_.size()};
}

void RingEdges::add(size_t sample, size_t ballot, float votes, float heading_rad) {
  if (turnedAway(std::exchange(headings_rad_[slotOf(sample)], heading_rad), heading_rad))
    std::ranges::fill(votesAt(sample), 0.0F);
  votesAt(sample)[ballot] += votes;
}

// A mean of powers below 1 (here 3/4) is greatest where the sensors of a side agree, as on a jamb and not on a
// passer-by.
float RingEdges::errorAt(const Samples& samples, size_t sample) {
  std::ranges::fill(blurred_, 0.0F);
  for (size_t tap = 0; tap < bell_.size(); ++tap) {
    const size_t other = sample + tap - bell_.size() / 2;
    if (turnedAway(headings_rad_[slotOf(other)], samples.courses[sample].heading_rad)) continue;
    const float* votes = votesAt(other).data();
    const float share = bell_[tap];
    for (size_t i = 0; i < blurred_.size(); ++i) blurred_[i] += share * votes[i];
  }
  struct Side {
    float weight = 0;
    float rises = 0;
    float falls = 0;
  };
  const auto root = [](float votes) { return std::sqrt(votes * std::sqrt(votes)); };
  const auto unrooted = [](float mean) { return mean * std::cbrt(mean); };
  std::array<Side, 2> sides;
  for (size_t channel = 0; channel < voters_.size(); ++channel) {
    const float weight = voters_[channel].weight;
    Side& side = sides[voters_[channel].leftward > 0 ? 1 : 0];
    side.weight += weight;
    side.rises += weight * root(blurred_[2 * channel]);
    side.falls += weight * root(blurred_[2 * channel + 1]);
  }
  float error = 0;
  for (const auto& [weight, rises, falls] : sides) {
    if (weight > 0) error += weight * (unrooted(rises / weight) + fall_weight_ * unrooted(falls / weight));
  }
  return error;
}

}  // namespace cairn::range
