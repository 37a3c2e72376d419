#include "devices/runtime/procedure.h"

namespace cairn::devices {
namespace {

// Long enough for a person to pass, and short enough that nobody takes the robot for finished.
constexpr double kLongestHoldS = 1.5;
constexpr double kLongestPictureWaitS = 10;

Procedure::Step endedBy(Ending::Kind kind, std::string text) { return {.ending = Ending{kind, std::move(text)}}; }

Procedure::Step endedBy(Hold hold) {
  return endedBy(hold == Hold::kObstacle ? Ending::Kind::kBlocked : Ending::Kind::kRefused,
                 std::string(describe(hold)));
}

std::vector<double> spreadOver(double least, double most, double largest_step) {
  const auto steps = static_cast<int>(std::ceil((most - least) / largest_step - 1e-9));
  std::vector<double> values = {least};
  for (int step = 1; step <= steps; ++step) values.push_back(std::lerp(least, most, 1.0 * step / steps));
  return values;
}

}  // namespace

Procedure::Step Procedure::step(const RobotState& robot, const HeadState& head, const FrameFeed& frames, double now_s) {
  if (drives() && !robot.armed) {
    return endedBy(Ending::Kind::kInterrupted,
                   robot.disarmed_because.empty() ? "the robot was stopped" : robot.disarmed_because);
  }
  if (picture_wanted_s_) return pictureStep(frames, robot.started_s, now_s);
  return drives() ? pilotStep(robot, now_s) : scanStep(head, now_s);
}

Procedure::Step Procedure::pilotStep(const RobotState& robot, double now_s) {
  if (!robot.telemetry || !robot.log.hasPoses()) return endedBy(Hold::kUnseen);
  const Hold hold = robot.verdict.hold;
  const bool is_pilots_to_solve = hold == Hold::kObstacle && pilot_->avoidsObstacles();
  const bool is_held = hold != Hold::kNone && !is_pilots_to_solve;
  held_since_s_ = is_held ? std::optional(held_since_s_.value_or(now_s)) : std::nullopt;
  const Result<Steering> steered = guarded([&] {
    return pilot_->steer({robot.log, robot.telemetry->odometry, now_s - robot.started_s, robot.identity.body,
                          robot.limit, hold != Hold::kNone});
  });
  const Steering steering = steered ? *steered : Steering{.ending = steered.error().what(), .gave_up = true};
  if (held_since_s_ && (now_s - *held_since_s_ > kLongestHoldS || !steering.ending.empty())) return endedBy(hold);
  if (steering.gave_up)
    return endedBy(has_driven_ ? Ending::Kind::kInterrupted : Ending::Kind::kRefused, steering.ending);
  if (!steering.ending.empty()) return endedBy(Ending::Kind::kFinished, steering.ending);
  has_driven_ |= !steering.velocity.isZero();
  if (steering.action == Steering::Action::kPicture) picture_wanted_s_ = now_s;
  return {
      .velocity = steering.velocity, .sample = steering.action == Steering::Action::kSample, .status = steering.status};
}

Procedure::Step Procedure::scanStep(const HeadState& head, double now_s) {
  if (!head.connected)
    return endedBy(Ending::Kind::kInterrupted, head.failure.empty() ? "there is no head" : head.failure);
  if (turning_) {
    turning_ = !head.at_rest;
    if (head.at_rest) picture_wanted_s_ = now_s;
    return {};
  }
  if (gazes_.empty()) return {.aim = Gaze(), .ending = Ending{Ending::Kind::kFinished, "every view is taken"}};
  const Gaze next = gazes_.front();
  gazes_.pop_front();
  turning_ = true;
  return {.aim = next};
}

Procedure::Step Procedure::pictureStep(const FrameFeed& frames, double started_s, double now_s) {
  const double wanted_s = picture_wanted_s_.value_or(now_s);
  if (const auto frame = frames.newest(); frame && started_s + frame->time_s >= wanted_s) {
    picture_wanted_s_.reset();
    return {.picture = frame};
  }
  return now_s - wanted_s > kLongestPictureWaitS ? endedBy(Ending::Kind::kInterrupted, "the camera has stopped")
                                                 : Step();
}

std::deque<Gaze> scanGazes(const GazeLimits& limits, double field_of_view_rad) {
  std::vector<double> pans_rad = spreadOver(limits.min_pan_rad, limits.max_pan_rad, field_of_view_rad / 2);
  std::deque<Gaze> gazes;
  for (const double tilt_rad : spreadOver(limits.min_tilt_rad, limits.max_tilt_rad, field_of_view_rad / 2)) {
    std::ranges::reverse(pans_rad);
    for (const double pan_rad : pans_rad) gazes.push_back({pan_rad, pan_rad, tilt_rad});
  }
  return gazes;
}

Gaze gazeAt(const Gaze& gaze, cv::Point2d pixel, cv::Size size, double field_of_view_rad) {
  const double focal_px = size.width / 2.0 / std::tan(field_of_view_rad / 2);
  const Point upright = rotated({focal_px, size.height / 2.0 - pixel.y}, gaze.tilt_rad);
  const Point level{upright.x_m, size.width / 2.0 - pixel.x};
  const double turn_rad = directionOf(level);
  return {gaze.left_pan_rad + turn_rad, gaze.right_pan_rad + turn_rad, std::atan2(upright.y_m, length(level))};
}

}  // namespace cairn::devices
