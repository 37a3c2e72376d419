#pragma once

#include <QCborMap>
#include <map>

#include "core/common/drive.h"
#include "core/formats/ros/messages.h"
#include "core/formats/ros/topics.h"

// rosbridge's protocol 2, for ROS 1 and ROS 2. Requests are JSON; what comes back is JSON or CBOR.
namespace cairn::devices::rosbridge {

inline constexpr std::string_view kTopicsService = "/rosapi/topics";
inline constexpr std::string_view kPublishersService = "/rosapi/publishers";
inline constexpr std::string_view kSubscribersService = "/rosapi/subscribers";
inline constexpr std::string_view kTimeService = "/rosapi/get_time";

/// Empty if the bytes are neither a JSON object nor a CBOR map.
QCborMap parse(std::string_view bytes);
/// As JSON.
std::string spell(const QCborMap& object);

/// Parses the messages of one connection, and joins those that come in fragments.
class Inbox {
 public:
  /// Nothing while fragments are missing.
  std::optional<QCborMap> add(std::string_view bytes);

 private:
  /// By the message's id, and then by number.
  std::map<QString, std::map<qint64, QString>> fragments_;
};

/// `topic` is the argument of the services that take one.
std::string serviceCall(std::string_view service, const std::string& id, const std::string& topic = {});
/// Nothing if the service is missing.
std::optional<std::vector<ros::Topic>> decodeTopics(const QCborMap& response);
/// Of a time in either spelling.
double secondsOf(const QCborValue& time);

/// The bridge keeps only the newest message of a stream, so none can grow old there. Ranges and pictures come as CBOR,
/// as JSON has one word for no echo, too near and broken. Pictures are `throttled` unless they must be paired.
std::string subscription(const ros::Topic& topic, bool throttled = true);
std::string advertisement(const ros::Topic& topic);
/// For `unsubscribe` and `unadvertise`.
std::string withdrawal(const char* op, const ros::Topic& topic);
/// A Twist or a TwistStamped, by the topic's type.
std::string driveMessage(const ros::Topic& topic, const Velocity& velocity);

/// The `msg` of a `publish`. Nothing if it lacks what its kind must have. Null becomes NaN, never zero.
std::optional<ros::Message> decodeMessage(ros::Kind kind, const QCborMap& fields);

}  // namespace cairn::devices::rosbridge
