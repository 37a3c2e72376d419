#include "core/navigate/pilots.h"

#include <optional>
#include <utility>

#include "core/navigate/wall_follower.h"

namespace cairn {
namespace {

// The size of robot that WallFollower is tuned for.
constexpr double kUsualHalfWidthM = 0.2;
constexpr double kRightSideRad = radians(10);
// A step ends at a crawl, as the robot goes on for a moment after it is told to stop.
constexpr double kCrawlMPerS = 0.025;
constexpr double kApproachPerS = 1.5;
constexpr double kCoastM = 0.003;
constexpr double kHeadingGainPerS = 1;

class StraightPilot final : public Pilot {
 public:
  StraightPilot(double speed_m_per_s, double duration_s) : speed_m_per_s_(speed_m_per_s), duration_s_(duration_s) {}

  Steering steer(const Situation& situation) override {
    if (!start_s_) start_s_ = situation.time_s;
    if (situation.time_s - *start_s_ >= duration_s_) return {.ending = "the time is up"};
    return {.velocity = {speed_m_per_s_, 0}};
  }

 private:
  double speed_m_per_s_;
  double duration_s_;
  std::optional<double> start_s_;
};

class WallPilot final : public Pilot {
 public:
  Steering steer(const Situation& situation) override {
    const RangeLog& log = situation.log;
    if (!follower_) {
      if (!seesWall(log)) return {.ending = "no sensor sees a wall on the right", .gave_up = true};
      // A small robot is steered as a large one would be in a world that is as much larger.
      enlargement_ = std::max(1.0, kUsualHalfWidthM / situation.body.half_width_m);
      Rig rig = log.rig();
      for (Sensor& sensor : rig.sensors) sensor.mount.position = enlargement_ * sensor.mount.position;
      follower_.emplace(rig);
      next_record_ = log.size() - 1;
      last_pose_ = log.pose(next_record_);
    }
    for (; next_record_ < log.size(); ++next_record_) {
      std::vector<float> ranges_m;
      for (const float range_m : log.rangesM(next_record_))
        ranges_m.push_back(static_cast<float>(enlargement_ * range_m));
      const Pose step = std::exchange(last_pose_, log.pose(next_record_)).toInner(log.pose(next_record_));
      curvature_ = enlargement_ * follower_->steer(ranges_m, enlargement_ * length(step.position), step.heading_rad);
    }
    return {.velocity = {situation.limit.forward_m_per_s, situation.limit.forward_m_per_s * curvature_}};
  }

 private:
  static bool seesWall(const RangeLog& log) {
    const auto ranges_m = log.rangesM(log.size() - 1);
    for (size_t i = 0; i < ranges_m.size(); ++i) {
      if (std::abs(log.rig().sensors[i].mount.heading_rad + kPi / 2) <= kRightSideRad && ranges_m[i] > 0) return true;
    }
    return false;
  }

  std::optional<WallFollower> follower_;
  double enlargement_ = 1;
  size_t next_record_ = 0;
  Pose last_pose_;
  double curvature_ = 0;
};

class SteppingPilot final : public Pilot {
 public:
  SteppingPilot(double step_m, double pause_s, Steering::Action action)
      : step_m_(step_m), pause_s_(pause_s), action_(action) {}

  Steering steer(const Situation& situation) override {
    if (!start_) start_ = situation.odometry;
    const Pose here = start_->toInner(situation.odometry);
    // Measured from the start, so that the errors of the steps do not add up.
    const double left_m = steps_ * step_m_ - here.position.x_m;
    if (left_m > kCoastM && !paused_s_) {
      const double speed_m_per_s =
          std::min(std::max(kApproachPerS * left_m, kCrawlMPerS), situation.limit.forward_m_per_s);
      return {.velocity = {speed_m_per_s, -kHeadingGainPerS * here.heading_rad}};
    }
    if (!paused_s_) paused_s_ = situation.time_s;
    if (situation.time_s - *paused_s_ < pause_s_) return {};
    paused_s_.reset();
    ++steps_;
    return {.action = action_};
  }

 private:
  double step_m_;
  double pause_s_;
  Steering::Action action_;
  std::optional<Pose> start_;
  int steps_ = 0;
  std::optional<double> paused_s_;
};

}  // namespace

std::unique_ptr<Pilot> makeStraightPilot(double speed_m_per_s, double duration_s) {
  return std::make_unique<StraightPilot>(speed_m_per_s, duration_s);
}

std::unique_ptr<Pilot> makeWallPilot() { return std::make_unique<WallPilot>(); }

std::unique_ptr<Pilot> makeSteppingPilot(double step_m, double pause_s, Steering::Action action) {
  return std::make_unique<SteppingPilot>(step_m, pause_s, action);
}

}  // namespace cairn
