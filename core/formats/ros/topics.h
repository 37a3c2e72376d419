#pragma once

#include <string>
#include <vector>

#include "core/common/result.h"

namespace cairn::ros {

enum class Kind {
  kOther,
  kRange,
  kLaserScan,
  kMultiEchoScan,
  kPointCloud,
  kPointCloud2,
  kOdometry,
  kPose,
  kTransformPose,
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
  [[nodiscard]] bool holdsScans() const { return kind() == Kind::kLaserScan || kind() == Kind::kMultiEchoScan; }
  [[nodiscard]] bool holdsPoses() const;
  [[nodiscard]] bool holdsPictures() const { return kind() == Kind::kImage || kind() == Kind::kCompressedImage; }
  bool operator==(const Topic&) const = default;
};

/// The topics that make a run.
struct RunTopics {
  /// One laser, one point cloud, or Range topics in the order of the rig. May be empty.
  std::vector<Topic> ranges;
  /// None or one.
  std::vector<Topic> odometry;
  std::vector<Topic> transforms;
  /// None or one: poses to go by if there is no odometry, not even in the transforms.
  std::vector<Topic> spare_poses;
  /// The robot's namespace, such as /r1; empty if it has none.
  std::string space;
  /// Of a topic that several lasers share, the frame of the one that was asked for, as in /scan@rear_laser.
  std::string laser_frame;

  [[nodiscard]] std::vector<Topic> all() const;
};

/// Takes the topics that the user has `named`, and for the rest the one sensible choice among those of the same robot.
/// Where there are several, it fails with a list of them.
[[nodiscard]] Result<RunTopics> chooseTopics(const std::vector<Topic>& offered, const std::vector<std::string>& named);

/// As chooseTopics(), without ranges.
[[nodiscard]] Result<RunTopics> chooseMotionTopics(const std::vector<Topic>& offered,
                                                   const std::vector<std::string>& named);

/// The one topic of the run's robot that tells its poses, if there is just one. Goals and first guesses are none.
std::vector<Topic> chooseSparePoses(const std::vector<Topic>& offered, const RunTopics& run);

/// Those candidates that share the longest namespace with the topic called `anchor`, and none of another robot, as far
/// as the `offered` topics show whose they are.
std::vector<Topic> nearestTo(std::vector<Topic> candidates, std::string_view anchor,
                             const std::vector<Topic>& offered = {});

/// In the order of their naming. Throws Error for one that is not offered, or is of a type that is not read.
std::vector<Topic> topicsNamed(const std::vector<Topic>& offered, const std::vector<std::string>& named);

/// By name, with sonar2 before sonar10.
void sortNaturally(std::vector<Topic>& topics);

/// Sorts as sortNaturally() does.
std::string naturalKey(const std::string& name);

/// Their names, for a message.
std::string listed(const std::vector<Topic>& topics);

/// Whether two names are the same but for a leading slash.
bool isSameTopic(std::string_view a, std::string_view b);

}  // namespace cairn::ros
