#pragma once

#include <QJsonObject>

#include "core/common/drive.h"
#include "core/formats/ros/messages.h"
#include "core/formats/ros/topics.h"

// The JSON of rosbridge's protocol 2, for ROS 1 and ROS 2.
namespace cairn::devices::rosbridge {

inline constexpr std::string_view kTopicsService = "/rosapi/topics";

/// Empty if the text is not a JSON object.
QJsonObject parse(std::string_view text);
std::string spell(const QJsonObject& object);

std::string topicsRequest();
/// Nothing if the service is missing.
std::optional<std::vector<ros::Topic>> decodeTopics(const QJsonObject& response);

/// Pictures are throttled and never queued. Nothing else is dropped.
std::string subscription(const ros::Topic& topic);
std::string advertisement(const ros::Topic& topic);
/// For `unsubscribe` and `unadvertise`.
std::string withdrawal(const char* op, const ros::Topic& topic);
/// A Twist or a TwistStamped, by the topic's type.
std::string driveMessage(const ros::Topic& topic, const Velocity& velocity);

/// The `msg` of a `publish`. Nothing if it lacks what its kind must have. Null becomes NaN, never zero.
std::optional<ros::Message> decodeMessage(ros::Kind kind, const QJsonObject& message);

}  // namespace cairn::devices::rosbridge
