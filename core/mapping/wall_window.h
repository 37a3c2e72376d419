#pragma once

#include "core/mapping/mended_odometry.h"
#include "core/mapping/tracker.h"
#include "core/mapping/walls.h"
#include "core/matching/echo_placer.h"

namespace cairn::mapping {

/// Tracks a robot with a few beams. One record says too little, so the last metres of poses are adjusted together
/// with the walls that their echoes trace.
class WallWindow final : public Tracker {
 public:
  WallWindow(const Rig& rig, double beam_width_rad, const MendedOdometry& learned = {});

  void takeNext(const RangeLog& log) override;
  void finish(const RangeLog& log) override;

  [[nodiscard]] const MendedOdometry& odometry() const { return odometry_; }
  /// The number of echoes so far that lay on a long wall which another sensor had traced.
  [[nodiscard]] double agreement() const { return agreement_; }

 private:
  void judgeNext(const RangeLog& log);
  void addSounding(const RangeLog& log, size_t record);
  void adjust(const RangeLog& log, size_t kept_free);
  /// `on_walls` counts its echoes on long walls.
  void settle(const RangeLog& log, size_t index, double on_walls);

  matching::EchoPlacer placer_;
  MendedOdometry odometry_;
  WallDirections directions_;
  /// The first `settled_` of them have been given up as keyframes.
  std::vector<Sounding> soundings_;
  size_t settled_ = 0;
  size_t unadjusted_ = 0;
  double agreement_ = 0;
};

}  // namespace cairn::mapping
