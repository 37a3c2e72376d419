#pragma once

#include <deque>
#include <span>

#include "core/common/drive.h"

namespace cairn::devices::lidar {

/// One measurement, as a lidar sends it.
struct Sample {
  /// From the lidar's zero mark, seen from above.
  double clockwise_rad = 0;
  /// kNoReading if there is none, which does not mean free space.
  float range_m = kNoReading;
};

/// One turn. Its samples were taken one after the other, evenly in angle.
struct Sweep {
  /// Their angles run on from the start of the turn, and may step back a little.
  std::vector<Sample> samples;
  double middle_s = 0;
  double period_s = 0;
};

/// Cuts a stream of samples into whole turns. The angle is its clock, so that bytes which come late and in a burst
/// still get the times at which they were measured.
class SweepCutter {
 public:
  /// `now_s` is when the last of the samples came.
  std::vector<Sweep> take(std::span<const Sample> samples, double now_s);

 private:
  struct Tally {
    double time_s;
    double turned_rad;
  };

  [[nodiscard]] double periodS() const;

  /// The last seconds, to tell the speed by.
  std::deque<Tally> tallies_;
  double turned_rad_ = 0;
  int turn_ = 0;
  std::vector<Sample> samples_;
};

/// Where a lidar sits on its carrier.
struct Mounting {
  /// Its heading is that of the lidar's zero mark.
  Pose pose;
  bool upside_down = false;
  /// Echoes within this are of the carrier itself.
  Body carrier;
};

/// One beam for each degree of the carrier's bearing.
Rig rigOf(const std::string& name, double reach_m, const Mounting& mounting);

/// The readings of rigOf() as if all had been taken at the middle of the sweep, by a carrier that moves by
/// `motion_per_s` in its own frame. A bearing that no sample fell near is unknown.
std::vector<float> deskewed(const Sweep& sweep, const Mounting& mounting, const Pose& motion_per_s);

}  // namespace cairn::devices::lidar
