#include "core/formats/ros/camera_topics.h"

#include <algorithm>
#include <array>

namespace cairn::ros {
namespace {

using Choice = std::vector<Topic>;

// As ROS, Kalibr and RealSense name a left and a right eye.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kEyeNames = {
    {{"left", "right"}, {"cam0", "cam1"}, {"infra1", "infra2"}, {"fisheye1", "fisheye2"}}};

bool mentions(const Topic& topic, std::string_view word) { return topic.name.find(word) != std::string::npos; }

std::vector<Topic> plainCameras(const std::vector<Topic>& offered) {
  std::vector<Topic> cameras;
  std::ranges::copy_if(offered, std::back_inserter(cameras), [&](const Topic& topic) {
    const auto is_its_source = [&](const Topic& other) { return other.name + "/compressed" == topic.name; };
    const bool is_depth = mentions(topic, "/depth/") || mentions(topic, "depth_to") || mentions(topic, "depth_reg") ||
                          mentions(topic, "Depth") || topic.name.ends_with("depth") || mentions(topic, "disparity");
    return topic.holdsPictures() && !is_depth && std::ranges::none_of(offered, is_its_source);
  });
  return cameras;
}

std::vector<Choice> pairsAmong(const std::vector<Topic>& cameras) {
  std::vector<Choice> pairs;
  for (const Topic& left : cameras) {
    for (const auto& [left_word, right_word] : kEyeNames) {
      std::string name = left.name;
      for (size_t at = 0; (at = name.find(left_word, at)) != std::string::npos;) {
        name.replace(at, left_word.size(), right_word);
      }
      const auto right = std::ranges::find(cameras, name, &Topic::name);
      if (name != left.name && right != cameras.end()) pairs.push_back({left, *right});
    }
  }
  return pairs;
}

Choice sensibleCameras(const std::vector<Topic>& offered, size_t count) {
  const std::vector<Topic> cameras = plainCameras(offered);
  if (cameras.empty()) throw Error("no topic holds a camera's pictures; there are {}", listed(offered));
  if (count == 1) {
    if (cameras.size() > 1) throw Error("several topics hold pictures; choose one of {}", listed(cameras));
    return cameras;
  }
  std::vector<Choice> pairs = pairsAmong(cameras);
  if (pairs.size() > 1) std::erase_if(pairs, [](const Choice& pair) { return !CameraTopics{pair[0]}.isRectified(); });
  if (pairs.size() == 1) return pairs.front();
  if (cameras.size() == 1) throw Error("a stereo pair needs two cameras, and there is only {}", listed(cameras));
  throw Error("choose a left and a right camera, in that order, from {}", listed(cameras));
}

// It lies beside the pictures, or beside the topic that they are a compressed form of.
std::optional<Topic> infoFor(const Topic& pictures, const std::vector<Topic>& offered) {
  std::string name = pictures.name;
  if (const std::string_view packed = "/compressed"; name.ends_with(packed)) name.resize(name.size() - packed.size());
  name = name.substr(0, name.rfind('/') + 1) + "camera_info";
  const auto found = std::ranges::find_if(
      offered, [&](const Topic& topic) { return topic.kind() == Kind::kCameraInfo && isSameTopic(topic.name, name); });
  return found != offered.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace

Result<std::vector<CameraTopics>> chooseCameras(const std::vector<Topic>& offered,
                                                const std::vector<std::string>& named, size_t count) {
  return guarded([&] {
    Choice chosen = topicsNamed(offered, named);
    std::erase_if(chosen, [](const Topic& topic) { return !topic.holdsPictures(); });
    if (chosen.empty()) chosen = sensibleCameras(offered, count);
    if (chosen.size() != count) {
      throw Error("{} needed, not {}", count == 1 ? "one camera is" : "a left and a right camera are", listed(chosen));
    }
    std::vector<CameraTopics> cameras;
    for (const Topic& pictures : chosen) cameras.push_back({pictures, infoFor(pictures, offered)});
    return cameras;
  });
}

}  // namespace cairn::ros
