#pragma once

#include <deque>
#include <functional>

#include "core/common/range_log.h"
#include "core/formats/log/rounds.h"
#include "core/formats/log/unit_check.h"
#include "core/formats/ros/sensor_set.h"
#include "core/formats/text/heading.h"

namespace cairn::ros {

/// One round of the range sensors.
struct Record {
  /// The message's stamp; its arrival if it has none.
  double time_s = 0;
  /// Nothing in a run that has no poses at all.
  std::optional<Pose> pose;
  /// The odometry was silent at the time, and `pose` is only the nearest known.
  bool pose_is_stale = false;
  /// As sensing.h describes them.
  std::vector<float> ranges_m;
  /// When each reading arrived.
  std::vector<double> arrivals_s;
  /// The stamp of each reading's message, as its sender wrote it.
  std::vector<double> stamps_s;
};

/// How long messages are held back. The defaults suit a live robot.
struct Patience {
  /// At the start, for the sensors' mountings and a first pose.
  double for_start_s = 3;
  /// Always, for a pose later than the reading, so that the reading's own can be interpolated.
  double for_pose_s = 0;
  /// At the start, to hear all sensors that share a topic, and a laser's usual beams.
  size_t rounds = 3;
  /// Before the unit of the readings is judged.
  size_t records_for_unit = 40;
};

/// What the user says about the sensors, against what their messages say.
struct Corrections {
  std::optional<Transform> laser_mount;
  std::optional<Scale> unit;
};

/// The one set of rules that turns ROS messages, from a bag or a live robot, into a rig and its records.
class RunAssembler {
 public:
  using Sink = std::function<void(const Rig&, const Record&)>;

  /// A `layout` outranks the transforms. Its sensors go with Range topics by name, or else in order.
  RunAssembler(RunTopics topics, std::optional<Rig> layout, Sink sink, Patience patience = {},
               const Corrections& corrections = {});

  /// Takes messages in the order of their arrival, and ignores topics that are not the run's. Throws Error.
  void take(std::string_view topic, Message message, double arrival_s);
  /// Delivers what is held back, at the end of a bag. Throws Error.
  void finish();

  /// Nothing until the first record.
  [[nodiscard]] const std::optional<Rig>& rig() const { return sensors_.rig(); }
  /// False if the sensor's place was only assumed.
  [[nodiscard]] bool isMountingKnown() const { return sensors_.isMountingKnown(); }
  [[nodiscard]] std::optional<Pose> latestPose() const { return whereabouts_.latestPose(); }
  /// The stamp of that pose; its arrival if it has none, and 0 before the first.
  [[nodiscard]] double latestPoseStampS() const { return whereabouts_.latestTiming().value_or(Timing()).stamp_s; }
  /// Counts the messages that gave a pose.
  [[nodiscard]] size_t poseCount() const { return whereabouts_.poseCount(); }
  /// Where the odometry's frame lies on the map, by the latest transforms.
  [[nodiscard]] std::optional<Pose> odometryOnMap() const { return whereabouts_.odometryOnMap(); }
  /// What was assumed, repaired or left out so far.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  /// When a reading was taken, and what was known of the robot's pose as it came.
  struct Moment {
    Timing timing;
    double odometry_time_s = 0;
    std::optional<Pose> pose_on_arrival;
    bool pose_was_fresh = false;
  };
  struct Reading {
    size_t sender;
    Message message;
    Moment moment;
  };

  void hold(size_t topic, Message message, double arrival_s);
  void settle();
  void release(const Rig& rig, double now_s);
  void read(const Rig& rig, const Reading& reading);
  void deliver(const Rig& rig);

  RunTopics topics_;
  Sink sink_;
  Patience patience_;
  std::optional<Scale> unit_;
  Whereabouts whereabouts_;
  SensorSet sensors_;
  UnitCheck unit_check_;

  std::deque<Reading> held_;
  bool with_poses_ = false;
  Rounds rounds_;
  /// A ring's latest readings as they were sent, before their limits made no echo of them.
  std::vector<float> as_sent_m_;
  Moment moment_;
  Record record_;
};

}  // namespace cairn::ros
