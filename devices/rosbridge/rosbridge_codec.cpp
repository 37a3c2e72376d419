#include "devices/rosbridge/rosbridge_codec.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <map>

#include "core/formats/text/qt_text.h"

namespace cairn::devices::rosbridge {
namespace {

constexpr int kBetweenPicturesMs = 100;
constexpr int kFloat32Field = 7;

double numberOf(const QJsonValue& value) { return value.toDouble(std::nan("")); }
float floatOf(const QJsonValue& value) { return static_cast<float>(numberOf(value)); }
std::string textOf(const QJsonValue& value) { return value.toString().toStdString(); }
std::string bytesOf(const QJsonValue& value) {
  return QByteArray::fromBase64(value.toString().toLatin1()).toStdString();
}
uint32_t countOf(const QJsonValue& value) { return static_cast<uint32_t>(std::max(0, value.toInt())); }

ros::Header headerOf(const QJsonValue& message) {
  const QJsonValue stamp = message["header"]["stamp"];
  return {stamp["secs"].toDouble() + stamp["sec"].toDouble() +
              (stamp["nsecs"].toDouble() + stamp["nanosec"].toDouble()) / 1e9,
          textOf(message["header"]["frame_id"])};
}

ros::Vector3 vectorOf(const QJsonValue& value) {
  return {numberOf(value["x"]), numberOf(value["y"]), value["z"].toDouble()};
}

ros::Transform transformOf(const QJsonValue& place, const QJsonValue& turn) {
  return {vectorOf(place), {turn["x"].toDouble(), turn["y"].toDouble(), numberOf(turn["z"]), numberOf(turn["w"])}};
}

ros::LaserScan scanOf(const QJsonValue& message) {
  ros::LaserScan scan{headerOf(message),
                      floatOf(message["angle_min"]),
                      floatOf(message["angle_increment"]),
                      floatOf(message["range_min"]),
                      floatOf(message["range_max"]),
                      {}};
  for (const auto range : message["ranges"].toArray()) scan.ranges_m.push_back(floatOf(range));
  return scan;
}

ros::PointCloud cloudOf(const QJsonValue& message) {
  ros::PointCloud cloud{headerOf(message), {}};
  for (const auto point : message["points"].toArray()) cloud.points.push_back(vectorOf(point));
  return cloud;
}

std::optional<ros::Message> packedCloudOf(const QJsonValue& message) {
  std::map<std::string, size_t> offsets;
  for (const QJsonValue field : message["fields"].toArray()) {
    if (field["datatype"].toInt() == kFloat32Field) offsets[textOf(field["name"])] = countOf(field["offset"]);
  }
  if (!offsets.contains("x") || !offsets.contains("y") || !offsets.contains("z")) return std::nullopt;
  return ros::PointCloud{headerOf(message), ros::unpackPoints(bytesOf(message["data"]), countOf(message["point_step"]),
                                                              offsets["x"], offsets["y"], offsets["z"])};
}

std::optional<ros::Message> odometryOf(const QJsonValue& message) {
  const QJsonValue pose = message["pose"]["pose"];
  const QJsonValue twist = message["twist"]["twist"];
  const ros::Odometry odometry{headerOf(message), textOf(message["child_frame_id"]),
                               transformOf(pose["position"], pose["orientation"]), twist["linear"]["x"].toDouble(),
                               twist["angular"]["z"].toDouble()};
  return odometry.pose.isFinite() ? std::optional<ros::Message>(odometry) : std::nullopt;
}

ros::Transforms transformsOf(const QJsonValue& message) {
  ros::Transforms all;
  for (const QJsonValue link : message["transforms"].toArray()) {
    all.transforms.push_back({headerOf(link), textOf(link["child_frame_id"]),
                              transformOf(link["transform"]["translation"], link["transform"]["rotation"])});
  }
  return all;
}

QJsonObject about(const char* op, const ros::Topic& topic) { return {{"op", op}, {"topic", toQt(topic.name)}}; }

}  // namespace

QJsonObject parse(std::string_view text) {
  return QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), static_cast<qsizetype>(text.size()))).object();
}

std::string spell(const QJsonObject& object) {
  return QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString();
}

std::string topicsRequest() {
  return spell({{"op", "call_service"}, {"service", toQt(kTopicsService)}, {"id", "topics"}});
}

std::optional<std::vector<ros::Topic>> decodeTopics(const QJsonObject& response) {
  const QJsonArray names = response["values"]["topics"].toArray();
  const QJsonArray types = response["values"]["types"].toArray();
  if (names.isEmpty() || names.size() != types.size()) return std::nullopt;
  std::vector<ros::Topic> topics;
  for (qsizetype i = 0; i < names.size(); ++i) topics.push_back({textOf(names[i]), ros::shortType(textOf(types[i]))});
  return topics;
}

std::string subscription(const ros::Topic& topic) {
  QJsonObject request = about("subscribe", topic);
  request["type"] = toQt(ros::shortType(topic.type));
  if (topic.kind() == ros::Kind::kImage || topic.kind() == ros::Kind::kCompressedImage) {
    request["throttle_rate"] = kBetweenPicturesMs;
    request["queue_length"] = 1;
  }
  return spell(request);
}

std::string advertisement(const ros::Topic& topic) {
  QJsonObject request = about("advertise", topic);
  request["type"] = toQt(ros::shortType(topic.type));
  request["queue_size"] = 1;
  return spell(request);
}

std::string withdrawal(const char* op, const ros::Topic& topic) { return spell(about(op, topic)); }

std::string driveMessage(const ros::Topic& topic, const Velocity& velocity) {
  const QJsonObject twist{{"linear", QJsonObject{{"x", velocity.forward_m_per_s}, {"y", 0}, {"z", 0}}},
                          {"angular", QJsonObject{{"x", 0}, {"y", 0}, {"z", velocity.turn_rad_per_s}}}};
  QJsonObject message = about("publish", topic);
  // Without a header, the server stamps it by the robot's own clock.
  message["msg"] = topic.kind() == ros::Kind::kTwistStamped ? QJsonObject{{"twist", twist}} : twist;
  return spell(message);
}

std::optional<ros::Message> decodeMessage(ros::Kind kind, const QJsonObject& message) {
  using enum ros::Kind;
  if (kind == kRange && message.contains("range")) {
    return ros::Range{headerOf(message), floatOf(message["field_of_view"]), floatOf(message["min_range"]),
                      floatOf(message["max_range"]), floatOf(message["range"])};
  }
  if (kind == kLaserScan && message["ranges"].isArray()) return scanOf(message);
  if (kind == kPointCloud && message["points"].isArray()) return cloudOf(message);
  if (kind == kPointCloud2) return packedCloudOf(message);
  if (kind == kOdometry) return odometryOf(message);
  if (kind == kTransforms && message["transforms"].isArray()) return transformsOf(message);
  if (kind == kCompressedImage && message["data"].isString()) {
    return ros::CompressedImage{headerOf(message), textOf(message["format"]), bytesOf(message["data"])};
  }
  if (kind == kImage && message["data"].isString()) {
    return ros::Image{headerOf(message),
                      countOf(message["width"]),
                      countOf(message["height"]),
                      textOf(message["encoding"]),
                      message["is_bigendian"].toInt() != 0,
                      countOf(message["step"]),
                      bytesOf(message["data"])};
  }
  return std::nullopt;
}

}  // namespace cairn::devices::rosbridge
