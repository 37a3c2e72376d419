#pragma once

#include <deque>

#include "core/common/frame_feed.h"
#include "devices/head/head.h"
#include "devices/robot/robot_state.h"

namespace cairn::devices {

struct Ending {
  /// An obstacle is a proper end of a drive. A refusal or an interruption is not.
  enum class Kind { kFinished, kBlocked, kRefused, kInterrupted };

  Kind kind;
  std::string text;
};

/// Runs a pilot or a scan of the heads, one look at the robot at a time. It decides, and leaves the doing to its owner.
class Procedure {
 public:
  struct Step {
    Velocity velocity;
    std::optional<Gaze> aim;
    bool sample = false;
    std::optional<LiveFrame> picture;
    std::optional<Ending> ending;
    /// What the pilot is doing; may be empty.
    std::string status;
  };

  Procedure(std::string name, std::unique_ptr<Pilot> pilot) : name_(std::move(name)), pilot_(std::move(pilot)) {}
  /// Takes a picture at each gaze, and ends looking straight ahead.
  Procedure(std::string name, std::deque<Gaze> gazes) : name_(std::move(name)), gazes_(std::move(gazes)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool drives() const { return pilot_ != nullptr; }
  Step step(const RobotState& robot, const HeadState& head, const FrameFeed& frames, double now_s);

 private:
  Step pilotStep(const RobotState& robot, double now_s);
  Step scanStep(const HeadState& head, double now_s);
  Step pictureStep(const FrameFeed& frames, double started_s, double now_s);

  std::string name_;
  std::unique_ptr<Pilot> pilot_;
  std::deque<Gaze> gazes_;
  bool turning_ = false;
  bool has_driven_ = false;
  std::optional<double> picture_wanted_s_;
  std::optional<double> held_since_s_;
};

/// Row by row, back and forth, with neighbouring pictures overlapping by about half.
std::deque<Gaze> scanGazes(const GazeLimits& limits, double field_of_view_rad);

/// The gaze that brings a pixel to the middle of a picture that was taken at `gaze`.
Gaze gazeAt(const Gaze& gaze, cv::Point2d pixel, cv::Size size, double field_of_view_rad);

}  // namespace cairn::devices
