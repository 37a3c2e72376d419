#pragma once

#include <deque>
#include <functional>

#include "core/common/range_log.h"
#include "core/formats/ros/messages.h"
#include "core/formats/ros/topics.h"

namespace cairn::ros {

/// One round of the range sensors.
struct Record {
  /// The message's stamp; its arrival if it has none.
  double time_s = 0;
  /// Nothing in a run that has neither odometry nor an `odom` frame.
  std::optional<Pose> pose;
  /// As sensing.h describes them.
  std::vector<float> ranges_m;
  /// When each reading arrived.
  std::vector<double> arrivals_s;
};

/// The one set of rules that turns ROS messages, from a bag or a live robot, into a rig and its records.
/// The first messages are held back until the sensors' mountings and a pose are known, for at most kPatienceS.
class RunAssembler {
 public:
  static constexpr double kPatienceS = 3;
  using Sink = std::function<void(const Rig&, const Record&)>;

  /// A `layout` outranks the transforms. With Range topics, it lists their sensors in the same order.
  RunAssembler(RunTopics topics, std::optional<Rig> layout, Sink sink);

  /// Takes messages in the order of their arrival, and ignores topics that are not the run's. Throws Error.
  void take(std::string_view topic, Message message, double arrival_s);
  /// Delivers what is held back, at the end of a bag. Throws Error.
  void finish();

  /// Nothing until the first record.
  [[nodiscard]] const std::optional<Rig>& rig() const { return rig_; }
  /// False if the sensor was only assumed to face forward.
  [[nodiscard]] bool isMountingKnown() const { return mounting_known_; }
  [[nodiscard]] std::optional<Pose> latestPose() const;
  /// Counts the messages that gave a pose.
  [[nodiscard]] size_t poseCount() const { return pose_count_; }
  /// Where the odometry's frame lies on the map, by the latest transforms.
  [[nodiscard]] std::optional<Pose> odometryOnMap() const;
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  struct Reading {
    size_t topic;
    Message message;
    double arrival_s;
  };
  struct TimedPose {
    double time_s;
    Pose pose;
  };

  void takeTransforms(const Transforms& message);
  void takePose(double time_s, const Transform& pose);
  [[nodiscard]] std::optional<Pose> poseAt(double time_s) const;
  [[nodiscard]] std::optional<Transform> mountOf(const Message& message) const;
  [[nodiscard]] const Message* firstHeld(size_t topic) const;
  [[nodiscard]] bool knowsEnough() const;
  void settle();
  Rig ringRig();
  Rig singleTopicRig(const Message& first);
  void read(const Rig& rig, const Reading& reading);
  void deliver(const Rig& rig);

  RunTopics topics_;
  std::optional<Rig> layout_;
  Sink sink_;

  TransformTree tree_;
  std::string base_frame_;
  std::string odometry_frame_;
  std::deque<TimedPose> poses_;
  size_t pose_count_ = 0;

  std::vector<Reading> held_;
  std::optional<Rig> rig_;
  bool mounting_known_ = true;
  bool with_poses_ = false;
  Transform mount_;
  LaserScan first_scan_;
  Record record_;
  std::vector<bool> in_round_;
  std::vector<std::string> notes_;
};

}  // namespace cairn::ros
