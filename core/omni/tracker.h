#pragma once

#include "core/locate/belief.h"
#include "core/omni/model.h"

namespace cairn::omni {

/// Follows a robot through a sequence of panoramas, with a model's estimates as the localiser's evidence.
class Tracker {
 public:
  explicit Tracker(Model model);

  /// `odometry` may be in any frame of its own. The panorama comes from the model's unwrapper; an empty one moves on
  /// by odometry alone. The estimate is located once a panorama has been, and until odometry alone has become vague.
  [[nodiscard]] Result<Estimate> step(const cv::Mat& panorama, const Pose& odometry);

 private:
  Model model_;
  locate::Belief belief_;
  locate::ObservationPointer last_;
  /// Of the last panorama that was located.
  double seen_sigma_m_ = 0;
  double seen_at_m_ = 0;
};

}  // namespace cairn::omni
