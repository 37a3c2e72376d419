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
  /// Narrows the pose by the moment's evidence, and returns that evidence's support for it.
  double absorb(const Moment& moment);

  [[nodiscard]] size_t node() const { return node_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] Place place() const { return chain_->placeOf(pose_, node_); }
  [[nodiscard]] Spread spread() const;
  /// Of the last moment that had evidence of each sensor.
  [[nodiscard]] const std::array<Verdict, kChannelCount>& verdicts() const { return verdicts_; }

  /// The support of each of the newest moments, oldest first.
  std::deque<double> supports;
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
