#pragma once

#include <deque>

#include "core/formats/log/timed_pose.h"
#include "core/formats/ros/messages.h"

namespace cairn::ros {

/// Where the robot was at each time, and where its parts are on it, by odometry and transforms.
class Whereabouts {
 public:
  /// `by_transforms` is for a run without an odometry topic.
  explicit Whereabouts(bool by_transforms) : by_transforms_(by_transforms) {}

  /// Ignores all but Odometry and Transforms.
  void take(const Message& message);
  void keepOnly(size_t latest_poses);

  [[nodiscard]] std::optional<Pose> latestPose() const;
  [[nodiscard]] bool hasReached(double time_s) const { return !poses_.empty() && poses_.back().time_s >= time_s; }
  /// Between the poses around that time. If there are none, as for a sensor with another clock, it is `on_arrival`:
  /// the latest pose when the sensor's message came.
  [[nodiscard]] std::optional<Pose> poseAt(double time_s, const std::optional<Pose>& on_arrival) const;
  [[nodiscard]] size_t poseCount() const { return pose_count_; }

  /// Where the odometry's frame lies on the map, by the latest transforms.
  [[nodiscard]] std::optional<Pose> odometryOnMap() const;
  [[nodiscard]] std::optional<Transform> mountOf(const std::string& frame) const;

 private:
  void takeTransforms(const Transforms& message);
  void takePose(double time_s, const Transform& pose);

  bool by_transforms_;
  TransformTree tree_;
  std::string base_frame_;
  std::string odometry_frame_;
  std::string map_frame_;
  std::deque<TimedPose> poses_;
  std::optional<Pose> first_pose_;
  std::optional<Pose> latest_pose_;
  size_t pose_count_ = 0;

  /// The transforms may come from a filter and the odometry topic from the wheels alone, under one frame's name. So
  /// the robot's pose on the map waits here to be matched with the topic's pose of the same moment.
  std::optional<TimedPose> on_map_;
  std::optional<Pose> odometry_on_map_;
};

}  // namespace cairn::ros
