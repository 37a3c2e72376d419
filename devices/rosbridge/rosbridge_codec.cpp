#include "devices/rosbridge/rosbridge_codec.h"

#include <QCborArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <climits>
#include <cstring>

#include "core/formats/text/qt_text.h"

namespace cairn::devices::rosbridge {
namespace {

constexpr int kBetweenPicturesMs = 100;
constexpr int kFloat32Field = 7;
// RFC 8746: an array of little-endian 32-bit floats.
constexpr QCborTag kFloat32Array{85};
constexpr size_t kMostPartMessages = 8;
constexpr size_t kMostFragments = 4096;

double numberOf(const QCborValue& value) { return value.toDouble(std::nan("")); }
float floatOf(const QCborValue& value) { return static_cast<float>(numberOf(value)); }
std::string textOf(const QCborValue& value) { return value.toString().toStdString(); }
std::string bytesOf(const QCborValue& value) {
  return (value.isByteArray() ? value.toByteArray() : QByteArray::fromBase64(value.toString().toLatin1()))
      .toStdString();
}
uint32_t countOf(const QCborValue& value) {
  return static_cast<uint32_t>(std::clamp<qint64>(value.toInteger(), 0, INT_MAX));
}
bool holdsBytes(const QCborValue& value) { return value.isString() || value.isByteArray(); }
bool holdsFloats(const QCborValue& value) { return value.isArray() || value.tag() == kFloat32Array; }

std::vector<float> floatsOf(const QCborValue& value) {
  const QByteArray packed = value.taggedValue().toByteArray();
  std::vector<float> floats(static_cast<size_t>(packed.size()) / sizeof(float));
  if (!floats.empty()) std::memcpy(floats.data(), packed.data(), floats.size() * sizeof(float));
  for (const QCborValue number : value.toArray()) floats.push_back(floatOf(number));
  return floats;
}

ros::Header headerOf(const QCborValue& message) {
  return {secondsOf(message["header"]["stamp"]), textOf(message["header"]["frame_id"])};
}

ros::Vector3 vectorOf(const QCborValue& value) {
  return {numberOf(value["x"]), numberOf(value["y"]), value["z"].toDouble()};
}

ros::Transform transformOf(const QCborValue& place, const QCborValue& turn) {
  return {vectorOf(place), {turn["x"].toDouble(), turn["y"].toDouble(), numberOf(turn["z"]), numberOf(turn["w"])}};
}

ros::LaserScan scanOf(const QCborValue& message) {
  return {headerOf(message),
          floatOf(message["angle_min"]),
          floatOf(message["angle_increment"]),
          floatOf(message["range_min"]),
          floatOf(message["range_max"]),
          floatsOf(message["ranges"])};
}

ros::LaserScan nearestEchoesOf(const QCborValue& message) {
  ros::LaserScan scan = scanOf(message);
  scan.ranges_m.clear();
  for (const QCborValue beam : message["ranges"].toArray()) {
    float nearest_m = kNoReading;
    for (const float echo_m : floatsOf(beam["echoes"])) nearest_m = std::fmin(nearest_m, echo_m);
    scan.ranges_m.push_back(nearest_m);
  }
  return scan;
}

ros::PointCloud cloudOf(const QCborValue& message) {
  ros::PointCloud cloud{headerOf(message), {}};
  for (const QCborValue point : message["points"].toArray()) cloud.points.push_back(vectorOf(point));
  return cloud;
}

std::optional<ros::Message> packedCloudOf(const QCborValue& message) {
  std::map<std::string, size_t> offsets;
  for (const QCborValue field : message["fields"].toArray()) {
    if (field["datatype"].toInteger() == kFloat32Field) offsets[textOf(field["name"])] = countOf(field["offset"]);
  }
  if (!offsets.contains("x") || !offsets.contains("y") || !offsets.contains("z")) return std::nullopt;
  return ros::PointCloud{headerOf(message), ros::unpackPoints(bytesOf(message["data"]), countOf(message["point_step"]),
                                                              offsets["x"], offsets["y"], offsets["z"])};
}

std::optional<ros::Message> odometryOf(const QCborValue& message) {
  const QCborValue pose = message["pose"]["pose"].isMap() ? message["pose"]["pose"] : message["pose"];
  const QCborValue twist = message["twist"]["twist"];
  const ros::Odometry odometry{headerOf(message), textOf(message["child_frame_id"]),
                               transformOf(pose["position"], pose["orientation"]), twist["linear"]["x"].toDouble(),
                               twist["angular"]["z"].toDouble()};
  return odometry.pose.isFinite() ? std::optional<ros::Message>(odometry) : std::nullopt;
}

ros::Transforms transformsOf(const QCborValue& message) {
  ros::Transforms all;
  for (const QCborValue link : message["transforms"].toArray()) {
    all.transforms.push_back({headerOf(link), textOf(link["child_frame_id"]),
                              transformOf(link["transform"]["translation"], link["transform"]["rotation"])});
  }
  return all;
}

QCborMap about(const char* op, const ros::Topic& topic) { return {{"op", op}, {"topic", toQt(topic.name)}}; }

// The ROS 2 bridge writes NaN and Infinity, which are not JSON, into arrays of fixed size such as a covariance.
std::string withoutBareWords(std::string_view text) {
  std::string mended;
  for (bool is_quoted = false; !text.empty();) {
    const bool is_nan = !is_quoted && text.starts_with("NaN");
    const bool is_infinity = !is_quoted && text.starts_with("Infinity");
    const size_t length = is_nan ? 3 : is_infinity ? 8 : text.front() == '\\' ? 2 : 1;
    is_quoted ^= text.front() == '"';
    mended += is_nan ? "null" : is_infinity ? "1e38" : text.substr(0, length);
    text.remove_prefix(std::min(length, text.size()));
  }
  return mended;
}

QCborMap parseJson(std::string_view text) {
  const auto bytes = QByteArray::fromRawData(text.data(), static_cast<qsizetype>(text.size()));
  return QCborMap::fromJsonObject(QJsonDocument::fromJson(bytes).object());
}

}  // namespace

QCborMap parse(std::string_view bytes) {
  constexpr int kCborMap = 5;
  if (!bytes.empty() && static_cast<uint8_t>(bytes.front()) >> 5 == kCborMap) {
    QCborParserError error{};
    const QCborValue value = QCborValue::fromCbor(bytes.data(), static_cast<qsizetype>(bytes.size()), &error);
    return error.error == QCborError::NoError ? value.toMap() : QCborMap();
  }
  const QCborMap object = parseJson(bytes);
  return object.isEmpty() ? parseJson(withoutBareWords(bytes)) : object;
}

std::string spell(const QCborMap& object) {
  return QJsonDocument(object.toJsonObject()).toJson(QJsonDocument::Compact).toStdString();
}

std::optional<QCborMap> Inbox::add(std::string_view bytes) {
  const QCborMap object = parse(bytes);
  if (object.value("op").toString() != "fragment") return object;
  const QString id = object.value("id").toDiagnosticNotation();
  if (!fragments_.contains(id) && fragments_.size() >= kMostPartMessages) fragments_.clear();
  auto& parts = fragments_[id];
  // A bridge may give one id to message after message.
  const qint64 number = object.value("num").toInteger();
  if (parts.contains(number) || parts.size() >= kMostFragments) parts.clear();
  parts[number] = object.value("data").toString();
  if (std::ssize(parts) < object.value("total").toInteger()) return std::nullopt;
  QString whole;
  for (const auto& [place, text] : parts) whole += text;
  fragments_.erase(id);
  return parse(whole.toStdString());
}

std::string serviceCall(std::string_view service, const std::string& id, const std::string& topic) {
  QCborMap request{{"op", "call_service"}, {"service", toQt(service)}, {"id", toQt(id)}};
  if (!topic.empty()) request.insert(QString("args"), QCborMap{{"topic", toQt(topic)}});
  return spell(request);
}

std::optional<std::vector<ros::Topic>> decodeTopics(const QCborMap& response) {
  const QCborValue values = response.value("values");
  const QCborArray names = values["topics"].toArray();
  const QCborArray types = values["types"].toArray();
  if (names.isEmpty() || names.size() != types.size()) return std::nullopt;
  std::vector<ros::Topic> topics;
  for (qsizetype i = 0; i < names.size(); ++i) topics.push_back({textOf(names[i]), ros::shortType(textOf(types[i]))});
  return topics;
}

double secondsOf(const QCborValue& time) {
  return time["secs"].toDouble() + time["sec"].toDouble() +
         (time["nsecs"].toDouble() + time["nanosec"].toDouble()) / 1e9;
}

std::string subscription(const ros::Topic& topic, bool throttled) {
  QCborMap request = about("subscribe", topic);
  request.insert(QString("type"), toQt(ros::shortType(topic.type)));
  // Static transforms come once, in several messages.
  if (!topic.name.ends_with("tf_static")) request.insert(QString("queue_length"), 1);
  if (topic.holdsRanges() || topic.holdsPictures()) request.insert(QString("compression"), "cbor");
  if (topic.holdsPictures() && throttled) request.insert(QString("throttle_rate"), kBetweenPicturesMs);
  return spell(request);
}

std::string advertisement(const ros::Topic& topic) {
  QCborMap request = about("advertise", topic);
  request.insert(QString("type"), toQt(ros::shortType(topic.type)));
  request.insert(QString("queue_size"), 1);
  return spell(request);
}

std::string withdrawal(const char* op, const ros::Topic& topic) { return spell(about(op, topic)); }

std::string driveMessage(const ros::Topic& topic, const Velocity& velocity) {
  const QCborMap twist{{"linear", QCborMap{{"x", velocity.forward_m_per_s}, {"y", 0}, {"z", 0}}},
                       {"angular", QCborMap{{"x", 0}, {"y", 0}, {"z", velocity.turn_rad_per_s}}}};
  QCborMap message = about("publish", topic);
  // The bridge stamps an empty header by the robot's own clock, and leaves a missing one at zero.
  const bool is_stamped = topic.kind() == ros::Kind::kTwistStamped;
  message.insert(QString("msg"), is_stamped ? QCborMap{{"header", QCborMap()}, {"twist", twist}} : twist);
  return spell(message);
}

std::optional<ros::Message> decodeMessage(ros::Kind kind, const QCborMap& fields) {
  using enum ros::Kind;
  const QCborValue message = fields;
  if (kind == kRange && !message["range"].isUndefined()) {
    return ros::Range{headerOf(message), floatOf(message["field_of_view"]), floatOf(message["min_range"]),
                      floatOf(message["max_range"]), floatOf(message["range"])};
  }
  if (kind == kLaserScan && holdsFloats(message["ranges"])) return scanOf(message);
  if (kind == kMultiEchoScan && message["ranges"].isArray()) return nearestEchoesOf(message);
  if (kind == kPointCloud && message["points"].isArray()) return cloudOf(message);
  if (kind == kPointCloud2) return packedCloudOf(message);
  if (kind == kOdometry || kind == kPose) return odometryOf(message);
  if (kind == kTransforms && message["transforms"].isArray()) return transformsOf(message);
  if (kind == kCompressedImage && holdsBytes(message["data"])) {
    return ros::CompressedImage{headerOf(message), textOf(message["format"]), bytesOf(message["data"])};
  }
  if (kind == kImage && holdsBytes(message["data"])) {
    return ros::Image{headerOf(message),
                      countOf(message["width"]),
                      countOf(message["height"]),
                      textOf(message["encoding"]),
                      message["is_bigendian"].toInteger() != 0,
                      countOf(message["step"]),
                      bytesOf(message["data"])};
  }
  return std::nullopt;
}

}  // namespace cairn::devices::rosbridge
