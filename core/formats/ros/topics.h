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
  kCameraInfo,
  kTwist,
  kTwistStamped
};

/// `package/Name`, from that or from `package/msg/Name`. ROS 1 takes only the first, ROS 2 both.
std::string shortType(std::string_view type);

struct Topic {
  std::string name;
  std::string type;

  [[nodiscard]] Kind kind() const;
  /// A laser, a Range, or a cloud that is named as a sonar's. Other clouds come from depth cameras and 3D lasers.
  [[nodiscard]] bool holdsRanges() const;
  [[nodiscard]] bool holdsPictures() const { return kind() == Kind::kImage || kind() == Kind::kCompressedImage; }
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

/// As chooseTopics(), without ranges.
[[nodiscard]] Result<RunTopics> chooseMotionTopics(const std::vector<Topic>& offered,
                                                   const std::vector<std::string>& named);

/// In the order of their naming. Throws Error for one that is not offered, or is of a type that is not read.
std::vector<Topic> topicsNamed(const std::vector<Topic>& offered, const std::vector<std::string>& named);

/// By name, with sonar2 before sonar10.
void sortNaturally(std::vector<Topic>& topics);

/// Their names, for a message.
std::string listed(const std::vector<Topic>& topics);

/// Whether two names are the same but for a leading slash.
bool isSameTopic(std::string_view a, std::string_view b);

}  // namespace cairn::ros
