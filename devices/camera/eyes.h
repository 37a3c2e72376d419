#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/formats/ros/topics.h"
#include "devices/camera/camera_settings.h"

namespace cairn::devices {

/// One source of live pictures. It belongs to the thread that made it, which must be a QThread.
/// All of these throw Error if the source cannot be opened, or has ended.
class Eye {
 public:
  virtual ~Eye() = default;

  /// Waits for the next picture, and returns when it was taken, on steadyS(). Nothing if none has come for a while.
  virtual std::optional<double> grab() = 0;
  /// That picture, as RGB. Decoding is apart from grabbing, so that two eyes can grab close together.
  virtual cv::Mat picture() = 0;
};

/// The cameras of this computer.
std::vector<std::string> listCameras();

/// A V4L2 device, or a video file played at its own rate.
std::unique_ptr<Eye> openLocalEye(const std::string& name, const CameraSettings& settings);
/// It has a connection of its own, so that pictures never delay the robot's telemetry.
std::unique_ptr<Eye> openRosEye(const std::string& address, int usual_port, const ros::Topic& topic);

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
