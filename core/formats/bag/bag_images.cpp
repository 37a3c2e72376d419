#include "core/formats/bag/bag_images.h"

#include <mutex>

#include "core/formats/bag/bag.h"
#include "core/formats/bag/decoding.h"
#include "core/formats/ros/camera_topics.h"
#include "core/formats/ros/clock_watch.h"
#include "core/formats/ros/images.h"

namespace cairn::bag {

struct Shot {
  double time_s = 0;
  double odometry_time_s = 0;
  Location place;
  /// Both by the latest messages when the picture arrived.
  std::optional<Pose> pose;
  std::optional<Pose> odometry_on_map;
};

struct Eye {
  ros::CameraTopics topics;
  BagImages::Camera camera;
  std::vector<Shot> shots;
  /// Pictures take their time to be packed and sent.
  ros::ClockWatch clock{1.5};
};

}  // namespace cairn::bag

namespace cairn {
namespace {

// Two eyes' pictures make a pair if their stamps are no farther apart.
constexpr double kPairWithinS = 0.02;
constexpr size_t kMostBagPictures = 5'000'000;

size_t nearestShot(const std::vector<bag::Shot>& shots, double time_s) {
  const auto after =
      static_cast<size_t>(std::ranges::lower_bound(shots, time_s, {}, &bag::Shot::time_s) - shots.begin());
  if (after == shots.size()) return after - 1;
  return after > 0 && time_s - shots[after - 1].time_s < shots[after].time_s - time_s ? after - 1 : after;
}

// Keeps the pictures that are each other's nearest, and near enough. Returns how many are dropped.
size_t keepPairs(std::vector<bag::Shot>& left, std::vector<bag::Shot>& right) {
  std::ranges::stable_sort(left, {}, &bag::Shot::time_s);
  std::ranges::stable_sort(right, {}, &bag::Shot::time_s);
  std::vector<bag::Shot> paired_left;
  std::vector<bag::Shot> paired_right;
  for (size_t i = 0; i < left.size(); ++i) {
    const bag::Shot& other = right[nearestShot(right, left[i].time_s)];
    if (std::abs(other.time_s - left[i].time_s) > kPairWithinS || nearestShot(left, other.time_s) != i) continue;
    paired_left.push_back(left[i]);
    paired_right.push_back(other);
  }
  const size_t dropped = left.size() + right.size() - 2 * paired_left.size();
  left = std::move(paired_left);
  right = std::move(paired_right);
  return dropped;
}

void takeForEye(bag::Eye& eye, const bag::Entry& entry, const ros::Whereabouts& whereabouts) {
  const bag::Channel& channel = *entry.channel;
  if (channel.topic == eye.topics.pictures) {
    if (eye.shots.size() == kMostBagPictures) throw Error("more than the limit of {} pictures", kMostBagPictures);
    const auto timing = ros::Timing::of(bag::decodeHeader(channel.encoding, entry.bytes), entry.arrival_s);
    eye.shots.push_back({timing.stamp_s, eye.clock.onOdometryClock(timing, whereabouts), entry.place,
                         whereabouts.latestPose(), whereabouts.odometryOnMap()});
  } else if (channel.topic == eye.topics.info && !eye.camera.info) {
    const ros::CameraInfo info = bag::decodeCameraInfo(channel.encoding, entry.bytes);
    if (info.k[0] > 0) eye.camera.info = info;
  }
}

}  // namespace

struct BagImages::Contents {
  Contents(const Path& bag_path, const Progress& progress) : path(bag_path), bag(bag_path, progress) {}

  void gather(Eyes count, const std::vector<std::string>& named, const Progress& progress) {
    const std::vector<ros::Topic> offered = bag.topics();
    const auto cameras = orThrow(ros::chooseCameras(offered, named, static_cast<size_t>(count)));
    std::vector<std::string> anchored = named;
    anchored.insert(anchored.begin(), cameras.front().pictures.name);
    ros::RunTopics motion = orThrow(ros::chooseMotionTopics(offered, anchored));
    motion.spare_poses = ros::chooseSparePoses(offered, motion);
    std::vector<ros::Topic> topics = motion.all();
    eyes.clear();
    for (const auto& chosen : cameras) {
      eyes.push_back({chosen, {chosen.pictures.name, chosen.isRectified()}});
      topics.push_back(chosen.pictures);
      if (chosen.info) topics.push_back(*chosen.info);
    }
    ros::Whereabouts whereabouts(motion);
    const bag::Visit take = [&](const bag::Entry& entry) {
      const bag::Channel& channel = *entry.channel;
      if (channel.kind == ros::Kind::kTransforms || channel.topic.holdsPoses()) {
        return whereabouts.take(bag::decodeMessage(channel.kind, channel.encoding, entry.bytes), entry.arrival_s);
      }
      for (bag::Eye& eye : eyes) takeForEye(eye, entry, whereabouts);
    };
    bag.play(topics, take, progress);
    notes = bag.notes();
    for (const bag::Eye& eye : eyes) {
      if (eye.shots.empty()) throw Error("there are no pictures on {}", eye.camera.topic);
      if (const auto note = eye.clock.note(eye.camera.topic)) notes.push_back(*note);
    }
    if (count == Eyes::kTwo) pair();
    place(whereabouts);
  }

  void pair() {
    const size_t dropped = keepPairs(eyes[0].shots, eyes[1].shots);
    if (eyes[0].shots.empty()) {
      throw Error("{} and {} have no pictures within {} s of each other", eyes[0].camera.topic, eyes[1].camera.topic,
                  kPairWithinS);
    }
    if (dropped > 0) notes.push_back(fmt::format("{} pictures have no partner, and are left out", dropped));
  }

  void place(const ros::Whereabouts& whereabouts) {
    const std::vector<bag::Shot>& shots = eyes[0].shots;
    const auto first_on_map =
        std::ranges::find_if(shots, [](const bag::Shot& shot) { return shot.odometry_on_map.has_value(); });
    on_map = first_on_map != shots.end() && whereabouts.latestPose();
    Pose odometry_on_map = on_map ? first_on_map->odometry_on_map.value_or(Pose()) : Pose();
    frames.clear();
    for (const bag::Shot& shot : shots) {
      odometry_on_map = shot.odometry_on_map.value_or(odometry_on_map);
      auto pose = whereabouts.track().at(shot.odometry_time_s);
      const bool is_stale = !pose && whereabouts.track().spans(shot.odometry_time_s);
      if (!pose) pose = shot.pose ? shot.pose : whereabouts.firstPose();
      frames.push_back({shot.time_s, pose ? std::optional(odometry_on_map.toOuter(*pose)) : std::nullopt, is_stale});
    }
  }

  Path path;
  std::mutex fetching;
  bag::Bag bag;
  std::vector<bag::Eye> eyes;
  std::vector<Entry> frames;
  bool on_map = false;
  std::vector<std::string> notes;
};

Result<BagImages> BagImages::open(const Path& path, Eyes eyes, const std::vector<std::string>& topics,
                                  const Progress& progress) {
  return guarded([&] {
           BagImages images;
           images.contents_ = std::make_shared<Contents>(path, progress);
           images.contents_->bag.read([&] { images.contents_->gather(eyes, topics, progress); }, progress);
           return images;
         })
      .map_error([&](const Error& error) { return bag::naming(path, error); });
}

Result<cv::Mat> BagImages::picture(size_t index, size_t eye) const {
  const bag::Eye& seen_by = contents_->eyes.at(eye);
  const bag::Location& place = seen_by.shots.at(index).place;
  return guarded([&] {
           std::unique_lock lock(contents_->fetching);
           const std::string bytes = contents_->bag.fetch(place);
           lock.unlock();
           const ros::Message message = bag::decodeMessage(seen_by.topics.pictures.kind(), place.encoding, bytes);
           const auto* raw = std::get_if<ros::Image>(&message);
           return orThrow(raw != nullptr ? ros::toPicture(*raw)
                                         : ros::toPicture(std::get<ros::CompressedImage>(message)));
         })
      .map_error([&](const Error& error) {
        return Error("{}: {}, picture {}: {}", contents_->path.string(), seen_by.camera.topic, index, error.what());
      });
}

size_t BagImages::size() const { return contents_->frames.size(); }
const BagImages::Entry& BagImages::frame(size_t index) const { return contents_->frames.at(index); }
const BagImages::Camera& BagImages::camera(size_t eye) const { return contents_->eyes.at(eye).camera; }
bool BagImages::isOnMap() const { return contents_->on_map; }
const std::vector<std::string>& BagImages::notes() const { return contents_->notes; }

}  // namespace cairn
