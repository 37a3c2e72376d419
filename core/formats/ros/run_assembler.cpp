#include "core/formats/ros/run_assembler.h"

#include "core/formats/ros/sensing.h"

namespace cairn::ros {
namespace {

constexpr size_t kMostHeldMessages = 5000;
constexpr size_t kMostKeptPoses = 20'000;
constexpr size_t kMostPosesAtStart = 100'000;
constexpr double kFreshPoseIntervals = 1.5;
constexpr double kFreshPoseS = 0.05;

const Header& headerOf(const Message& message) {
  static const Header kNone;
  return std::visit(
      [](const auto& typed) -> const Header& {
        if constexpr (std::is_same_v<decltype(typed), const Transforms&>) {
          return kNone;
        } else {
          return typed.header;
        }
      },
      message);
}

bool holdsRanges(const Message& message, const Topic& topic) {
  if (const auto* scan = std::get_if<LaserScan>(&message)) return topic.holdsScans() && !scan->ranges_m.empty();
  if (topic.kind() == Kind::kRange) return std::holds_alternative<Range>(message);
  const auto* cloud = std::get_if<PointCloud>(&message);
  return !topic.holdsScans() && cloud != nullptr && !cloud->points.empty();
}

}  // namespace

RunAssembler::RunAssembler(RunTopics topics, std::optional<Rig> layout, Sink sink, Patience patience,
                           const Corrections& corrections)
    : topics_(std::move(topics)),
      sink_(std::move(sink)),
      patience_(patience),
      unit_(corrections.unit),
      whereabouts_(topics_),
      sensors_(topics_, std::move(layout), corrections.laser_mount),
      unit_check_(unit_ ? 0 : patience.records_for_unit) {}

void RunAssembler::take(std::string_view topic, Message message, double arrival_s) {
  const auto is_it = [&](const Topic& candidate) { return isSameTopic(candidate.name, topic); };
  if (const auto found = std::ranges::find_if(topics_.ranges, is_it); found != topics_.ranges.end()) {
    if (!holdsRanges(message, *found)) return;
    hold(static_cast<size_t>(found - topics_.ranges.begin()), std::move(message), arrival_s);
  } else if (std::ranges::any_of(topics_.odometry, is_it) || std::ranges::any_of(topics_.transforms, is_it) ||
             std::ranges::any_of(topics_.spare_poses, is_it)) {
    whereabouts_.take(message, arrival_s);
  }
  if (!rig() && !held_.empty()) {
    const double waited_s = arrival_s - held_.front().moment.timing.arrival_s;
    if (waited_s > patience_.for_start_s || held_.size() > kMostHeldMessages ||
        (latestPose() && sensors_.isReady(patience_.rounds, whereabouts_))) {
      settle();
    }
  }
  if (const auto& settled = rig()) release(*settled, arrival_s);
  whereabouts_.keepOnly(rig() ? kMostKeptPoses : kMostPosesAtStart);
}

void RunAssembler::hold(size_t topic, Message message, double arrival_s) {
  if (unit_) {
    if (auto* range = std::get_if<Range>(&message)) convertToMetres(*range, *unit_);
    if (auto* scan = std::get_if<LaserScan>(&message)) convertToMetres(*scan, *unit_);
    if (auto* cloud = std::get_if<PointCloud>(&message)) convertToMetres(*cloud, *unit_);
  }
  const Header& header = headerOf(message);
  const size_t sender = sensors_.hear(topic, header.frame, message);
  Moment moment{.timing = Timing::of(header, arrival_s), .pose_on_arrival = latestPose()};
  moment.odometry_time_s = sensors_[sender].clock.onOdometryClock(moment.timing, whereabouts_);
  const auto odometry = whereabouts_.latestTiming();
  moment.pose_was_fresh = odometry && arrival_s - odometry->arrival_s <=
                                          kFreshPoseS + kFreshPoseIntervals * whereabouts_.track().intervalS();
  held_.push_back({sender, std::move(message), moment});
}

void RunAssembler::settle() {
  const size_t sensors = sensors_.settle(whereabouts_).sensors.size();
  whereabouts_.keepSource();
  with_poses_ = latestPose().has_value();
  record_.ranges_m.assign(sensors, kNoReading);
  record_.arrivals_s.assign(sensors, -std::numeric_limits<double>::infinity());
  record_.stamps_s.assign(sensors, 0);
  if (!sensors_.isRing()) return;
  rounds_ = Rounds(sensors);
  as_sent_m_.assign(sensors, kNoReading);
}

void RunAssembler::release(const Rig& rig, double now_s) {
  for (; !held_.empty(); held_.pop_front()) {
    const Moment& first = held_.front().moment;
    const bool may_wait = with_poses_ && std::abs(now_s - first.timing.arrival_s) < patience_.for_pose_s;
    if (may_wait && held_.size() < kMostHeldMessages && !whereabouts_.hasReached(first.odometry_time_s)) return;
    read(rig, held_.front());
  }
}

void RunAssembler::finish() {
  if (!rig() && !held_.empty()) settle();
  const auto& settled = rig();
  if (!settled) return;
  release(*settled, std::numeric_limits<double>::infinity());
  if (rounds_.isBegun()) deliver(*settled);
  unit_check_.finish(*settled);
}

void RunAssembler::read(const Rig& rig, const Reading& reading) {
  const std::optional<size_t> sensor = sensors_[reading.sender].sensor;
  if (!sensor) return;
  const auto* range = std::get_if<Range>(&reading.message);
  if (range != nullptr && rounds_.hasSpoken(*sensor)) deliver(rig);
  moment_ = reading.moment;
  const double arrival_s = moment_.timing.arrival_s;
  if (range != nullptr) {
    rounds_.take(*sensor, readingOf(*range), arrival_s);
    as_sent_m_[*sensor] = range->range_m;
    record_.arrivals_s[*sensor] = arrival_s;
    record_.stamps_s[*sensor] = range->header.stamp_s;
    if (!rounds_.isComplete()) return;
  } else {
    sensors_.read(reading.message, rig, record_.ranges_m);
    const auto* scan = std::get_if<LaserScan>(&reading.message);
    if (scan != nullptr && scan->ranges_m.size() == rig.sensors.size()) unit_check_.take(scan->ranges_m, rig);
    std::ranges::fill(record_.arrivals_s, arrival_s);
    std::ranges::fill(record_.stamps_s, headerOf(reading.message).stamp_s);
  }
  deliver(rig);
}

void RunAssembler::deliver(const Rig& rig) {
  if (rounds_.isBegun()) {
    record_.ranges_m = rounds_.close();
    unit_check_.take(as_sent_m_, rig);
  }
  record_.time_s = moment_.timing.stamp_s;
  if (const auto first_pose = whereabouts_.firstPose()) {
    const PoseTrack& track = whereabouts_.track();
    const auto pose = track.at(moment_.odometry_time_s);
    record_.pose = pose.value_or(moment_.pose_on_arrival.value_or(*first_pose));
    record_.pose_is_stale = !pose && (!moment_.pose_was_fresh || track.spans(moment_.odometry_time_s));
  }
  sink_(rig, record_);
}

std::vector<std::string> RunAssembler::notes() const {
  std::vector<std::string> notes = sensors_.notes();
  if (whereabouts_.usesSparePoses()) {
    notes.push_back("there is no odometry, so the poses are those of " + listed(topics_.spare_poses));
  }
  return notes;
}

}  // namespace cairn::ros
