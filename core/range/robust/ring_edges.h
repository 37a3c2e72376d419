#pragma once

#include "core/range/robust/edges.h"
#include "core/range/stages.h"

namespace cairn::range {

/// The level of a channel over the samples [first, end): their median, which a burst of false echoes does not move.
/// A `lean` of 1 gives their lower quartile instead, which suits a sensor that often loses its echo.
float levelOf(const Samples& samples, size_t channel, size_t first, size_t end, float lean = 0);
/// The first of the samples whose level predicts this one. They lie on one stretch with the sample before it.
size_t levelStart(const Samples& samples, const Scale& scale, size_t sample);

/// Each sensor votes for a change of its level, at the place on the path that is abreast of the edge it saw. So
/// sensors that look ahead vote early, and all that see one jamb vote for one place.
class RingEdges {
 public:
  RingEdges(const Settings& settings, const Scale& scale, const Samples& samples);

  /// To be called for each sample in turn, and on past the end of a finished log.
  void see(const Samples& samples, size_t sample);
  [[nodiscard]] float errorAt(const Samples& samples, size_t sample);

 private:
  struct Voter {
    float weight = 0;
    /// 1 on the left, -1 on the right.
    float leftward = 0;
    double ahead_m = 0;
    /// The sine of the bearing, for a sensor that looks sideways enough to follow a wall; otherwise zero.
    double abeam = 0;
    /// An object leaves the beam at its rear rim, and enters at its front rim.
    Point rear_rim;
    Point front_rim;
    /// The running mean of how far a reading strays from both its neighbours, as echoes from a slanted wall do.
    float flicker = 0;
  };

  void followWalls(const Samples& samples, size_t sample);
  void followFlicker(const Samples& samples, size_t sample);
  void voteOn(const Samples& samples, size_t sample);
  void add(size_t sample, size_t ballot, float votes, float heading_rad);
  [[nodiscard]] size_t slotOf(size_t sample) const { return sample & (headings_rad_.size() - 1); }
  [[nodiscard]] std::span<float> votesAt(size_t sample);

  Scale scale_;
  EdgeMeasure measure_;
  float fall_weight_;
  std::vector<float> bell_;
  std::vector<Voter> voters_;
  size_t ahead_;
  /// Sums wall votes in the odometry's frame, forgetting the old.
  std::complex<double> walls_;
  double walls_gain_;
  /// Circular buffers by sample, that reach from `behind_` before the newest to the farthest echo ahead: the robot's
  /// heading when it last voted there, and each voter's votes for a rise and for a fall.
  size_t behind_;
  std::vector<float> headings_rad_;
  std::vector<float> votes_;
  std::vector<float> blurred_;
};

}  // namespace cairn::range
