#pragma once

#include "core/formats/ros/topics.h"

// Which topics belong to one robot, where several share a bag or a network.
namespace cairn::ros {

/// The namespace of the robot that has this topic, such as /r1: the deepest above it that holds odometry or transforms.
std::string spaceOf(std::string_view topic, const std::vector<Topic>& offered);

/// The transform topics of the robot that has the topic called `anchor`.
std::vector<Topic> transformsFor(std::string_view anchor, const std::vector<Topic>& offered);

}  // namespace cairn::ros
