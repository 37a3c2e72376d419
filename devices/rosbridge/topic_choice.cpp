#include "devices/rosbridge/topic_choice.h"

#include "core/common/text.h"

namespace cairn::devices::rosbridge {
namespace {

std::vector<ros::Topic> typedTopics(const RobotSettings& settings) {
  std::vector<ros::Topic> topics;
  for (const std::string& word : splitAt(settings.topics, ", ")) {
    const size_t sign = word.find('=');
    if (!word.empty()) topics.push_back({word.substr(0, sign), sign == std::string::npos ? "" : word.substr(sign + 1)});
  }
  return topics;
}

bool drives(const ros::Topic& topic) {
  return topic.kind() == ros::Kind::kTwist || topic.kind() == ros::Kind::kTwistStamped;
}

}  // namespace

std::vector<ros::Topic> offeredTopics(const std::optional<std::vector<ros::Topic>>& listed,
                                      const RobotSettings& settings) {
  auto offered = listed.value_or(std::vector<ros::Topic>{{"/scan", "sensor_msgs/LaserScan"},
                                                         {"/odom", "nav_msgs/Odometry"},
                                                         {"/tf", "tf2_msgs/TFMessage"},
                                                         {"/tf_static", "tf2_msgs/TFMessage"}});
  for (const ros::Topic& typed : typedTopics(settings)) {
    if (typed.type.empty()) continue;
    std::erase_if(offered, [&](const ros::Topic& topic) { return ros::isSameTopic(topic.name, typed.name); });
    offered.push_back(typed);
  }
  return offered;
}

ros::RunTopics chooseRunTopics(const std::vector<ros::Topic>& offered, const RobotSettings& settings) {
  std::vector<std::string> names;
  for (const ros::Topic& topic : typedTopics(settings)) names.push_back(topic.name);
  return orThrow(ros::chooseTopics(offered, names));
}

ros::Topic chooseDriveTopic(const std::vector<ros::Topic>& offered, const RobotSettings& settings) {
  ros::Topic chosen{settings.drive_topic.empty() ? "/cmd_vel" : settings.drive_topic, "geometry_msgs/Twist"};
  const auto listed =
      std::ranges::find_if(offered, [&](const ros::Topic& topic) { return ros::isSameTopic(topic.name, chosen.name); });
  if (listed != offered.end()) {
    if (!drives(*listed))
      throw Error("the drive topic {} takes {}, not Twist or TwistStamped", listed->name, listed->type);
    chosen = *listed;
  } else if (settings.drive_topic.empty()) {
    std::vector<std::string> names;
    for (const ros::Topic& topic : offered) {
      if (!drives(topic) || !topic.name.ends_with("/cmd_vel")) continue;
      chosen = topic;
      names.push_back(topic.name);
    }
    // The wrong one may belong to another robot.
    if (names.size() > 1) throw Error("several topics drive a robot; choose one of {}", joined(names));
  }
  if (settings.drive_message == RobotSettings::DriveMessage::kTwist) chosen.type = "geometry_msgs/Twist";
  if (settings.drive_message == RobotSettings::DriveMessage::kTwistStamped) chosen.type = "geometry_msgs/TwistStamped";
  return chosen;
}

}  // namespace cairn::devices::rosbridge
