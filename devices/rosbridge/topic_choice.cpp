#include "devices/rosbridge/topic_choice.h"

#include "core/common/text.h"

namespace cairn::devices::rosbridge {
namespace {

using TopicVector = std::vector<ros::Topic>;

std::string absoluteName(const std::string& name) { return name.starts_with('/') ? name : '/' + name; }

TopicVector typedTopics(const RobotSettings& settings) {
  TopicVector topics;
  for (const std::string& word : splitAt(settings.topics, ", ")) {
    const size_t sign = word.find('=');
    if (!word.empty()) topics.push_back({word.substr(0, sign), sign == std::string::npos ? "" : word.substr(sign + 1)});
  }
  return topics;
}

/// The longest namespace that holds them all, with a slash at both ends.
std::string commonSpace(const TopicVector& topics) {
  std::string space = topics.empty() ? "/" : absoluteName(topics.front().name);
  space.resize(space.rfind('/') + 1);
  for (const ros::Topic& topic : topics) {
    while (!absoluteName(topic.name).starts_with(space)) space.resize(space.rfind('/', space.size() - 2) + 1);
  }
  return space;
}

bool senses(const ros::Topic& topic) { return topic.holdsRanges() || topic.kind() == ros::Kind::kOdometry; }

TopicVector offeredTopics(const TopicList& list, const TopicVector& typed) {
  // A ring of sensors may have a namespace to itself, which odometry never has.
  const bool names_odometry = std::ranges::count(typed, ros::Kind::kOdometry, &ros::Topic::kind) > 0;
  const std::string space = names_odometry ? commonSpace(typed) : "/";
  TopicVector offered = list.listed.value_or(TopicVector{{space + "scan", "sensor_msgs/LaserScan"},
                                                         {space + "odom", "nav_msgs/Odometry"},
                                                         {space + "tf", "tf2_msgs/TFMessage"},
                                                         {space + "tf_static", "tf2_msgs/TFMessage"}});
  for (const ros::Topic& topic : typed) {
    if (topic.type.empty()) continue;
    std::erase_if(offered, [&](const ros::Topic& other) { return ros::isSameTopic(other.name, topic.name); });
    offered.push_back(topic);
  }
  return offered;
}

// An idle topic is taken only if it is named, or if none of its sort is published: the sensor may yet start.
ros::RunTopics runTopics(const TopicVector& offered, const TopicList& list, const TopicVector& typed) {
  std::vector<std::string> names;
  for (const ros::Topic& topic : typed) names.push_back(topic.name);
  TopicVector usable;
  std::ranges::copy_if(offered, std::back_inserter(usable), [&](const ros::Topic& topic) {
    const auto is_it = [&](const std::string& name) { return ros::isSameTopic(name, topic.name); };
    const auto is_better = [&](const ros::Topic& other) {
      return senses(other) && other.holdsRanges() == topic.holdsRanges() && !list.idle.contains(other.name);
    };
    return !senses(topic) || !list.idle.contains(topic.name) || std::ranges::any_of(names, is_it) ||
           std::ranges::none_of(offered, is_better);
  });
  return orThrow(ros::chooseTopics(usable, names));
}

/// The topics called cmd_vel in `space` or below it, but for those that lie with another robot's sensors.
TopicVector drivesWithin(const std::string& space, const TopicVector& offered, const TopicVector& own) {
  TopicVector drives;
  std::ranges::copy_if(offered, std::back_inserter(drives), [&](const ros::Topic& topic) {
    const std::string name = absoluteName(topic.name);
    if (!isDriveTopic(topic) || !name.starts_with(space) || !name.ends_with("/cmd_vel")) return false;
    const std::string branch = name.substr(0, name.find('/', space.size()) + 1);
    const auto lies_there = [&](const ros::Topic& other) {
      return senses(other) && absoluteName(other.name).starts_with(branch);
    };
    return branch.empty() || std::ranges::any_of(own, lies_there) || std::ranges::none_of(offered, lies_there);
  });
  return drives;
}

std::string usualDriveName(const TopicChoice& choice, const TopicList& list) {
  TopicVector own = choice.run.ranges;
  own.insert(own.end(), choice.run.odometry.begin(), choice.run.odometry.end());
  // Without an odometry topic, the transforms show whether the sensors' namespace is a whole robot's.
  if (choice.run.odometry.empty()) own.insert(own.end(), choice.run.transforms.begin(), choice.run.transforms.end());
  std::string space = commonSpace(own);
  if (const std::string near = commonSpace(choice.run.ranges);
      !drivesWithin(near, choice.offered, own).empty() && choice.run.odometry.empty()) {
    space = near;
  }
  TopicVector drives = drivesWithin(space, choice.offered, own);
  std::erase_if(drives, [&](const ros::Topic& topic) { return list.idle.contains(topic.name); });
  std::string usual = space + "cmd_vel";
  if (drives.empty() || std::ranges::count(drives, usual, &ros::Topic::name) > 0) return usual;
  if (drives.size() > 1) throw Error("several topics drive a robot; choose one of {}", ros::listed(drives));
  return drives.front().name;
}

}  // namespace

bool isDriveTopic(const ros::Topic& topic) {
  return topic.kind() == ros::Kind::kTwist || topic.kind() == ros::Kind::kTwistStamped;
}

TopicChoice chooseLiveTopics(const TopicList& list, const RobotSettings& settings) {
  const TopicVector typed = typedTopics(settings);
  TopicChoice choice{.offered = offeredTopics(list, typed)};
  choice.run = runTopics(choice.offered, list, typed);

  ros::Topic& drive = choice.drive;
  drive = {settings.drive_topic.empty() ? usualDriveName(choice, list) : settings.drive_topic, "geometry_msgs/Twist"};
  const auto found = std::ranges::find_if(
      choice.offered, [&](const ros::Topic& topic) { return ros::isSameTopic(topic.name, drive.name); });
  if (found != choice.offered.end()) {
    if (!isDriveTopic(*found))
      throw Error("the drive topic {} takes {}, not Twist or TwistStamped", found->name, found->type);
    drive = *found;
  }
  if (list.listed && (found == choice.offered.end() || list.idle.contains(drive.name))) {
    TopicVector heard = choice.offered;
    std::erase_if(heard,
                  [&](const ros::Topic& topic) { return !isDriveTopic(topic) || list.idle.contains(topic.name); });
    choice.cannot_drive_because =
        fmt::format("nothing listens to {}; start the robot's base and connect again, or set drive-topic (heard: {})",
                    drive.name, ros::listed(heard));
  }
  if (settings.drive_message == RobotSettings::DriveMessage::kTwist) drive.type = "geometry_msgs/Twist";
  if (settings.drive_message == RobotSettings::DriveMessage::kTwistStamped) drive.type = "geometry_msgs/TwistStamped";
  return choice;
}

}  // namespace cairn::devices::rosbridge
