#include "core/formats/ros/topics.h"

#include <algorithm>
#include <map>

#include "core/common/text.h"

namespace cairn::ros {
namespace {

using Topics = std::vector<Topic>;

Topics ofKinds(const Topics& topics, std::initializer_list<Kind> kinds) {
  Topics found;
  std::ranges::copy_if(topics, std::back_inserter(found),
                       [&](const Topic& topic) { return std::ranges::count(kinds, topic.kind()) > 0; });
  return found;
}

// Pads each number, so that sonar2 comes before sonar10.
std::string naturalKey(const Topic& topic) {
  std::string key;
  std::string digits;
  for (const char c : topic.name + '\0') {
    if (c >= '0' && c <= '9') {
      digits += c;
    } else {
      key += digits.empty() ? std::string(1, c) : fmt::format("{:0>12}{}", digits, c);
      digits.clear();
    }
  }
  return key;
}

Topics theOnlyOne(const Topics& topics, std::string_view usual_name, std::string_view what) {
  if (topics.size() <= 1) return topics;
  Topics usual;
  std::ranges::copy_if(topics, std::back_inserter(usual),
                       [&](const Topic& topic) { return isSameTopic(topic.name, usual_name); });
  if (usual.size() != 1) throw Error("several topics hold {}; choose one of {}", what, listed(topics));
  return usual;
}

Topics sensibleRanges(const Topics& offered) {
  if (const Topics lasers = ofKinds(offered, {Kind::kLaserScan}); !lasers.empty()) {
    return theOnlyOne(lasers, "scan", "laser scans");
  }
  if (Topics ring = ofKinds(offered, {Kind::kRange}); !ring.empty()) {
    sortNaturally(ring);
    return ring;
  }
  // Sonar drivers send the same cloud in both types.
  for (const Kind kind : {Kind::kPointCloud, Kind::kPointCloud2}) {
    Topics clouds = ofKinds(offered, {kind});
    std::erase_if(clouds, [](const Topic& topic) { return !topic.holdsRanges(); });
    if (!clouds.empty()) return theOnlyOne(clouds, "sonar", "sonar clouds");
  }
  return {};
}

}  // namespace

void sortNaturally(std::vector<Topic>& topics) { std::ranges::sort(topics, {}, naturalKey); }

std::string shortType(std::string_view type) {
  std::string name(type);
  if (const size_t middle = name.find("/msg/"); middle != std::string::npos) name.replace(middle, 5, "/");
  return name;
}

Kind Topic::kind() const {
  static const std::map<std::string, Kind> kKinds = {{"sensor_msgs/Range", Kind::kRange},
                                                     {"sensor_msgs/LaserScan", Kind::kLaserScan},
                                                     {"sensor_msgs/PointCloud", Kind::kPointCloud},
                                                     {"sensor_msgs/PointCloud2", Kind::kPointCloud2},
                                                     {"nav_msgs/Odometry", Kind::kOdometry},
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
  return kind() == Kind::kRange || kind() == Kind::kLaserScan ||
         (cloud && lowered(name).find("sonar") != std::string::npos);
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
  topics.insert(topics.end(), ranges.begin(), ranges.end());
  return topics;
}

std::vector<Topic> topicsNamed(const std::vector<Topic>& offered, const std::vector<std::string>& named) {
  Topics wanted;
  for (const std::string& name : named) {
    const auto found = std::ranges::find_if(offered, [&](const Topic& topic) { return isSameTopic(topic.name, name); });
    if (found == offered.end()) throw Error("there is no topic {}; there are {}", name, listed(offered));
    if (found->kind() == Kind::kOther) throw Error("the topic {} holds {}, which is not read", name, found->type);
    if (std::ranges::count(wanted, *found) == 0) wanted.push_back(*found);
  }
  return wanted;
}

Result<RunTopics> chooseMotionTopics(const std::vector<Topic>& offered, const std::vector<std::string>& named) {
  return guarded([&] {
    Topics odometry = ofKinds(topicsNamed(offered, named), {Kind::kOdometry});
    if (odometry.empty()) odometry = ofKinds(offered, {Kind::kOdometry});
    return RunTopics{{}, theOnlyOne(odometry, "odom", "odometry"), ofKinds(offered, {Kind::kTransforms})};
  });
}

Result<RunTopics> chooseTopics(const std::vector<Topic>& offered, const std::vector<std::string>& named) {
  return guarded([&] {
    Topics ranges =
        ofKinds(topicsNamed(offered, named), {Kind::kRange, Kind::kLaserScan, Kind::kPointCloud, Kind::kPointCloud2});
    if (ranges.size() > 1 && ofKinds(ranges, {Kind::kRange}).size() != ranges.size()) {
      throw Error("a run takes one laser, one cloud, or any number of Range topics, not {}", listed(ranges));
    }
    if (ranges.empty()) ranges = sensibleRanges(offered);
    RunTopics run = orThrow(chooseMotionTopics(offered, named));
    run.ranges = std::move(ranges);
    return run;
  });
}

}  // namespace cairn::ros
