#pragma once

#include "core/formats/ros/topics.h"
#include "devices/robot/robot_settings.h"

namespace cairn::devices::rosbridge {

/// The topics that the robot has `listed`, or the usual ones if it lists none, and those typed as `name=type`.
std::vector<ros::Topic> offeredTopics(const std::optional<std::vector<ros::Topic>>& listed,
                                      const RobotSettings& settings);

/// Both throw Error where the user must choose.
ros::RunTopics chooseRunTopics(const std::vector<ros::Topic>& offered, const RobotSettings& settings);
ros::Topic chooseDriveTopic(const std::vector<ros::Topic>& offered, const RobotSettings& settings);

}  // namespace cairn::devices::rosbridge
