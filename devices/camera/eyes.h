#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/formats/ros/topics.h"
#include "devices/camera/camera_settings.h"
#include "devices/link/clock.h"

namespace cairn::devices {

/// A camera has failed in a way that may pass, as when it is unplugged.
class CameraLost : public Error {
 public:
  using Error::Error;
};

inline constexpr std::string_view kVideoEnded = "the video has ended";

struct Shot {
  /// When it was taken, on steadyS().
  double time_s = 0;
  /// The same on the source's own clock, which the other eye of a pair shares.
  double stamp_s = time_s;
};

/// One source of live pictures. It belongs to the thread that made it, which must be a QThread.
/// All of these throw Error if the source cannot be opened, or has ended.
class Eye {
 public:
  virtual ~Eye() = default;

  /// Waits for the next picture, which is the oldest if several are waiting. Nothing if none has come for a while.
  virtual std::optional<Shot> grab() = 0;
  /// That picture, as RGB. Decoding is apart from grabbing, so that two eyes can grab close together.
  virtual cv::Mat picture() = 0;
  /// What it does otherwise than it was asked to.
  [[nodiscard]] virtual std::vector<std::string> refusals() const { return {}; }
};

/// The cameras of this computer.
std::vector<std::string> listCameras();

/// A V4L2 device, or a video file played at its own rate.
std::unique_ptr<Eye> openLocalEye(const std::string& name, const CameraSettings& settings);
/// It has a connection of its own, so that pictures never delay the robot's telemetry. The eyes of a pair are not
/// throttled, as each would lose other frames.
std::unique_ptr<Eye> openRosEye(const std::string& address, int usual_port, const ros::Topic& topic,
                                bool is_in_pair = false);

/// Sleeps so that its calls return at a steady rate.
class Pace {
 public:
  explicit Pace(double per_s) : period_s_(1 / per_s) {}
  /// Returns the time at which it was due.
  double wait();

 private:
  double period_s_;
  double due_s_ = 0;
};

}  // namespace cairn::devices
