#include "core/formats/ros/whereabouts.h"

#include <utility>

namespace cairn::ros {
namespace {

// A stamp this much out of step shows that the clock was set; one less so merely came late.
constexpr double kClockStepS = 0.5;
constexpr double kAwaitOdometryS = 1;

}  // namespace

int Timing::clockStepSince(const Timing& earlier) const {
  const double stamped_s = stamp_s - earlier.stamp_s;
  return stamped_s < -kClockStepS ? -1 : stamped_s - (arrival_s - earlier.arrival_s) > kClockStepS ? 1 : 0;
}

void Whereabouts::take(const Message& message, double arrival_s) {
  if (const auto* transforms = std::get_if<Transforms>(&message)) takeTransforms(*transforms, arrival_s);
  if (const auto* odometry = std::get_if<Odometry>(&message); odometry != nullptr && !by_transforms_) {
    if (!odometry->child_frame.empty()) child_frame_ = odometry->child_frame;
    pose_frame_ = odometry->header.frame;
    takePose(Timing::of(odometry->header, arrival_s), odometry->pose);
  }
  if (on_map_ && hasReached(on_map_->time_s)) {
    if (const auto pose = track_.at(on_map_->time_s)) odometry_on_map_ = on_map_->pose.toOuter(pose->toInner(Pose()));
    on_map_.reset();
  }
}

void Whereabouts::nameFrames() {
  const auto first_of = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (const auto frame = tree_.frameCalled(name, space_)) return *frame;
    }
    return std::string();
  };
  map_frame_ = first_of({"map"});
  odometry_frame_ = first_of({"odom", "odom_combined", "odom_frame", "odometry"});
  base_frame_ = first_of({"base_link", "base_footprint", "base"});
  if (odometry_frame_.empty()) odometry_frame_ = first_of({"map", "world"});
  if (base_frame_.empty() && odometry_frame_ != map_frame_)
    base_frame_ = tree_.onlyChildOf(odometry_frame_).value_or("");
}

void Whereabouts::takeTransforms(const Transforms& message, double arrival_s) {
  bool grown = false;
  for (const StampedTransform& link : message.transforms) {
    grown = tree_.set(link.header.frame, link.child_frame, link.transform) || grown;
  }
  if (grown) nameFrames();
  if (base_frame_.empty() && child_frame_.empty()) return;
  const std::string& body = has_odometry_ && !child_frame_.empty() ? child_frame_ : base_frame_;
  const bool may_give_poses = !has_odometry_ && (by_transforms_ || !latest_pose_ || !keeps_source_);
  for (const StampedTransform& link : message.transforms) {
    const Timing timing = Timing::of(link.header, arrival_s);
    if (may_give_poses && !odometry_frame_.empty() && isSameTopic(link.header.frame, odometry_frame_)) {
      const auto pose = tree_.find(odometry_frame_, body);
      if (!pose || !tree_.carries(link.child_frame, body)) continue;
      if (!std::exchange(by_transforms_, true) || pose_frame_ != odometry_frame_) {
        track_ = {};
        first_pose_.reset();
        latest_timing_.reset();
      }
      pose_frame_ = odometry_frame_;
      takePose(timing, *pose);
    } else if (has_odometry_ && !map_frame_.empty() && link.header.frame.find("odom") != std::string::npos) {
      if (on_map_ && std::abs(timing.stamp_s - on_map_->time_s) < kAwaitOdometryS) continue;
      if (const auto pose = tree_.find(map_frame_, body)) on_map_ = {timing.stamp_s, pose->flat()};
    }
  }
}

void Whereabouts::takePose(const Timing& timing, const Transform& pose) {
  if (!pose.isFinite()) return;
  ++pose_count_;
  latest_pose_ = pose.flat();
  if (!first_pose_) first_pose_ = latest_pose_;
  if (const int step = latest_timing_ ? timing.clockStepSince(*latest_timing_) : 0; step != 0) {
    ++clock_steps_;
    last_clock_step_ = step;
    if (step < 0) track_ = {};
  }
  latest_timing_ = timing;
  track_.append({timing.stamp_s, *latest_pose_});
}

std::optional<Pose> Whereabouts::odometryOnMap() const {
  if (isSameTopic(pose_frame_, "map")) return Pose();
  if (odometry_on_map_ || map_frame_.empty()) return odometry_on_map_;
  const auto frame = tree_.find(map_frame_, pose_frame_);
  return frame ? std::optional(frame->flat()) : std::nullopt;
}

// Odometry often names base_footprint where the transforms know only base_link. On the floor the two are one.
std::optional<Transform> Whereabouts::mountOf(const std::string& frame) const {
  for (const std::string& body : {by_transforms_ ? "" : child_frame_, base_frame_, std::string("base_link")}) {
    if (const auto mount = body.empty() ? std::nullopt : tree_.find(body, frame)) return mount;
  }
  return std::nullopt;
}

std::optional<Transform> Whereabouts::mountInRoot(const std::string& frame) const {
  const std::string root = tree_.rootOf(frame);
  const bool is_fixed = root == odometry_frame_ || root == map_frame_ || isSameTopic(root, pose_frame_);
  return is_fixed || isSameTopic(root, frame) ? std::nullopt : tree_.find(root, frame);
}

}  // namespace cairn::ros
