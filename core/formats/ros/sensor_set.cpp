#include "core/formats/ros/sensor_set.h"

#include <algorithm>

#include "core/common/text.h"
#include "core/formats/ros/sensing.h"

namespace cairn::ros {
namespace {

constexpr size_t kMostSenders = 256;
constexpr size_t kMostSampleMessages = 25;

std::string plainWords(std::string_view name) { return "_" + joined(splitAt(lowered(name), "/_ -"), "_") + "_"; }

bool hasDigit(std::string_view name) { return name.find_first_of("0123456789") != std::string_view::npos; }

/// For each sensor of the layout, the one sender that bears its name. `labels` holds the names of each sender.
std::vector<std::optional<size_t>> matchNames(const Rig& layout, const std::vector<std::vector<std::string>>& labels) {
  std::vector<std::optional<size_t>> matches(layout.sensors.size());
  std::vector<bool> taken(labels.size());
  const auto match = [&](size_t sensor, bool whole) {
    const std::string name = plainWords(layout.sensors[sensor].name);
    const auto fits = [&](const std::string& label) {
      return whole ? label == name : label.find(name) != std::string::npos;
    };
    std::vector<size_t> found;
    for (size_t sender = 0; sender < labels.size(); ++sender) {
      if (!taken[sender] && std::ranges::any_of(labels[sender], fits)) found.push_back(sender);
    }
    if (found.size() != 1) return false;
    matches[sensor] = found.front();
    taken[found.front()] = true;
    return true;
  };
  // Once front_left has its sender, only one is left that mentions left.
  for (const bool whole : {true, false}) {
    for (bool progress = true; progress;) {
      progress = false;
      for (size_t sensor = 0; sensor < matches.size(); ++sensor) progress |= !matches[sensor] && match(sensor, whole);
    }
  }
  return matches;
}

}  // namespace

SensorSet::SensorSet(const RunTopics& topics, std::optional<Rig> layout, const std::optional<Transform>& mount)
    : topics_(topics.ranges), laser_frame_(topics.laser_frame), layout_(std::move(layout)), mount_(mount) {}

size_t SensorSet::hear(size_t topic, const std::string& frame, const Message& message) {
  auto sender = std::ranges::find_if(senders_, [&](const Sender& known) {
    // A layout keeps a place for a topic that has been silent.
    return known.topic == topic && (known.heard == 0 || isSameTopic(known.frame, frame));
  });
  if (sender == senders_.end()) {
    if (senders_.size() == kMostSenders) throw Error("the ranges come in more than {} frames", kMostSenders);
    sender = senders_.insert(sender, {.topic = topic});
  }
  if (sender->heard++ == 0) sender->frame = withoutSlash(frame);
  if (!rig_ && sender->samples.size() < kMostSampleMessages) sender->samples.push_back(message);
  return static_cast<size_t>(sender - senders_.begin());
}

bool SensorSet::isReady(size_t rounds, const Whereabouts& whereabouts) const {
  for (size_t topic = 0; topic < topics_.size(); ++topic) {
    const auto has_spoken = [&](const Sender& sender) { return sender.topic == topic && sender.heard >= rounds; };
    if (std::ranges::none_of(senders_, has_spoken)) return false;
  }
  return layout_ || (mount_ && !isRing()) || std::ranges::all_of(senders_, [&](const Sender& sender) {
           return whereabouts.mountOf(sender.frame).has_value();
         });
}

const Rig& SensorSet::settle(const Whereabouts& whereabouts) {
  Rig rig = !isRing() ? singleRig(whereabouts) : layout_ ? ringByLayout(*layout_) : ringByTransforms(whereabouts);
  for (Sender& sender : senders_) sender.samples = {};
  return rig_.emplace(std::move(rig));
}

std::string SensorSet::nameOf(const Sender& sender) const {
  const bool shares_topic = std::ranges::count(senders_, sender.topic, &Sender::topic) > 1;
  return topics_[sender.topic].name + (shares_topic ? "@" + sender.frame : "");
}

std::vector<SensorSet::Sender*> SensorSet::inOrder() {
  std::vector<Sender*> ordered;
  for (Sender& sender : senders_) ordered.push_back(&sender);
  std::ranges::sort(ordered, {},
                    [](const Sender* sender) { return std::pair(sender->topic, naturalKey(sender->frame)); });
  return ordered;
}

Rig SensorSet::ringByLayout(const Rig& layout) {
  for (size_t topic = 0; topic < topics_.size(); ++topic) {
    if (std::ranges::count(senders_, topic, &Sender::topic) == 0) senders_.push_back({.topic = topic});
  }
  const std::vector<Sender*> ordered = inOrder();
  std::vector<std::vector<std::string>> labels;
  std::vector<std::string> names;
  for (const Sender* sender : ordered) {
    labels.push_back({plainWords(topics_[sender->topic].name), plainWords(sender->frame)});
    names.push_back(nameOf(*sender));
  }
  const auto matches = matchNames(layout, labels);
  const bool by_name = std::ranges::all_of(matches, [](const auto& match) { return match.has_value(); });
  if (!by_name && ordered.size() != matches.size()) {
    throw Error("the layout has {} sensors, but there are {} that send Range messages: {}", matches.size(),
                ordered.size(), joined(names));
  }
  for (size_t sensor = 0; sensor < matches.size(); ++sensor) {
    const size_t named = matches[sensor].value_or(sensor);
    // Numbers may be counted from 0 in one place and from 1 in the other.
    if (!by_name && named != sensor && !hasDigit(layout.sensors[sensor].name)) {
      throw Error(
          "only some sensors of the layout are named like their topics, and in another order; name each like one "
          "of {}",
          joined(names));
    }
    ordered[by_name ? named : sensor]->sensor = sensor;
  }
  if (!by_name && names.size() > 1 && !std::ranges::all_of(names, hasDigit)) {
    notes_.push_back("the layout does not name the topics, so its sensors are taken in the order " + joined(names));
  }
  return layout;
}

Rig SensorSet::ringByTransforms(const Whereabouts& whereabouts) {
  Rig rig{.name = "Range sensors", .reach_m = 0};
  for (size_t topic = 0; topic < topics_.size(); ++topic) {
    if (std::ranges::count(senders_, topic, &Sender::topic) > 0) continue;
    notes_.push_back(fmt::format("{} was silent at the start, and is left out", topics_[topic].name));
  }
  for (Sender* sender : inOrder()) {
    const auto mount = whereabouts.mountOf(sender->frame);
    if (!mount) {
      throw Error("no transform says where {} (frame '{}') is mounted; give a layout (--layout)",
                  topics_[sender->topic].name, sender->frame);
    }
    const auto& range = std::get<Range>(sender->samples.front());
    sender->sensor = rig.sensors.size();
    rig.sensors.push_back({withoutSlash(nameOf(*sender)), mount->flat()});
    rig.reach_m = std::fmax(rig.reach_m, range.max_m);
    rig.beam_rad = std::fmin(kPi, std::fmax(rig.beam_rad, range.field_of_view_rad));
  }
  if (rig.reach_m == 0) rig.reach_m = Rig().reach_m;
  return rig;
}

// Scans taken at different moments do not make one record, so one laser is read: that which looks most ahead.
SensorSet::Sender& SensorSet::chooseLaser(const Whereabouts& whereabouts) {
  if (!laser_frame_.empty()) {
    const auto named = std::ranges::find(senders_, withoutSlash(laser_frame_), &Sender::frame);
    if (named == senders_.end()) throw Error("{} has no scans in the frame '{}'", topics_.front().name, laser_frame_);
    return *named;
  }
  const size_t most_heard = std::ranges::max_element(senders_, {}, &Sender::heard)->heard;
  return *std::ranges::min_element(senders_, {}, [&](const Sender& sender) {
    const auto mount = whereabouts.mountOf(sender.frame);
    const auto* scan = std::get_if<LaserScan>(&sender.samples.back());
    const double middle_rad =
        scan == nullptr ? 0 : scan->first_rad + scan->step_rad * static_cast<double>(scan->ranges_m.size() - 1) / 2;
    return std::pair(10 * sender.heard < most_heard, mount ? std::abs(mount->flat(middle_rad).heading_rad) : 2 * kPi);
  });
}

Rig SensorSet::singleRig(const Whereabouts& whereabouts) {
  Sender& sender = chooseLaser(whereabouts);
  sender.sensor = 0;
  if (!mount_) mount_ = whereabouts.mountOf(sender.frame);
  if (!mount_ && !layout_) {
    mounting_known_ = false;
    mount_ = whereabouts.mountInRoot(sender.frame);
    notes_.push_back(fmt::format(
        "no transform says where {} (frame '{}') is mounted on the robot; {} (--laser-mount)", topics_.front().name,
        sender.frame, mount_ ? "the topmost frame above it is taken for the robot's" : "it is taken to face forward"));
  }
  std::vector<LaserScan> scans;
  for (const Message& sample : sender.samples) {
    if (const auto* scan = std::get_if<LaserScan>(&sample)) scans.push_back(*scan);
  }
  if (!scans.empty()) usual_scan_ = usualScan(scans);
  const auto* cloud = std::get_if<PointCloud>(&sender.samples.front());
  if (layout_) {
    const size_t count = cloud != nullptr ? cloud->points.size() : usual_scan_.ranges_m.size();
    if (layout_->sensors.size() == count) return *layout_;
    throw Error("the layout has {} sensors, but {} has {}", layout_->sensors.size(), topics_.front().name, count);
  }
  const Transform mount = mount_.value_or(Transform());
  Rig rig = cloud != nullptr ? cloudRig(*cloud, mount) : laserRig(usual_scan_, mount);
  rig.approximate = rig.approximate || !mounting_known_;
  return rig;
}

void SensorSet::read(const Message& message, const Rig& rig, std::span<float> ranges_m) const {
  if (const auto* scan = std::get_if<LaserScan>(&message)) readLaser(*scan, usual_scan_, ranges_m);
  if (const auto* cloud = std::get_if<PointCloud>(&message))
    readCloud(*cloud, mount_.value_or(Transform()), rig, ranges_m);
}

std::vector<std::string> SensorSet::notes() const {
  std::vector<std::string> notes = notes_;
  std::vector<std::string> left_out;
  std::optional<std::string> clock_note;
  for (const Sender& sender : senders_) {
    if (rig_ && !sender.sensor) left_out.push_back(nameOf(sender));
    if (sender.sensor && !clock_note) clock_note = sender.clock.note(topics_[sender.topic].name);
  }
  if (clock_note) notes.push_back(*clock_note);
  if (left_out.empty()) return notes;
  notes.push_back(isRing()
                      ? "the readings of these sensors are left out, as they came late or the layout lacks them: " +
                            joined(left_out)
                      : fmt::format("several sensors share {}, and one is read; left out: {} (--topics {})",
                                    topics_.front().name, joined(left_out), left_out.front()));
  return notes;
}

}  // namespace cairn::ros
