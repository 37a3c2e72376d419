#include "tests/bench/formats/rosbag_peer.h"

#include <rosbag/bag.h>
#include <rosbag/view.h>

#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

namespace cairn::bench {
namespace {

template <class Number>
Number numberAt(const std::vector<uint8_t>& bytes, size_t at) {
  Number value;
  std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

}  // namespace

PeerRun readWithRosbag(const std::string& path) {
  const rosbag::Bag bag(path);
  rosbag::View view(bag, rosbag::TopicQuery({"/scan", "/odom", "/tf", "/tf_static"}));
  PeerRun run;
  std::vector<double> scan_times_s;
  std::vector<std::array<double, 4>> odometry;
  std::vector<uint8_t> bytes;
  for (const rosbag::MessageInstance& message : view) {
    bytes.resize(message.size());
    ros::serialization::OStream stream(bytes.data(), static_cast<uint32_t>(bytes.size()));
    message.write(stream);
    const bool is_scan = message.getTopic() == "/scan";
    if (!is_scan && message.getTopic() != "/odom") continue;
    const double time_s = numberAt<uint32_t>(bytes, 4) + numberAt<uint32_t>(bytes, 8) / 1e9;
    size_t at = 16 + numberAt<uint32_t>(bytes, 12);
    if (is_scan) {
      const size_t beams = numberAt<uint32_t>(bytes, at + 28);
      if (scan_times_s.empty()) run.ranges_m.reserve(beams * view.size());
      scan_times_s.push_back(time_s);
      run.ranges_m.resize(run.ranges_m.size() + beams);
      std::memcpy(&run.ranges_m[run.ranges_m.size() - beams], bytes.data() + at + 32, beams * sizeof(float));
    } else {
      at += 4 + numberAt<uint32_t>(bytes, at);
      const auto pose = numberAt<std::array<double, 7>>(bytes, at);
      odometry.push_back({time_s, pose[0], pose[1], 2 * std::atan2(pose[5], pose[6])});
    }
  }
  size_t after = 1;
  for (const double time_s : scan_times_s) {
    while (after + 1 < odometry.size() && odometry[after][0] < time_s) ++after;
    const auto& from = odometry[after - 1];
    const auto& to = odometry[after];
    const double share = std::min((time_s - from[0]) / (to[0] - from[0]), 1.0);
    run.poses.insert(run.poses.end(), {std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share),
                                       from[3] + share * std::remainder(to[3] - from[3], 2 * std::numbers::pi)});
  }
  return run;
}

}  // namespace cairn::bench
