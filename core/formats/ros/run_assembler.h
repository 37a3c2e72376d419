#pragma once

#include <deque>
#include <functional>

#include "core/common/range_log.h"
#include "core/formats/ros/topics.h"
#include "core/formats/ros/whereabouts.h"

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

/// How long messages are held back. The defaults suit a live robot.
struct Patience {
  /// At the start, for the sensors' mountings and a first pose.
  double for_start_s = 3;
  /// Always, for a pose later than the reading, so that the reading's own can be interpolated.
  double for_pose_s = 0;
};

/// The one set of rules that turns ROS messages, from a bag or a live robot, into a rig and its records.
class RunAssembler {
 public:
  using Sink = std::function<void(const Rig&, const Record&)>;

  /// A `layout` outranks the transforms. With Range topics, it lists their sensors in the same order.
  RunAssembler(RunTopics topics, std::optional<Rig> layout, Sink sink, Patience patience = {});

  /// Takes messages in the order of their arrival, and ignores topics that are not the run's. Throws Error.
  void take(std::string_view topic, Message message, double arrival_s);
  /// Delivers what is held back, at the end of a bag. Throws Error.
  void finish();

  /// Nothing until the first record.
  [[nodiscard]] const std::optional<Rig>& rig() const { return rig_; }
  /// False if the sensor was only assumed to face forward.
  [[nodiscard]] bool isMountingKnown() const { return mounting_known_; }
  [[nodiscard]] std::optional<Pose> latestPose() const { return whereabouts_.latestPose(); }
  /// Counts the messages that gave a pose.
  [[nodiscard]] size_t poseCount() const { return whereabouts_.poseCount(); }
  /// Where the odometry's frame lies on the map, by the latest transforms.
  [[nodiscard]] std::optional<Pose> odometryOnMap() const { return whereabouts_.odometryOnMap(); }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  struct Reading {
    size_t topic;
    Message message;
    double arrival_s;
    std::optional<Pose> pose_on_arrival;
  };

  [[nodiscard]] std::optional<Transform> mountOf(const Message& message) const;
  [[nodiscard]] const Message* firstHeld(size_t topic) const;
  [[nodiscard]] bool knowsEnough() const;
  void settle();
  void release(double now_s);
  Rig ringRig();
  Rig singleTopicRig(const Message& first);
  void read(const Rig& rig, const Reading& reading);
  void deliver(const Rig& rig);

  RunTopics topics_;
  std::optional<Rig> layout_;
  Sink sink_;
  Patience patience_;
  Whereabouts whereabouts_;

  std::deque<Reading> held_;
  std::optional<Rig> rig_;
  bool mounting_known_ = true;
  bool with_poses_ = false;
  Transform mount_;
  LaserScan first_scan_;
  Record record_;
  std::optional<Pose> pose_on_arrival_;
  std::vector<bool> in_round_;
  std::vector<std::string> notes_;
};

}  // namespace cairn::ros
