#include "core/formats/ros/whereabouts.h"

#include <algorithm>

#include "core/formats/ros/topics.h"

namespace cairn::ros {
namespace {

// A pose this much older than the one before shows that the clock was set back; one less old merely came late.
constexpr double kClockResetS = 1;
// Farther apart than this, the odometry topic and the transforms are two estimates, not one at two moments.
constexpr double kSameEstimateM = 0.1;
constexpr double kSameEstimateRad = 0.1;

}  // namespace

void Whereabouts::take(const Message& message) {
  if (const auto* transforms = std::get_if<Transforms>(&message)) takeTransforms(*transforms);
  if (const auto* odometry = std::get_if<Odometry>(&message)) {
    if (!odometry->child_frame.empty()) base_frame_ = odometry->child_frame;
    odometry_frame_ = odometry->header.frame;
    takePose(odometry->header.stamp_s, odometry->pose);
  }
}

void Whereabouts::takeTransforms(const Transforms& message) {
  bool grown = false;
  for (const StampedTransform& link : message.transforms) {
    grown = tree_.set(link.header.frame, link.child_frame, link.transform) || grown;
  }
  if (grown) {
    const auto name = [&](std::string& frame, const std::string& usual) {
      if (frame.empty()) frame = tree_.frameCalled(usual).value_or("");
    };
    name(base_frame_, "base_link");
    name(base_frame_, "base_footprint");
    name(map_frame_, "map");
    name(odometry_frame_, "odom");
    name(odometry_frame_, "odom_combined");
  }
  if (!by_transforms_ || base_frame_.empty() || odometry_frame_.empty()) return;
  for (const StampedTransform& link : message.transforms) {
    if (!isSameTopic(link.header.frame, odometry_frame_)) continue;
    if (const auto pose = tree_.find(odometry_frame_, base_frame_)) takePose(link.header.stamp_s, *pose);
  }
}

void Whereabouts::takePose(double time_s, const Transform& pose) {
  if (!pose.isFinite()) return;
  ++pose_count_;
  latest_pose_ = pose.flat();
  if (!first_pose_) first_pose_ = latest_pose_;
  if (!poses_.empty() && !(time_s > poses_.back().time_s - kClockResetS)) poses_.clear();
  if (!poses_.empty() && time_s == poses_.back().time_s) poses_.pop_back();
  if (poses_.empty() || time_s > poses_.back().time_s) poses_.push_back({time_s, *latest_pose_});
}

void Whereabouts::keepOnly(size_t latest_poses) {
  while (poses_.size() > latest_poses) poses_.pop_front();
}

std::optional<Pose> Whereabouts::latestPose() const { return latest_pose_; }

std::optional<Pose> Whereabouts::poseAt(double time_s, const std::optional<Pose>& on_arrival) const {
  // Unset stamps are all alike, and so tell nothing.
  if (poses_.size() > 1 && time_s >= poses_.front().time_s && hasReached(time_s)) return poseAmong(poses_, time_s);
  return on_arrival ? on_arrival : first_pose_;
}

std::optional<Pose> Whereabouts::odometryOnMap() const {
  if (map_frame_.empty()) return std::nullopt;
  const auto frame = tree_.find(map_frame_, odometry_frame_);
  const auto robot = tree_.find(map_frame_, base_frame_);
  if (!robot || !latest_pose_) return frame ? std::optional(frame->flat()) : std::nullopt;
  if (frame) {
    const Pose apart = robot->flat().toInner(frame->flat().toOuter(*latest_pose_));
    if (length(apart.position) < kSameEstimateM && std::abs(apart.heading_rad) < kSameEstimateRad) return frame->flat();
  }
  // The transforms come from a filter, and the topic from the wheels alone.
  return robot->flat().toOuter(latest_pose_->toInner(Pose()));
}

std::optional<Transform> Whereabouts::mountOf(const std::string& frame) const {
  return tree_.find(base_frame_.empty() ? "base_link" : base_frame_, frame);
}

}  // namespace cairn::ros
