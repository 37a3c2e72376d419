#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/matx.hpp>
#include <string>

#include "core/common/geometry.h"

namespace cairn::locate {

/// kSearching lasts until the first fix; after one, a robot that is not located is kLost.
enum class Status : uint8_t { kSearching, kLocated, kLost };

inline std::string nameOf(Status status) {
  constexpr std::array kNames = {"searching", "located", "lost"};
  return kNames.at(static_cast<size_t>(status));
}

/// Where the robot is on a map, at one record.
struct Estimate {
  Status status = Status::kSearching;
  /// Whether the rest is filled in. Unless the status is kLocated, it is only the likeliest of several places.
  bool has_guess = false;
  Pose pose;
  /// Of x, y and heading, in the map's frame.
  cv::Matx33d covariance;
  /// That this is the right place, and not another that looks like it.
  double probability = 0;

  [[nodiscard]] bool isLocated() const { return status == Status::kLocated; }
  /// The expected root-mean-square distance from the truth, if the place is right.
  [[nodiscard]] double sigmaM() const { return std::sqrt(covariance(0, 0) + covariance(1, 1)); }
};

}  // namespace cairn::locate
