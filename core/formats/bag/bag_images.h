#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "core/common/files.h"
#include "core/common/progress.h"
#include "core/formats/ros/messages.h"

namespace cairn {

/// The pictures of a bag's camera, or the pairs of its stereo head, with where each was taken. Pictures stay in the
/// bag until they are asked for. A copy is cheap, and may be used from any thread.
class BagImages {
 public:
  enum class Eyes { kOne = 1, kTwo = 2 };

  struct Entry {
    double time_s = 0;
    /// The robot's: on its map if the bag has one, else by odometry. All frames have one, or none has.
    std::optional<Pose> pose;
    /// The odometry was silent for long at the time, and `pose` is only the last known.
    bool pose_is_stale = false;
  };

  struct Camera {
    std::string topic;
    /// By the topic's name, as in image_rect.
    bool rectified = false;
    /// Nothing if the bag has none, or one that was never calibrated.
    std::optional<ros::CameraInfo> info;
  };

  /// `topics` may name the cameras, the left one first, and the odometry. For what it leaves open, the one sensible
  /// choice is taken; where there are several, the failure lists them.
  [[nodiscard]] static Result<BagImages> open(const Path& path, Eyes eyes, const std::vector<std::string>& topics = {},
                                              const Progress& progress = {});

  [[nodiscard]] size_t size() const;
  [[nodiscard]] const Entry& frame(size_t index) const;
  /// As 8-bit RGB. Eye 0 is the left one.
  [[nodiscard]] Result<cv::Mat> picture(size_t index, size_t eye = 0) const;
  [[nodiscard]] const Camera& camera(size_t eye = 0) const;
  [[nodiscard]] bool isOnMap() const;
  /// What the user should know about how the bag was read.
  [[nodiscard]] const std::vector<std::string>& notes() const;

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
};

}  // namespace cairn
