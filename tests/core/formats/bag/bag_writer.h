#pragma once

#include <map>

#include "core/formats/ros/messages.h"

namespace cairn::test {

/// A small ROS 1 bag, written field by field. It has no closing index, as if the recorder were still running.
class BagWriter {
 public:
  void scan(const std::string& topic, double arrival_s, const ros::LaserScan& scan, bool multi_echo = false) {
    std::string body = header(scan.header) + bytes(scan.first_rad, 0.0F, scan.step_rad, 0.0F, 0.0F, scan.min_m,
                                                   scan.max_m, static_cast<uint32_t>(scan.ranges_m.size()));
    for (const float range_m : scan.ranges_m)
      body += multi_echo ? bytes(3U, 0.001F, range_m + 1, range_m) : bytes(range_m);
    add(topic, multi_echo ? "sensor_msgs/MultiEchoLaserScan" : "sensor_msgs/LaserScan", arrival_s, body + bytes(0U));
  }

  void range(const std::string& topic, double arrival_s, const ros::Range& range) {
    add(topic, "sensor_msgs/Range", arrival_s,
        header(range.header) + bytes(uint8_t{0}, range.field_of_view_rad, range.min_m, range.max_m, range.range_m));
  }

  void odometry(const std::string& topic, double arrival_s, double stamp_s, const Pose& pose,
                const std::string& child = "base_link") {
    add(topic, "nav_msgs/Odometry", arrival_s,
        header({stamp_s, "odom"}) + counted(child) + numbers(ros::Transform::of(pose)) +
            std::string(78 * sizeof(double), '\0'));
  }

  void pose(const std::string& topic, double time_s, const Pose& pose) {
    add(topic, "geometry_msgs/PoseStamped", time_s, header({time_s, "map"}) + numbers(ros::Transform::of(pose)));
  }

  void transform(const std::string& topic, double time_s, const std::string& parent, const std::string& child,
                 const ros::Transform& transform) {
    add(topic, "tf2_msgs/TFMessage", time_s,
        bytes(1U) + header({time_s, parent}) + counted(child) + numbers(transform));
  }

  /// Ends a chunk with an index record of one entry, which states these sizes.
  void endChunk(uint32_t index_count = 1, uint32_t index_bytes = 12) {
    file_ += record({"compression=none", "size=" + bytes(static_cast<uint32_t>(chunk_.size())), "op=\5"}, chunk_);
    file_ += fields({"op=\4", "count=" + bytes(index_count)}) + bytes(index_bytes) + std::string(12, '\1');
    chunk_.clear();
  }

  std::string finish() {
    endChunk();
    return "#ROSBAG V2.0\n" + record({"op=\3", "index_pos=" + bytes(uint64_t{0}), "conn_count=" + bytes(0U)}, "") +
           file_;
  }

 private:
  template <class... Numbers>
  static std::string bytes(Numbers... numbers) {
    return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
  }
  static std::string counted(const std::string& text) { return bytes(static_cast<uint32_t>(text.size())) + text; }
  static std::string time(double time_s) {
    return bytes(static_cast<uint32_t>(time_s), static_cast<uint32_t>(std::fmod(time_s, 1) * 1e9));
  }
  static std::string header(const ros::Header& header) {
    return bytes(0U) + time(header.stamp_s) + counted(header.frame);
  }
  static std::string numbers(const ros::Transform& transform) {
    const auto& [shift, turn] = transform;
    return bytes(shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w);
  }
  static std::string fields(const std::vector<std::string>& entries) {
    std::string all;
    for (const std::string& entry : entries) all += counted(entry);
    return counted(all);
  }
  static std::string record(const std::vector<std::string>& entries, const std::string& data) {
    return fields(entries) + counted(data);
  }

  void add(const std::string& topic, const std::string& type, double arrival_s, const std::string& body) {
    const auto [known, is_new] =
        connections_.emplace(topic, "conn=" + bytes(static_cast<uint32_t>(connections_.size())));
    if (is_new) chunk_ += record({"op=\7", known->second, "topic=" + topic}, counted("type=" + type));
    chunk_ += record({"op=\2", known->second, "time=" + time(arrival_s)}, body);
  }

  std::map<std::string, std::string> connections_;
  std::string chunk_;
  std::string file_;
};

}  // namespace cairn::test
