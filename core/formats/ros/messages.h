#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "core/formats/ros/transform.h"

// The ROS messages that Cairn reads, whatever their encoding. A number that did not arrive is NaN.
namespace cairn::ros {

struct Header {
  double stamp_s = 0;
  std::string frame;
};

struct Range {
  Header header;
  float field_of_view_rad = 0;
  float min_m = 0;
  float max_m = 0;
  float range_m = 0;
};

/// Of a MultiEchoLaserScan, each beam has its nearest echo.
struct LaserScan {
  Header header;
  float first_rad = 0;
  float step_rad = 0;
  float min_m = 0;
  float max_m = 0;
  std::vector<float> ranges_m;
};

/// PointCloud or PointCloud2, as sonar drivers send it: one echo for each sensor, always in the same order.
struct PointCloud {
  Header header;
  std::vector<Vector3> points;
};

/// Also a pose of any other type, which has no speeds and may have no child frame.
struct Odometry {
  Header header;
  std::string child_frame;
  Transform pose;
  double speed_m_per_s = 0;
  double turn_rad_per_s = 0;
};

struct StampedTransform {
  Header header;
  std::string child_frame;
  Transform transform;
};

struct Transforms {
  std::vector<StampedTransform> transforms;
};

struct Image {
  Header header;
  uint32_t width_px = 0;
  uint32_t height_px = 0;
  std::string encoding;
  bool big_endian = false;
  uint32_t row_bytes = 0;
  std::string data;
};

struct CompressedImage {
  Header header;
  std::string format;
  std::string data;
};

/// The matrices are stored row by row, as in ROS: the camera, the rectifying rotation and the projection.
struct CameraInfo {
  Header header;
  uint32_t width_px = 0;
  uint32_t height_px = 0;
  std::string distortion_model;
  std::vector<double> distortion;
  std::array<double, 9> k{};
  std::array<double, 9> r{};
  std::array<double, 12> p{};
};

using Message = std::variant<Range, LaserScan, PointCloud, Odometry, Transforms, Image, CompressedImage>;

/// The points of a PointCloud2, whose x, y and z are 32-bit floats at the given offsets within each point.
std::vector<Vector3> unpackPoints(std::string_view data, size_t point_bytes, size_t x_at, size_t y_at, size_t z_at);

}  // namespace cairn::ros
