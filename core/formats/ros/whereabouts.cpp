#include "core/formats/ros/whereabouts.h"

#include <algorithm>

#include "core/formats/ros/topics.h"

namespace cairn::ros {
namespace {

// A pose this much older than the one before shows that the clock was set back; one less old merely came late.
constexpr double kClockResetS = 1;

}  // namespace

void Whereabouts::take(const Message& message) {
  if (const auto* transforms = std::get_if<Transforms>(&message)) takeTransforms(*transforms);
  if (const auto* odometry = std::get_if<Odometry>(&message)) {
    if (!odometry->child_frame.empty()) base_frame_ = odometry->child_frame;
    odometry_frame_ = odometry->header.frame;
    takePose(odometry->header.stamp_s, odometry->pose);
  }
  if (on_map_ && hasReached(on_map_->time_s)) {
    odometry_on_map_ = on_map_->pose.toOuter(poseAmong(poses_, on_map_->time_s).toInner(Pose()));
    on_map_.reset();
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
  if (base_frame_.empty()) return;
  for (const StampedTransform& link : message.transforms) {
    const double time_s = link.header.stamp_s;
    if (by_transforms_) {
      if (odometry_frame_.empty() || !isSameTopic(link.header.frame, odometry_frame_)) continue;
      if (const auto pose = tree_.find(odometry_frame_, base_frame_)) takePose(time_s, *pose);
    } else if (!map_frame_.empty() && link.header.frame.find("odom") != std::string::npos) {
      if (on_map_ && std::abs(time_s - on_map_->time_s) < kClockResetS) continue;
      if (const auto pose = tree_.find(map_frame_, base_frame_)) on_map_ = {time_s, pose->flat()};
    }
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
  if (odometry_on_map_ || map_frame_.empty()) return odometry_on_map_;
  const auto frame = tree_.find(map_frame_, odometry_frame_);
  return frame ? std::optional(frame->flat()) : std::nullopt;
}

std::optional<Transform> Whereabouts::mountOf(const std::string& frame) const {
  return tree_.find(base_frame_.empty() ? "base_link" : base_frame_, frame);
}

}  // namespace cairn::ros
