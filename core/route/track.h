#pragma once

#include <deque>

#include "core/route/evidence.h"

namespace cairn::route {

/// What the sensors said after one short step of travel.
struct Moment {
  Pose odometry;
  /// Travel, with turning counted in.
  double progress_m = 0;
  std::array<std::unique_ptr<Evidence>, kChannelCount> evidence;
  /// The progress that each sensor's reading stands for.
  std::array<double, kChannelCount> weights_m{};
};

/// How well one moment bore out a track, in the logarithm of odds.
struct Backing {
  double support = 0;
  /// The same, but with Verdict::proof from each sensor that gives one.
  double proof = 0;
};

/// Standard deviations, in the robot's own frame.
struct Spread {
  double along_m = 0;
  double side_m = 0;
  double turn_rad = 0;
};

/// One hypothesis of where the robot is: a Gaussian over its pose, and how well each recent moment bore it out.
class Track {
 public:
  Track(const Chain& chain, size_t node, const Pose& pose, const Spread& spread);

  /// `slip` scales the expected error of the step.
  void move(const Pose& step, double slip);
  void widen(const Spread& spread);
  /// Narrows the pose by the moment's evidence, and returns how well that evidence bears it out.
  Backing absorb(const Moment& moment);

  [[nodiscard]] size_t node() const { return node_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] Place place() const { return chain_->placeOf(pose_, node_); }
  [[nodiscard]] Spread spread() const;
  /// Of the last moment that had evidence of each sensor.
  [[nodiscard]] const std::array<Verdict, kChannelCount>& verdicts() const { return verdicts_; }

  /// Of each of the newest moments, oldest first.
  std::deque<Backing> backings;
  /// Stands for the support of moments that have been forgotten.
  double credit = 0;

 private:
  void correct(const Moment& moment);

  const Chain* chain_;
  size_t node_;
  Pose pose_;
  /// Of x, y and heading in the chain's frame.
  std::array<double, 9> covariance_{};
  std::array<Verdict, kChannelCount> verdicts_;
};

}  // namespace cairn::route
