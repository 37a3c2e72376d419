#include "core/common/log_survey.h"
#include "core/common/text.h"
#include "core/formats/bag/bag_images.h"
#include "core/formats/bag/decoding.h"
#include "core/formats/log/column_guess.h"
#include "core/formats/log/log_file.h"
#include "core/formats/ros/images.h"
#include "core/formats/ros/run_assembler.h"
#include "tests/fuzz/stored.h"
#include "tests/fuzz/targets.h"

namespace cairn::fuzz {
namespace {

bool feedLog(const Path& path, const LogOptions& options) {
  const auto loaded = loadLog(path, options);
  if (!loaded) return false;
  const Table table = toTable(loaded->log);
  return !toCsv(describe(loaded->log, survey(loaded->log), loaded->notes)).empty() && !table.row(0).empty();
}

// The size picks what is read, so that the fuzzer reaches each way with the same seeds.
bool feedBag(std::string_view bytes, const Path& scratch) {
  const Path path = stored(bytes, scratch / "input");
  const size_t way = bytes.size() % 6;
  constexpr std::array kTopics = {"", "", "/sonar2,/sonar10", "/sonar_cloud2"};
  if (way < kTopics.size()) return feedLog(path, {.topics = kTopics[way]});
  const auto images = way == 4 ? BagImages::open(path, BagImages::Eyes::kTwo)
                               : BagImages::open(path, BagImages::Eyes::kOne, {"/mirror/image/compressed"});
  return images && images->picture(images->size() - 1);
}

// The first byte picks the type and the encoding.
bool feedMessage(std::string_view bytes) {
  constexpr std::array kTypes = {"sensor_msgs/Range",         "sensor_msgs/LaserScan",
                                 "sensor_msgs/PointCloud",    "sensor_msgs/PointCloud2",
                                 "nav_msgs/Odometry",         "tf2_msgs/TFMessage",
                                 "sensor_msgs/Image",         "sensor_msgs/CompressedImage",
                                 "sensor_msgs/CameraInfo",    "sensor_msgs/MultiEchoLaserScan",
                                 "geometry_msgs/PoseStamped", "geometry_msgs/TransformStamped"};
  if (bytes.empty()) return false;
  const size_t first = static_cast<unsigned char>(bytes[0]);
  const ros::Topic topic{"/sonar", kTypes[first / 2 % kTypes.size()]};
  const auto encoding = first % 2 == 0 ? bag::Encoding::kRos1 : bag::Encoding::kCdr;
  const auto decode = [&] {
    if (topic.kind() == ros::Kind::kCameraInfo) return void(bag::decodeCameraInfo(encoding, bytes.substr(1)));
    const ros::Message message = bag::decodeMessage(topic.kind(), encoding, bytes.substr(1));
    if (const auto* image = std::get_if<ros::Image>(&message)) orThrow(ros::toPicture(*image));
    ros::RunAssembler assembler(orThrow(ros::chooseTopics({topic}, {})), {}, [](const Rig&, const ros::Record&) {});
    assembler.take(topic.name, message, 1);
    std::ignore = guarded([&] { assembler.finish(); });
  };
  return guarded(decode).has_value();
}

// The first line holds options, as in `step=0.1|layout=khepera`. After a form feed comes a table of poses.
bool feedText(std::string_view bytes, const Path& scratch) {
  const size_t first_end = std::min(bytes.find('\n'), bytes.size());
  Values values;
  for (const std::string& option : splitAt(bytes.substr(0, first_end), "|")) {
    const size_t mark = std::min(option.find('='), option.size() - 1);
    values[option.substr(0, mark)] = option.substr(mark + 1);
  }
  // No option may name a file outside the scratch folder.
  values.erase("mapping");
  values.erase("pose-file");
  bytes.remove_prefix(std::min(first_end + 1, bytes.size()));
  const size_t poses_at = bytes.find('\f');
  if (poses_at != std::string_view::npos) {
    values["pose-file"] = stored(bytes.substr(poses_at + 1), scratch / "poses").string();
  }
  LogOptions options = LogOptions::schema().changed({}, values).value_or(LogOptions());
  if (!isBuiltInLayout(options.layout)) options.layout.clear();
  const Path path = stored(bytes.substr(0, poses_at), scratch / "input");
  std::ignore = previewPoses(path).map(guessColumns);
  return feedLog(path, options);
}

}  // namespace

bool feedLogReader(std::string_view target, std::string_view bytes, const Path& scratch) {
  if (target == "message") return feedMessage(bytes);
  return target == "carmen" || target == "table" ? feedText(bytes, scratch) : feedBag(bytes, scratch);
}

}  // namespace cairn::fuzz
