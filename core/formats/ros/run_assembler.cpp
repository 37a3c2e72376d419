#include "core/formats/ros/run_assembler.h"

#include "core/formats/ros/sensing.h"

namespace cairn::ros {
namespace {

constexpr size_t kMostHeldMessages = 5000;
constexpr size_t kMostKeptPoses = 1000;
// A ring's sensor that has been silent for longer has no reading.
constexpr double kRingMemoryS = 1.5;
// A reading stamped this long before every kept pose is on another clock.
constexpr double kOtherClockS = 2 * RunAssembler::kPatienceS;

Header headerOf(const Message& message) {
  return std::visit(
      [](const auto& typed) {
        if constexpr (std::is_same_v<decltype(typed), const Transforms&>) {
          return Header();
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

RunAssembler::RunAssembler(RunTopics topics, std::optional<Rig> layout, Sink sink)
    : topics_(std::move(topics)), layout_(std::move(layout)), sink_(std::move(sink)) {}

void RunAssembler::take(std::string_view topic, Message message, double arrival_s) {
  const auto is_it = [&](const Topic& candidate) { return isSameTopic(candidate.name, topic); };
  if (const auto* transforms = std::get_if<Transforms>(&message)) {
    takeTransforms(*transforms);
  } else if (const auto* odometry = std::get_if<Odometry>(&message)) {
    if (std::ranges::none_of(topics_.odometry, is_it)) return;
    if (!odometry->child_frame.empty()) base_frame_ = odometry->child_frame;
    odometry_frame_ = odometry->header.frame;
    takePose(odometry->header.stamp_s, odometry->pose);
  } else {
    const auto found = std::ranges::find_if(topics_.ranges, is_it);
    if (found == topics_.ranges.end() || !holdsRanges(message, found->kind())) return;
    Reading reading{static_cast<size_t>(found - topics_.ranges.begin()), std::move(message), arrival_s};
    if (rig_) return read(*rig_, reading);
    held_.push_back(std::move(reading));
  }
  if (held_.empty()) return;
  if (knowsEnough() || arrival_s - held_.front().arrival_s > kPatienceS || held_.size() > kMostHeldMessages) settle();
}

void RunAssembler::finish() {
  if (!held_.empty()) settle();
  if (rig_ && std::ranges::count(in_round_, true) > 0) deliver(*rig_);
}

void RunAssembler::takeTransforms(const Transforms& message) {
  for (const StampedTransform& link : message.transforms)
    tree_.set(link.header.frame, link.child_frame, link.transform);
  if (base_frame_.empty()) {
    base_frame_ = tree_.frameCalled("base_link").value_or(tree_.frameCalled("base_footprint").value_or(""));
  }
  if (!topics_.odometry.empty() || base_frame_.empty()) return;
  if (odometry_frame_.empty()) odometry_frame_ = tree_.frameCalled("odom").value_or("");
  for (const StampedTransform& link : message.transforms) {
    if (odometry_frame_.empty() || !isSameTopic(link.header.frame, odometry_frame_)) continue;
    if (const auto pose = tree_.find(odometry_frame_, base_frame_)) takePose(link.header.stamp_s, *pose);
  }
}

void RunAssembler::takePose(double time_s, const Transform& pose) {
  if (!pose.isFinite()) return;
  if (!poses_.empty() && !(time_s > poses_.back().time_s)) poses_.clear();
  if (poses_.size() == kMostKeptPoses) poses_.pop_front();
  poses_.push_back({time_s, pose.flat()});
  ++pose_count_;
}

std::optional<Pose> RunAssembler::latestPose() const {
  return poses_.empty() ? std::nullopt : std::optional(poses_.back().pose);
}

std::optional<Pose> RunAssembler::poseAt(double time_s) const {
  const auto after = std::ranges::lower_bound(poses_, time_s, {}, &TimedPose::time_s);
  if (after == poses_.end() || after->time_s - time_s > kOtherClockS) return latestPose();
  if (after == poses_.begin() || after->time_s == time_s) return after->pose;
  const TimedPose& before = *std::prev(after);
  const double share = (time_s - before.time_s) / (after->time_s - before.time_s);
  return Pose{before.pose.position + share * (after->pose.position - before.pose.position),
              wrapped(before.pose.heading_rad + share * wrapped(after->pose.heading_rad - before.pose.heading_rad))};
}

std::optional<Pose> RunAssembler::odometryOnMap() const {
  const auto map = tree_.frameCalled("map");
  const auto found = map ? tree_.find(*map, odometry_frame_) : std::nullopt;
  return found ? std::optional(found->flat()) : std::nullopt;
}

std::optional<Transform> RunAssembler::mountOf(const Message& message) const {
  return tree_.find(base_frame_.empty() ? "base_link" : base_frame_, headerOf(message).frame);
}

const Message* RunAssembler::firstHeld(size_t topic) const {
  const auto found = std::ranges::find(held_, topic, &Reading::topic);
  return found != held_.end() ? &found->message : nullptr;
}

bool RunAssembler::knowsEnough() const {
  if (poses_.empty()) return false;
  for (size_t topic = 0; topic < topics_.ranges.size() && !layout_; ++topic) {
    const Message* first = firstHeld(topic);
    if (first == nullptr || !mountOf(*first)) return false;
  }
  return true;
}

void RunAssembler::settle() {
  const bool ring = topics_.ranges.front().kind() == Kind::kRange;
  const Rig& rig = rig_.emplace(ring ? ringRig() : singleTopicRig(held_.front().message));
  with_poses_ = !poses_.empty();
  record_.ranges_m.assign(rig.sensors.size(), kNoReading);
  record_.arrivals_s.assign(rig.sensors.size(), -std::numeric_limits<double>::infinity());
  in_round_.assign(ring ? rig.sensors.size() : 0, false);
  for (const Reading& reading : std::exchange(held_, {})) read(rig, reading);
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
  if (with_poses_) record_.pose = poseAt(record_.time_s);
  sink_(rig, record_);
}

}  // namespace cairn::ros
