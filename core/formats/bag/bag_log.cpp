#include "core/formats/bag/bag_log.h"

#include "core/common/text.h"
#include "core/formats/bag/bag.h"
#include "core/formats/bag/decoding.h"
#include "core/formats/log/log_builder.h"
#include "core/formats/ros/run_assembler.h"

namespace cairn::bag {
namespace {

// Nobody waits for a bag's records, so late transforms are waited for, and so is the pose that follows a reading.
constexpr ros::Patience kBagPatience{.for_start_s = 120, .for_pose_s = 0.5};
constexpr double kBetweenMapPosesM = 0.5;

ros::RunTopics chooseRun(const std::vector<ros::Topic>& offered, const LogOptions& options) {
  std::vector<ros::Topic> usable = offered;
  // Odometry that is replaced need not be chosen either.
  if (options.replacesOdometry() && options.topics.empty()) {
    std::erase_if(usable, [](const ros::Topic& topic) { return topic.kind() == ros::Kind::kOdometry; });
  }
  const auto run = ros::chooseTopics(usable, splitAt(options.topics, ", "));
  if (!run) throw Error("{} (--topics)", run.error().what());
  if (offered.empty()) throw Error("the bag holds no messages");
  if (run->ranges.empty())
    throw Error("no topic holds a laser's or sonar's ranges; there are {}", ros::listed(offered));
  return *run;
}

void noteOtherRanges(const std::vector<ros::Topic>& offered, const ros::RunTopics& run, LoadedLog& loaded) {
  std::vector<ros::Topic> others;
  std::ranges::copy_if(offered, std::back_inserter(others), [&](const ros::Topic& topic) {
    return topic.holdsRanges() && std::ranges::count(run.ranges, topic) == 0;
  });
  if (others.empty()) return;
  loaded.notes.push_back(
      fmt::format("{} is read; the bag also has {} (--topics)", ros::listed(run.ranges), ros::listed(others)));
}

LoadedLog assemble(Bag& bag, const LogOptions& options, const Progress& progress) {
  const ros::RunTopics run = chooseRun(bag.topics(), options);
  LoadedLog loaded;
  std::optional<LogBuilder> builder;
  double share_read = 0;
  double next_map_pose_m = 0;
  const auto layout = options.layout.empty() ? std::nullopt : std::optional(orThrow(loadLayout(options.layout)));
  ros::RunAssembler assembler(
      run, layout,
      [&](const Rig& rig, const ros::Record& record) {
        if (!builder) builder.emplace(rig, options);
        orThrow(builder->append(record.ranges_m, {.pose = record.pose, .time_s = record.time_s}, share_read));
        const RangeLog& log = builder->log();
        if (!record.pose || log.travelM().back() < next_map_pose_m) return;
        if (const auto odometry = assembler.odometryOnMap()) {
          loaded.map_poses.push_back({log.size() - 1, odometry->toOuter(*record.pose)});
          next_map_pose_m = log.travelM().back() + kBetweenMapPosesM;
        }
      },
      kBagPatience);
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
  loaded.log = builder->log();
  loaded.notes = assembler.notes();
  if (options.topics.empty()) noteOtherRanges(bag.topics(), run, loaded);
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
