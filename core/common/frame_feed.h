#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "core/common/gaze.h"

namespace cairn {

struct Cameras;

/// One moment of a live camera, or of a pair. The pixels are shared, so nobody may change them.
struct LiveFrame {
  cv::Mat picture;
  /// Empty for a single camera. Otherwise `picture` is the left eye's.
  cv::Mat right;
  /// On the clock of the robot's range log.
  double time_s = 0;
  /// How much later the right picture was taken.
  double skew_s = 0;
  std::optional<Pose> odometry;
  std::optional<Gaze> gaze;
  bool simulated = false;
  /// Counts from 1; set by the feed.
  uint64_t number = 0;
  /// What is known of the camera that took it. May be null.
  std::shared_ptr<const Cameras> cameras;
};

/// Holds only the newest frame of a camera, so that slow vision skips frames instead of falling behind.
/// May be used from any thread.
class FrameFeed {
 public:
  void publish(LiveFrame frame);
  [[nodiscard]] std::optional<LiveFrame> newest() const;
  /// Waits for a frame that was wholly taken after this call began, as after turning a head.
  /// Fails if the camera has stopped.
  [[nodiscard]] Result<LiveFrame> awaitFresh(const Progress& progress) const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable published_;
  LiveFrame newest_;
};

/// One consumer's place in a feed.
class FrameCursor {
 public:
  /// The newest frame, unless it has been taken before.
  std::optional<LiveFrame> take(const FrameFeed& feed);
  /// The frames that came and went between two calls.
  [[nodiscard]] uint64_t dropped() const { return dropped_; }

 private:
  uint64_t taken_ = 0;
  uint64_t dropped_ = 0;
};

}  // namespace cairn
