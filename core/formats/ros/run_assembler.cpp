#include "core/formats/ros/run_assembler.h"

#include "core/formats/ros/sensing.h"

namespace cairn::ros {
namespace {

constexpr size_t kMostHeldMessages = 5000;
constexpr size_t kMostKeptPoses = 2000;
constexpr size_t kMostPosesAtStart = 100'000;
// A ring's sensor that has been silent for longer has no reading.
constexpr double kRingMemoryS = 1.5;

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

bool holdsRanges(const Message& message, Kind kind) {
  if (kind == Kind::kRange) return std::holds_alternative<Range>(message);
  if (const auto* scan = std::get_if<LaserScan>(&message)) return kind == Kind::kLaserScan && !scan->ranges_m.empty();
  const auto* cloud = std::get_if<PointCloud>(&message);
  return kind != Kind::kLaserScan && cloud != nullptr && !cloud->points.empty();
}

}  // namespace

RunAssembler::RunAssembler(RunTopics topics, std::optional<Rig> layout, Sink sink, Patience patience)
    : topics_(std::move(topics)),
      layout_(std::move(layout)),
      sink_(std::move(sink)),
      patience_(patience),
      whereabouts_(topics_.odometry.empty()) {}

void RunAssembler::take(std::string_view topic, Message message, double arrival_s) {
  const auto is_it = [&](const Topic& candidate) { return isSameTopic(candidate.name, topic); };
  if (std::holds_alternative<Transforms>(message) || std::ranges::any_of(topics_.odometry, is_it)) {
    whereabouts_.take(message);
  } else {
    const auto found = std::ranges::find_if(topics_.ranges, is_it);
    if (found == topics_.ranges.end() || !holdsRanges(message, found->kind())) return;
    held_.push_back({static_cast<size_t>(found - topics_.ranges.begin()), std::move(message), arrival_s, latestPose()});
  }
  if (!rig_ && !held_.empty()) {
    const bool waited = arrival_s - held_.front().arrival_s > patience_.for_start_s || held_.size() > kMostHeldMessages;
    if (waited || knowsEnough()) settle();
  }
  if (rig_) release(arrival_s);
  whereabouts_.keepOnly(rig_ ? kMostKeptPoses : kMostPosesAtStart);
}

void RunAssembler::release(double now_s) {
  for (; !held_.empty(); held_.pop_front()) {
    const Reading& first = held_.front();
    const bool may_wait = with_poses_ && std::abs(now_s - first.arrival_s) < patience_.for_pose_s;
    if (may_wait && held_.size() < kMostHeldMessages && !whereabouts_.hasReached(headerOf(first.message).stamp_s))
      return;
    read(*rig_, first);
  }
}

void RunAssembler::finish() {
  if (!rig_ && !held_.empty()) settle();
  if (!rig_) return;
  release(std::numeric_limits<double>::infinity());
  if (std::ranges::count(in_round_, true) > 0) deliver(*rig_);
}

std::optional<Transform> RunAssembler::mountOf(const Message& message) const {
  return whereabouts_.mountOf(headerOf(message).frame);
}

const Message* RunAssembler::firstHeld(size_t topic) const {
  const auto found = std::ranges::find(held_, topic, &Reading::topic);
  return found != held_.end() ? &found->message : nullptr;
}

bool RunAssembler::knowsEnough() const {
  if (!latestPose()) return false;
  for (size_t topic = 0; topic < topics_.ranges.size() && !layout_; ++topic) {
    const Message* first = firstHeld(topic);
    if (first == nullptr || !mountOf(*first)) return false;
  }
  return true;
}

void RunAssembler::settle() {
  const bool ring = topics_.ranges.front().kind() == Kind::kRange;
  const Rig& rig = rig_.emplace(ring ? ringRig() : singleTopicRig(held_.front().message));
  with_poses_ = latestPose().has_value();
  record_.ranges_m.assign(rig.sensors.size(), kNoReading);
  record_.arrivals_s.assign(rig.sensors.size(), -std::numeric_limits<double>::infinity());
  in_round_.assign(ring ? rig.sensors.size() : 0, false);
}

Rig RunAssembler::ringRig() {
  if (layout_) {
    if (layout_->sensors.size() == topics_.ranges.size()) return *layout_;
    throw Error("the layout has {} sensors, but there are {} Range topics", layout_->sensors.size(),
                topics_.ranges.size());
  }
  Rig rig{.name = "Range sensors", .reach_m = 0};
  std::vector<Topic> heard;
  std::vector<size_t> new_index(topics_.ranges.size());
  for (size_t topic = 0; topic < topics_.ranges.size(); ++topic) {
    const std::string& name = topics_.ranges[topic].name;
    const Message* first = firstHeld(topic);
    if (first == nullptr) {
      notes_.push_back(fmt::format("{} was silent at the start, and is left out", name));
      continue;
    }
    const auto& range = std::get<Range>(*first);
    const auto mount = mountOf(*first);
    if (!mount)
      throw Error("no transform says where {} (frame '{}') is mounted; give a layout", name, range.header.frame);
    new_index[topic] = heard.size();
    heard.push_back(topics_.ranges[topic]);
    rig.sensors.push_back({name.substr(name.starts_with('/') ? 1 : 0), mount->flat()});
    rig.reach_m = std::fmax(rig.reach_m, range.max_m);
    rig.beam_rad = std::fmin(kPi, std::fmax(rig.beam_rad, range.field_of_view_rad));
  }
  if (rig.reach_m == 0) rig.reach_m = Rig().reach_m;
  for (Reading& reading : held_) reading.topic = new_index[reading.topic];
  topics_.ranges = std::move(heard);
  return rig;
}

Rig RunAssembler::singleTopicRig(const Message& first) {
  const auto mount = mountOf(first);
  mount_ = mount.value_or(Transform());
  const auto* scan = std::get_if<LaserScan>(&first);
  if (scan != nullptr) first_scan_ = *scan;
  if (layout_) {
    const size_t count = scan != nullptr ? scan->ranges_m.size() : std::get<PointCloud>(first).points.size();
    if (layout_->sensors.size() == count) return *layout_;
    throw Error("the layout has {} sensors, but {} has {}", layout_->sensors.size(), topics_.ranges.front().name,
                count);
  }
  Rig rig = scan != nullptr ? laserRig(*scan, mount_) : cloudRig(std::get<PointCloud>(first), mount_);
  if (!mount) {
    mounting_known_ = false;
    rig.approximate = true;
    notes_.push_back(fmt::format("no transform says where {} (frame '{}') is mounted; it is taken to face forward",
                                 topics_.ranges.front().name, headerOf(first).frame));
  }
  return rig;
}

void RunAssembler::read(const Rig& rig, const Reading& reading) {
  const auto* range = std::get_if<Range>(&reading.message);
  // A ring's round ends when every sensor has spoken, or else when one speaks again.
  if (range != nullptr && in_round_[reading.topic]) deliver(rig);
  const double stamp_s = headerOf(reading.message).stamp_s;
  record_.time_s = stamp_s > 0 ? stamp_s : reading.arrival_s;
  pose_on_arrival_ = reading.pose_on_arrival;
  if (range != nullptr) {
    for (size_t i = 0; i < in_round_.size(); ++i) {
      if (reading.arrival_s - record_.arrivals_s[i] > kRingMemoryS) record_.ranges_m[i] = kNoReading;
    }
    record_.ranges_m[reading.topic] = readingOf(*range);
    record_.arrivals_s[reading.topic] = reading.arrival_s;
    in_round_[reading.topic] = true;
    if (std::ranges::count(in_round_, false) > 0) return;
  } else {
    if (const auto* scan = std::get_if<LaserScan>(&reading.message)) readLaser(*scan, first_scan_, record_.ranges_m);
    if (const auto* cloud = std::get_if<PointCloud>(&reading.message)) readCloud(*cloud, mount_, rig, record_.ranges_m);
    std::ranges::fill(record_.arrivals_s, reading.arrival_s);
  }
  deliver(rig);
}

void RunAssembler::deliver(const Rig& rig) {
  in_round_.assign(in_round_.size(), false);
  if (with_poses_) record_.pose = whereabouts_.poseAt(record_.time_s, pose_on_arrival_);
  sink_(rig, record_);
}

}  // namespace cairn::ros
