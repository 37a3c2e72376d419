#pragma once

#include <string>
#include <vector>

namespace cairn::bench {

struct PeerRun {
  std::vector<float> ranges_m;
  /// For each scan: x, y and heading.
  std::vector<double> poses;
};

/// Reads the topics that Cairn reads, with ROS 1's own library. Messages are taken raw and only the needed fields are
/// unpacked, which is faster than letting it decode them.
PeerRun readWithRosbag(const std::string& path);

}  // namespace cairn::bench
