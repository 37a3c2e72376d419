#pragma once

#include <opencv2/core/matx.hpp>

#include "core/omni/model.h"

namespace cairn::omni {

/// Follows a robot through a sequence: a Kalman filter on the pose, moved by odometry and corrected by panoramas.
class Tracker {
 public:
  explicit Tracker(Model model) : model_(std::move(model)) {}

  /// `odometry` may be in any frame of its own. The panorama comes from the model's unwrapper; an empty one moves on
  /// by odometry alone. The estimate is located once a panorama has been, and until odometry alone has become vague.
  [[nodiscard]] Result<Estimate> step(const cv::Mat& panorama, const Pose& odometry);

 private:
  void move(const Pose& motion);
  /// False if the estimate is too far from the pose to be believed.
  bool correct(const Estimate& estimate);
  void restart(const Estimate& estimate);
  [[nodiscard]] double sigmaM() const { return std::sqrt(covariance_(0, 0) + covariance_(1, 1)); }

  Model model_;
  std::optional<Pose> pose_;
  cv::Matx33d covariance_;
  Pose last_odometry_;
  /// Of the last estimate that was believed.
  double last_sigma_m_ = 0;
  double travel_since_m_ = 0;
  int contradictions_ = 0;
};

}  // namespace cairn::omni
