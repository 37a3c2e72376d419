#pragma once

#include "core/formats/bag/container.h"
#include "core/formats/ros/messages.h"

// ROS 1 and ROS 2 lay out the same fields, but for padding and a few details. All of these throw Damage.
namespace cairn::bag {

/// For the kinds that ros::Message holds.
ros::Message decodeMessage(ros::Kind kind, Encoding encoding, std::string_view bytes);
ros::CameraInfo decodeCameraInfo(Encoding encoding, std::string_view bytes);
/// Needs only the start of a message.
ros::Header decodeHeader(Encoding encoding, std::string_view bytes);

}  // namespace cairn::bag
