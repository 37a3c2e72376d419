#pragma once

#include "core/formats/log/pose_track.h"
#include "core/formats/ros/messages.h"
#include "core/formats/ros/topics.h"

namespace cairn::ros {

/// When a message was made, by its own stamp, and when it came.
struct Timing {
  double stamp_s = 0;
  double arrival_s = 0;

  /// An unset stamp tells nothing, so the arrival stands in for it.
  static Timing of(const Header& header, double arrival_s) {
    return {header.stamp_s > 0 ? header.stamp_s : arrival_s, arrival_s};
  }
  /// 1 or -1 if the sender's clock was set forward or back since the `earlier` message; else 0.
  [[nodiscard]] int clockStepSince(const Timing& earlier) const;
};

/// Where the robot was at each time, and where its parts are on it, by odometry and transforms.
class Whereabouts {
 public:
  explicit Whereabouts(const RunTopics& topics) : has_odometry_(!topics.odometry.empty()), space_(topics.space) {}

  /// Ignores all but Odometry and Transforms. In a run without an odometry topic, Odometry stands for its spare poses.
  void take(const Message& message, double arrival_s);
  /// From now on the transforms do not take over from the spare poses.
  void keepSource() { keeps_source_ = true; }
  void keepOnly(size_t latest_poses) { track_.keepOnly(latest_poses); }

  [[nodiscard]] std::optional<Pose> latestPose() const { return latest_pose_; }
  [[nodiscard]] std::optional<Pose> firstPose() const { return first_pose_; }
  [[nodiscard]] std::optional<Timing> latestTiming() const { return latest_timing_; }
  [[nodiscard]] const PoseTrack& track() const { return track_; }
  [[nodiscard]] bool hasReached(double time_s) const { return !track_.empty() && track_.lastTimeS() >= time_s; }
  /// Counts the messages that gave a pose.
  [[nodiscard]] size_t poseCount() const { return pose_count_; }
  [[nodiscard]] bool usesSparePoses() const { return latest_pose_ && !has_odometry_ && !by_transforms_; }
  /// How often the odometry's clock was set, and which way it last was.
  [[nodiscard]] std::pair<size_t, int> clockSteps() const { return {clock_steps_, last_clock_step_}; }

  /// Where the odometry's frame lies on the map, by the latest transforms.
  [[nodiscard]] std::optional<Pose> odometryOnMap() const;
  /// Where a frame lies on the robot, if the transforms say so.
  [[nodiscard]] std::optional<Transform> mountOf(const std::string& frame) const;
  /// Where it lies in the topmost frame above it, which may or may not be the robot's body.
  [[nodiscard]] std::optional<Transform> mountInRoot(const std::string& frame) const;

 private:
  void takeTransforms(const Transforms& message, double arrival_s);
  void nameFrames();
  void takePose(const Timing& timing, const Transform& pose);

  bool has_odometry_;
  std::string space_;
  bool by_transforms_ = false;
  bool keeps_source_ = false;
  TransformTree tree_;
  /// The odometry's child frame, and the robot's body as the transforms call it.
  std::string child_frame_;
  std::string base_frame_;
  /// The frame that the poses are given in, and the transforms' own frames of odometry and map.
  std::string pose_frame_;
  std::string odometry_frame_;
  std::string map_frame_;

  PoseTrack track_;
  std::optional<Pose> first_pose_;
  std::optional<Pose> latest_pose_;
  std::optional<Timing> latest_timing_;
  size_t pose_count_ = 0;
  size_t clock_steps_ = 0;
  int last_clock_step_ = 0;

  /// The transforms may come from a filter and the odometry topic from the wheels alone, under one frame's name. So
  /// the robot's pose on the map waits here to be matched with the topic's pose of the same moment.
  std::optional<TimedPose> on_map_;
  std::optional<Pose> odometry_on_map_;
};

}  // namespace cairn::ros
