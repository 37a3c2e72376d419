#pragma once

#include <set>

#include "core/formats/ros/topics.h"
#include "devices/robot/robot_settings.h"

namespace cairn::devices::rosbridge {

/// What rosapi says of a robot's topics.
struct TopicList {
  /// Nothing without rosapi. It lists a topic as soon as anyone publishes it or waits for it.
  std::optional<std::vector<ros::Topic>> listed;
  /// The sensor topics without a publisher, and the drive topics without a subscriber.
  std::set<std::string> idle;
};

struct TopicChoice {
  /// The listed topics, or the usual ones if there is no list, and those typed as `name=type`.
  std::vector<ros::Topic> offered;
  ros::RunTopics run;
  ros::Topic drive;
  /// Not empty if there is no drive topic that is this robot's and is heard.
  std::string cannot_drive_because;
};

bool isDriveTopic(const ros::Topic& topic);

/// Everything keeps to one robot's namespace. Throws Error where the user must choose.
TopicChoice chooseLiveTopics(const TopicList& list, const RobotSettings& settings);

}  // namespace cairn::devices::rosbridge
