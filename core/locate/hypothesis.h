#pragma once

#include "core/locate/map.h"
#include "core/locate/observer.h"

namespace cairn::locate {

/// One place where the robot may be: an extended Kalman filter on its pose and on its odometry's calibration.
class Hypothesis {
 public:
  /// `slip` scales the expected error of odometry.
  Hypothesis(const Map& map, const Candidate& candidate, const Calibration& calibration, double slip);

  /// By a step of odometry.
  void move(const Pose& step);
  /// Goes on in the frame of another node.
  void carryTo(size_t node);
  /// Narrows the pose by the evidence. Returns the logarithm of the likelihood ratio against being elsewhere.
  double absorb(const Observation& observation);

  /// Moves from one observation to a neighbouring one, forward or back in time, and absorbs that.
  double follow(const Observation& from, const Observation& to);

  [[nodiscard]] size_t node() const { return node_; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] PoseGaussian gaussian() const { return {pose_, covariance_.get_minor<3, 3>(0, 0)}; }
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }
  /// Of the last observation that had evidence of each sensor.
  [[nodiscard]] const std::array<Likelihood, kChannelCount>& likelihoods() const { return likelihoods_; }

 private:
  using Covariance = cv::Matx<double, 5, 5>;

  void widen(const Spread& spread);
  /// Returns the square of how many standard deviations the pose has moved.
  double adopt(const PoseGaussian& posterior);

  const Map* map_;
  double slip_;
  size_t node_;
  Pose pose_;
  Calibration calibration_;
  /// Of ahead, left and turned, in the robot's frame; then of stretch and veer.
  Covariance covariance_;
  std::array<Likelihood, kChannelCount> likelihoods_;
  /// How well the last observation fitted, and how little it had to move the pose.
  double fit_ = 0;
};

}  // namespace cairn::locate
