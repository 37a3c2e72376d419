#include "core/formats/bag/bag_log.h"

#include "core/common/text.h"
#include "core/formats/bag/bag.h"
#include "core/formats/bag/decoding.h"
#include "core/formats/log/log_builder.h"
#include "core/formats/ros/run_assembler.h"

namespace cairn::bag {
namespace {

// Nobody waits for a bag's records, so late transforms are waited for, and so is the pose that follows a reading.
constexpr ros::Patience kBagPatience{.for_start_s = 120, .for_pose_s = 10, .rounds = 25, .records_for_unit = 5000};
constexpr double kBetweenMapPosesM = 0.5;

ros::RunTopics chooseRun(const std::vector<ros::Topic>& offered, const LogOptions& options) {
  std::vector<ros::Topic> usable = offered;
  // Odometry that is replaced need not be chosen either.
  if (options.replacesOdometry() && options.topics.empty()) {
    std::erase_if(usable, [](const ros::Topic& topic) { return topic.kind() == ros::Kind::kOdometry; });
  }
  auto run = ros::chooseTopics(usable, splitAt(options.topics, ", "));
  if (!run) throw Error("{} (--topics)", run.error().what());
  if (offered.empty()) throw Error("the bag holds no messages");
  if (run->ranges.empty())
    throw Error("no topic holds a laser's or sonar's ranges; there are {}", ros::listed(offered));
  if (!options.replacesOdometry()) run->spare_poses = ros::chooseSparePoses(offered, *run);
  return *run;
}

ros::Corrections correctionsOf(const LogOptions& options) {
  ros::Corrections corrections;
  if (options.unit != LogOptions::Unit::kAuto) corrections.unit = options.rangeScale();
  if (const auto mount = options.laserMount()) {
    const ros::Transform roll{{}, mount->upside_down ? ros::Quaternion{1, 0, 0, 0} : ros::Quaternion()};
    corrections.laser_mount = ros::Transform::of(mount->pose).toOuter(roll);
  }
  return corrections;
}

template <class Predicate>
std::vector<ros::Topic> topicsThat(std::vector<ros::Topic> topics, const Predicate& holds) {
  std::erase_if(topics, [&](const ros::Topic& topic) { return !holds(topic); });
  return topics;
}

void noteOtherTopics(const std::vector<ros::Topic>& offered, const ros::RunTopics& run, bool has_poses,
                     std::vector<std::string>& notes) {
  const auto ranges = topicsThat(offered, [&](const ros::Topic& topic) {
    return topic.holdsRanges() && std::ranges::count(run.ranges, topic) == 0;
  });
  if (!ranges.empty()) {
    notes.push_back(
        fmt::format("{} is read; the bag also has {} (--topics)", ros::listed(run.ranges), ros::listed(ranges)));
  }
  const auto poses = topicsThat(offered, [](const ros::Topic& topic) { return topic.holdsPoses(); });
  if (!has_poses && !poses.empty()) {
    notes.push_back(fmt::format("none of {} is plainly this robot's pose (--topics)", ros::listed(poses)));
  }
}

LoadedLog assemble(Bag& bag, const LogOptions& options, const Progress& progress) {
  const ros::RunTopics run = chooseRun(bag.topics(), options);
  std::vector<MapPose> map_poses;
  std::optional<LogBuilder> builder;
  double share_read = 0;
  double next_map_pose_m = 0;
  const auto layout = options.layout.empty() ? std::nullopt : std::optional(orThrow(loadLayout(options.layout)));
  ros::RunAssembler assembler(
      run, layout,
      [&](const Rig& rig, const ros::Record& record) {
        if (!builder) builder.emplace(rig, OdometryKind::kPoses, options);
        const std::optional<Pose> pose = record.pose_is_stale ? std::nullopt : record.pose;
        builder->append(record.ranges_m, {pose, record.time_s}, share_read);
        const RangeLog& log = builder->log();
        if (!pose || log.travelM().back() < next_map_pose_m) return;
        if (const auto odometry = assembler.odometryOnMap()) {
          map_poses.push_back({log.size() - 1, odometry->toOuter(*pose)});
          next_map_pose_m = log.travelM().back() + kBetweenMapPosesM;
        }
      },
      kBagPatience, correctionsOf(options));
  const Visit take = [&](const Entry& entry) {
    const Channel& channel = *entry.channel;
    assembler.take(channel.topic.name, decodeMessage(channel.kind, channel.encoding, entry.bytes), entry.arrival_s);
  };
  bag.play(run.all(), take, Progress([&](double share) {
             progress.report(share_read = share);
             return true;
           }));
  assembler.finish();
  if (!builder) throw Error("there are no readings on {}", ros::listed(run.ranges));
  std::vector<std::string> notes = assembler.notes();
  if (options.topics.empty()) {
    noteOtherTopics(bag.topics(), run, options.replacesOdometry() || assembler.latestPose(), notes);
  }
  LoadedLog loaded = builder->finish(progress);
  loaded.notes.insert(loaded.notes.begin(), notes.begin(), notes.end());
  loaded.map_poses = std::move(map_poses);
  return loaded;
}

}  // namespace

LoadedLog readRun(const Path& path, const LogOptions& options, const Progress& progress) {
  Bag bag(path, progress);
  LoadedLog loaded;
  bag.read([&] { loaded = assemble(bag, options, progress); }, progress);
  std::ranges::copy(bag.notes(), std::back_inserter(loaded.notes));
  return loaded;
}

}  // namespace cairn::bag
