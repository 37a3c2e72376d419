#include "core/formats/ros/topics.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/common/text.h"
#include "core/formats/ros/namespaces.h"
#include "core/formats/ros/transform.h"

namespace cairn::ros {
namespace {

using Topics = std::vector<Topic>;

Topics ofKinds(const Topics& topics, std::initializer_list<Kind> kinds) {
  Topics found;
  std::ranges::copy_if(topics, std::back_inserter(found),
                       [&](const Topic& topic) { return std::ranges::count(kinds, topic.kind()) > 0; });
  return found;
}

Topics theOnlyOne(const Topics& topics, const std::string& usual_name, std::string_view what) {
  if (topics.size() <= 1) return topics;
  Topics usual;
  std::ranges::copy_if(topics, std::back_inserter(usual),
                       [&](const Topic& topic) { return isSameTopic(topic.name, usual_name); });
  if (usual.size() != 1) throw Error("several topics hold {}; choose one of {}", what, listed(topics));
  return usual;
}

// `anchor` is a topic of the robot that is meant, or empty.
Topics sensibleRanges(const Topics& offered, const std::string& anchor) {
  const std::string space = spaceOf(anchor, offered);
  const auto own = [&](Kind kind) {
    Topics topics = ofKinds(offered, {kind});
    std::erase_if(topics, [](const Topic& topic) { return !topic.holdsRanges(); });
    return nearestTo(topics, anchor, offered);
  };
  if (const Topics lasers = own(Kind::kLaserScan); !lasers.empty()) {
    return theOnlyOne(lasers, space + "/scan", "laser scans");
  }
  if (Topics ring = own(Kind::kRange); !ring.empty()) {
    sortNaturally(ring);
    const auto is_apart = [&](const Topic& a, const Topic& b) {
      return spaceOf(a.name, offered) != spaceOf(b.name, offered);
    };
    if (std::ranges::adjacent_find(ring, is_apart) == ring.end()) return ring;
    throw Error("several robots send Range messages; choose those of one from {}", listed(ring));
  }
  // Sonar drivers send the same cloud in both types.
  for (const Kind kind : {Kind::kPointCloud, Kind::kPointCloud2}) {
    if (const Topics clouds = own(kind); !clouds.empty()) return theOnlyOne(clouds, space + "/sonar", "sonar clouds");
  }
  return theOnlyOne(own(Kind::kMultiEchoScan), space + "/echoes", "laser scans");
}

RunTopics motionTopics(const Topics& offered, Topics wanted, const std::string& anchor) {
  RunTopics run{.transforms = ofKinds(wanted, {Kind::kTransforms}), .space = spaceOf(anchor, offered)};
  std::erase_if(wanted, [](const Topic& topic) { return !topic.holdsPoses(); });
  if (wanted.empty()) {
    wanted = nearestTo(ofKinds(offered, {Kind::kOdometry}), anchor, offered);
    std::erase_if(wanted,
                  [&](const Topic& topic) { return !("/" + withoutSlash(topic.name)).starts_with(run.space + "/"); });
  }
  run.odometry = theOnlyOne(wanted, run.space + "/odom", "odometry");
  if (run.transforms.empty()) run.transforms = transformsFor(anchor, offered);
  if (run.transforms.empty() && !run.odometry.empty())
    run.transforms = transformsFor(run.odometry.front().name, offered);
  return run;
}

}  // namespace

// Pads each number, so that sonar2 comes before sonar10.
std::string naturalKey(const std::string& name) {
  std::string key;
  std::string digits;
  for (const char c : name + '\0') {
    if (c >= '0' && c <= '9') {
      digits += c;
    } else {
      key += digits.empty() ? std::string(1, c) : fmt::format("{:0>12}{}", digits, c);
      digits.clear();
    }
  }
  return key;
}

void sortNaturally(std::vector<Topic>& topics) {
  std::ranges::sort(topics, {}, [](const Topic& topic) { return naturalKey(topic.name); });
}

std::string shortType(std::string_view type) {
  std::string name(type);
  if (const size_t middle = name.find("/msg/"); middle != std::string::npos) name.replace(middle, 5, "/");
  return name;
}

Kind Topic::kind() const {
  static const std::map<std::string, Kind> kKinds = {{"sensor_msgs/Range", Kind::kRange},
                                                     {"sensor_msgs/LaserScan", Kind::kLaserScan},
                                                     {"sensor_msgs/MultiEchoLaserScan", Kind::kMultiEchoScan},
                                                     {"sensor_msgs/PointCloud", Kind::kPointCloud},
                                                     {"sensor_msgs/PointCloud2", Kind::kPointCloud2},
                                                     {"nav_msgs/Odometry", Kind::kOdometry},
                                                     {"geometry_msgs/PoseStamped", Kind::kPose},
                                                     {"geometry_msgs/PoseWithCovarianceStamped", Kind::kPose},
                                                     {"geometry_msgs/TransformStamped", Kind::kTransformPose},
                                                     {"tf/tfMessage", Kind::kTransforms},
                                                     {"tf2_msgs/TFMessage", Kind::kTransforms},
                                                     {"sensor_msgs/Image", Kind::kImage},
                                                     {"sensor_msgs/CompressedImage", Kind::kCompressedImage},
                                                     {"sensor_msgs/CameraInfo", Kind::kCameraInfo},
                                                     {"geometry_msgs/Twist", Kind::kTwist},
                                                     {"geometry_msgs/TwistStamped", Kind::kTwistStamped}};
  const auto found = kKinds.find(shortType(type));
  return found != kKinds.end() ? found->second : Kind::kOther;
}

bool Topic::holdsRanges() const {
  const bool cloud = kind() == Kind::kPointCloud || kind() == Kind::kPointCloud2;
  return kind() == Kind::kRange || holdsScans() || (cloud && lowered(name).find("sonar") != std::string::npos);
}

bool Topic::holdsPoses() const {
  return kind() == Kind::kOdometry || kind() == Kind::kPose || kind() == Kind::kTransformPose;
}

std::string listed(const std::vector<Topic>& topics) {
  constexpr size_t kMostListed = 60;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(topics.size(), kMostListed); ++i) names.push_back(topics[i].name);
  if (topics.size() > kMostListed) names.emplace_back("...");
  return topics.empty() ? "none" : joined(names);
}

bool isSameTopic(std::string_view a, std::string_view b) {
  return a.substr(a.starts_with('/') ? 1 : 0) == b.substr(b.starts_with('/') ? 1 : 0);
}

std::vector<Topic> RunTopics::all() const {
  Topics topics = transforms;
  topics.insert(topics.end(), odometry.begin(), odometry.end());
  topics.insert(topics.end(), spare_poses.begin(), spare_poses.end());
  topics.insert(topics.end(), ranges.begin(), ranges.end());
  return topics;
}

std::vector<Topic> topicsNamed(const std::vector<Topic>& offered, const std::vector<std::string>& named) {
  Topics wanted;
  for (const std::string& with_frame : named) {
    const std::string name = with_frame.substr(0, with_frame.find('@'));
    const auto found = std::ranges::find_if(offered, [&](const Topic& topic) { return isSameTopic(topic.name, name); });
    if (found == offered.end()) throw Error("there is no topic {}; there are {}", name, listed(offered));
    if (found->kind() == Kind::kOther) throw Error("the topic {} holds {}, which is not read", name, found->type);
    if (std::ranges::count(wanted, *found) == 0) wanted.push_back(*found);
  }
  return wanted;
}

std::vector<Topic> chooseSparePoses(const std::vector<Topic>& offered, const RunTopics& run) {
  if (!run.odometry.empty()) return {};
  Topics poses = ofKinds(offered, {Kind::kPose, Kind::kTransformPose});
  std::erase_if(poses, [](const Topic& topic) {
    return std::ranges::any_of(std::array{"goal", "initial", "target", "point", "command", "cmd", "desired"},
                               [&](const char* word) { return lowered(topic.name).find(word) != std::string::npos; });
  });
  poses = nearestTo(poses, run.ranges.empty() ? run.space + "/*" : run.ranges.front().name, offered);
  return guarded([&] { return theOnlyOne(poses, run.space + "/pose", "poses"); }).value_or(Topics());
}

Result<RunTopics> chooseMotionTopics(const std::vector<Topic>& offered, const std::vector<std::string>& named) {
  return guarded([&] {
    const Topics wanted = topicsNamed(offered, named);
    return motionTopics(offered, wanted, wanted.empty() ? "" : wanted.front().name);
  });
}

Result<RunTopics> chooseTopics(const std::vector<Topic>& offered, const std::vector<std::string>& named) {
  return guarded([&] {
    const Topics wanted = topicsNamed(offered, named);
    Topics ranges =
        ofKinds(wanted, {Kind::kRange, Kind::kLaserScan, Kind::kMultiEchoScan, Kind::kPointCloud, Kind::kPointCloud2});
    if (ranges.size() > 1 && ofKinds(ranges, {Kind::kRange}).size() != ranges.size()) {
      throw Error("a run takes one laser, one cloud, or any number of Range topics, not {}", listed(ranges));
    }
    const std::string first_named = wanted.empty() ? "" : wanted.front().name;
    if (ranges.empty()) ranges = sensibleRanges(offered, first_named);
    RunTopics run = motionTopics(offered, wanted, ranges.empty() ? first_named : ranges.front().name);
    run.ranges = std::move(ranges);
    for (const std::string& name : named) {
      if (const size_t mark = name.find('@'); mark != std::string::npos) run.laser_frame = name.substr(mark + 1);
    }
    return run;
  });
}

}  // namespace cairn::ros
