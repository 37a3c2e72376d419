#pragma once

#include "core/range/robust/edges.h"
#include "core/range/stages.h"

namespace cairn::range {

/// The level of a channel over the samples [first, end): from their mean nearness, so that a lost
/// echo counts for little, and without the least and the greatest if any remain.
float levelOf(const Samples& samples, const Scale& scale, size_t channel, size_t first, size_t end);
/// The first of the samples whose level predicts this one. They lie on one stretch with the sample before it.
size_t levelStart(const Samples& samples, const Scale& scale, size_t sample);

/// Each sensor votes for a change of its level, at the place on the path that is abreast of the edge it saw. So
/// sensors that look ahead vote early, and all that see one jamb vote for one place.
class RingEdges {
 public:
  RingEdges(const Scale& scale, const Samples& samples);

  /// To be called for each sample in turn.
  void see(const Samples& samples, size_t sample);
  [[nodiscard]] float errorAt(const Samples& samples, size_t sample) const;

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
  };
  struct Tally {
    float votes = 0;
    /// That of the robot when it last voted here.
    float heading_rad = 0;
  };

  void followWalls(const Samples& samples, size_t sample);
  void voteOn(const Samples& samples, size_t sample);
  void add(size_t sample, float votes, float heading_rad);

  Scale scale_;
  EdgeMeasure measure_;
  std::vector<float> bell_;
  std::vector<Voter> voters_;
  size_t ahead_;
  /// Sums wall votes in the odometry's frame, forgetting the old.
  std::complex<double> walls_;
  double walls_gain_;
  /// A circular buffer by sample, that reaches from `behind_` before the newest to the farthest echo ahead.
  size_t behind_;
  std::vector<Tally> tallies_;
};

}  // namespace cairn::range
