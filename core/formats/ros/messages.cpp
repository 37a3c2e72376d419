#include "core/formats/ros/messages.h"

#include <algorithm>
#include <cstring>

namespace cairn::ros {

std::vector<Vector3> unpackPoints(std::string_view data, size_t point_bytes, size_t x_at, size_t y_at, size_t z_at) {
  std::vector<Vector3> points;
  if (point_bytes < sizeof(float) || std::max({x_at, y_at, z_at}) > point_bytes - sizeof(float)) return points;
  const auto number = [&](size_t at) {
    float value = 0;
    std::memcpy(&value, data.data() + at, sizeof value);
    return value;
  };
  for (; data.size() >= point_bytes; data.remove_prefix(point_bytes)) {
    points.push_back({number(x_at), number(y_at), number(z_at)});
  }
  return points;
}

}  // namespace cairn::ros
