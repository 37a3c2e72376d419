#pragma once

#include <string>
#include <vector>

#include "core/common/result.h"

namespace cairn::ros {

enum class Kind {
  kOther,
  kRange,
  kLaserScan,
  kPointCloud,
  kPointCloud2,
  kOdometry,
  kTransforms,
  kImage,
  kCompressedImage,
  kTwist,
  kTwistStamped
};

/// `package/Name`, from that or from `package/msg/Name`. ROS 1 takes only the first, ROS 2 both.
std::string shortType(std::string_view type);

struct Topic {
  std::string name;
  std::string type;

  [[nodiscard]] Kind kind() const;
  bool operator==(const Topic&) const = default;
};

/// The topics that make a run.
struct RunTopics {
  /// One laser, one point cloud, or a Range topic for each sensor in the order of the rig. May be empty.
  std::vector<Topic> ranges;
  /// None or one.
  std::vector<Topic> odometry;
  std::vector<Topic> transforms;

  [[nodiscard]] std::vector<Topic> all() const;
};

/// Takes the topics that the user has `named`, and for the rest the one sensible choice. Where there are several,
/// it fails with a list of them.
[[nodiscard]] Result<RunTopics> chooseTopics(const std::vector<Topic>& offered, const std::vector<std::string>& named);

/// Whether two names are the same but for a leading slash.
bool isSameTopic(std::string_view a, std::string_view b);

}  // namespace cairn::ros
