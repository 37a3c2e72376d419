#include "core/formats/bag/decoding.h"

#include "core/formats/bag/bytes.h"

namespace cairn::bag {
namespace {

// Keeps a message of tiny elements from becoming far larger when decoded.
constexpr uint32_t kMostElements = 1'000'000;
constexpr uint8_t kFloat32Field = 7;

class Decoder {
 public:
  Decoder(Encoding encoding, std::string_view bytes) : rest_(bytes), cdr_(encoding == Encoding::kCdr) {
    if (cdr_ && !rest_.take(4).starts_with(std::string_view("\0\1", 2))) throw Damage("it is not little-endian CDR");
    body_bytes_ = rest_.left();
  }

  template <class Number>
  Number number() {
    align(sizeof(Number));
    return rest_.number<Number>();
  }

  template <class Number>
  void skip(size_t count) {
    if (count > 0) align(sizeof(Number));
    rest_.take(count * sizeof(Number));
  }

  uint32_t count() {
    const auto elements = number<uint32_t>();
    if (elements > std::min<size_t>(kMostElements, rest_.left())) throw Damage("a list of {} is too long", elements);
    return elements;
  }

  template <class Number>
  std::vector<Number> numbers() {
    const size_t elements = count();
    if (elements == 0) return {};
    align(sizeof(Number));
    const std::string_view bytes = rest_.take(elements * sizeof(Number));
    std::vector<Number> values(elements);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  template <size_t Count>
  std::array<double, Count> matrix() {
    std::array<double, Count> values{};
    for (double& value : values) value = number<double>();
    return values;
  }

  std::string_view blob() { return rest_.take(number<uint32_t>()); }

  std::string text() {
    std::string_view bytes = blob();
    if (cdr_ && bytes.ends_with('\0')) bytes.remove_suffix(1);
    return std::string(bytes);
  }

  ros::Header header() {
    if (!cdr_) skip<uint32_t>(1);  // The sequence number.
    const double whole_s = number<uint32_t>();
    return {whole_s + number<uint32_t>() / 1e9, text()};
  }

  ros::Transform transform() {
    const auto v = matrix<7>();
    return {{v[0], v[1], v[2]}, {v[3], v[4], v[5], v[6]}};
  }

 private:
  void align(size_t size) {
    if (cdr_) rest_.take((rest_.left() - body_bytes_) & (size - 1));
  }

  Bytes rest_;
  bool cdr_;
  size_t body_bytes_ = 0;
};

// A variance may follow; ROS 2 added it without renaming the type.
ros::Range decodeRange(Decoder& in) {
  ros::Header header = in.header();
  in.skip<uint8_t>(1);  // Sound or infrared.
  return {std::move(header), in.number<float>(), in.number<float>(), in.number<float>(), in.number<float>()};
}

ros::LaserScan decodeScanHead(Decoder& in) {
  ros::LaserScan scan{in.header(), in.number<float>()};
  in.skip<float>(1);  // The last angle.
  scan.step_rad = in.number<float>();
  in.skip<float>(2);  // The times of a beam and of a scan.
  scan.min_m = in.number<float>();
  scan.max_m = in.number<float>();
  return scan;
}

ros::LaserScan decodeScan(Decoder& in) {
  ros::LaserScan scan = decodeScanHead(in);
  scan.ranges_m = in.numbers<float>();
  return scan;
}

ros::LaserScan decodeMultiEchoScan(Decoder& in) {
  ros::LaserScan scan = decodeScanHead(in);
  scan.ranges_m.assign(in.count(), std::nanf(""));
  for (float& nearest_m : scan.ranges_m) {
    for (uint32_t left = in.count(); left > 0; --left) {
      // Echoes nearer than the least range come from the laser's own window.
      const auto echo_m = in.number<float>();
      if (echo_m > 0 && !(echo_m < scan.min_m)) nearest_m = std::fmin(nearest_m, echo_m);
    }
  }
  return scan;
}

ros::PointCloud decodeCloud(Decoder& in) {
  ros::PointCloud cloud{in.header()};
  for (uint32_t left = in.count(); left > 0; --left) {
    cloud.points.push_back({in.number<float>(), in.number<float>(), in.number<float>()});
  }
  return cloud;
}

ros::PointCloud decodeCloud2(Decoder& in) {
  ros::PointCloud cloud{in.header()};
  in.skip<uint32_t>(2);  // Height and width.
  std::array<std::optional<uint32_t>, 3> offsets;
  for (uint32_t left = in.count(); left > 0; --left) {
    const std::string name = in.text();
    const auto offset = in.number<uint32_t>();
    const bool is_float = in.number<uint8_t>() == kFloat32Field;
    in.skip<uint32_t>(1);
    const size_t axis = name.size() == 1 ? std::string_view("xyz").find(name) : offsets.size();
    if (is_float && axis < offsets.size()) offsets[axis] = offset;
  }
  const bool big_endian = in.number<uint8_t>() != 0;
  const auto point_bytes = in.number<uint32_t>();
  in.skip<uint32_t>(1);  // The bytes in a row.
  const std::string_view data = in.blob();
  const auto [x, y, z] = offsets;
  if (big_endian || !x || !y || !z) throw Damage("its x, y and z are not little-endian 32-bit floats");
  if (data.size() > uint64_t{point_bytes} * kMostElements) throw Damage("it has over {} points", kMostElements);
  cloud.points = ros::unpackPoints(data, point_bytes, *x, *y, *z);
  return cloud;
}

ros::Odometry decodeOdometry(Decoder& in) {
  ros::Odometry odometry{in.header(), in.text(), in.transform()};
  in.skip<double>(36);  // The covariance.
  const auto twist = in.matrix<6>();
  odometry.speed_m_per_s = twist.front();
  odometry.turn_rad_per_s = twist.back();
  return odometry;
}

ros::Transforms decodeTransforms(Decoder& in) {
  ros::Transforms message;
  for (uint32_t left = in.count(); left > 0; --left) {
    message.transforms.push_back({in.header(), in.text(), in.transform()});
  }
  return message;
}

ros::Image decodeImage(Decoder& in) {
  ros::Image image{in.header()};
  image.height_px = in.number<uint32_t>();
  image.width_px = in.number<uint32_t>();
  image.encoding = in.text();
  image.big_endian = in.number<uint8_t>() != 0;
  image.row_bytes = in.number<uint32_t>();
  image.data = in.blob();
  return image;
}

}  // namespace

ros::Message decodeMessage(ros::Kind kind, Encoding encoding, std::string_view bytes) {
  Decoder in(encoding, bytes);
  switch (kind) {
    case ros::Kind::kRange:
      return decodeRange(in);
    case ros::Kind::kLaserScan:
      return decodeScan(in);
    case ros::Kind::kMultiEchoScan:
      return decodeMultiEchoScan(in);
    case ros::Kind::kPointCloud:
      return decodeCloud(in);
    case ros::Kind::kPointCloud2:
      return decodeCloud2(in);
    case ros::Kind::kOdometry:
      return decodeOdometry(in);
    case ros::Kind::kPose:
      return ros::Odometry{in.header(), "", in.transform()};
    case ros::Kind::kTransformPose:
      return ros::Odometry{in.header(), in.text(), in.transform()};
    case ros::Kind::kTransforms:
      return decodeTransforms(in);
    case ros::Kind::kImage:
      return decodeImage(in);
    case ros::Kind::kCompressedImage:
      return ros::CompressedImage{in.header(), in.text(), std::string(in.blob())};
    default:
      throw Damage("its type is not read");
  }
}

ros::CameraInfo decodeCameraInfo(Encoding encoding, std::string_view bytes) {
  Decoder in(encoding, bytes);
  ros::CameraInfo info{in.header()};
  info.height_px = in.number<uint32_t>();
  info.width_px = in.number<uint32_t>();
  info.distortion_model = in.text();
  info.distortion = in.numbers<double>();
  info.k = in.matrix<9>();
  info.r = in.matrix<9>();
  info.p = in.matrix<12>();
  return info;
}

ros::Header decodeHeader(Encoding encoding, std::string_view bytes) { return Decoder(encoding, bytes).header(); }

}  // namespace cairn::bag
