#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/common/geometry.h"

namespace cairn::locate {

/// The band about the horizon, reduced to its local contrast. Column by column, counter-clockwise from straight ahead.
struct Skyline {
  static constexpr size_t kColumns = 240;
  static constexpr size_t kRows = 16;
  static constexpr size_t kSectors = 24;

  /// Empty if there is no picture.
  std::vector<int8_t> contrast;
  /// One over the distance to what each sector shows. Only a taught skyline has it.
  std::array<float, kSectors> nearness_per_m{};

  [[nodiscard]] bool empty() const { return contrast.empty(); }
  bool operator==(const Skyline&) const = default;
};

/// A stereo landmark in the robot's frame, and what it looks like.
struct Beacon {
  static constexpr size_t kLookSize = 48;
  static constexpr double kLookNorm = 250;

  Point place;
  /// Above the camera.
  double height_m = 0;
  /// The expected error of its distance.
  double sigma_m = 0;
  std::array<int8_t, kLookSize> look{};

  bool operator==(const Beacon&) const = default;
};

/// What an ordinary camera that looks ahead shows: how much of each orientation of edges each cell of the picture has,
/// against its surroundings. Column by column from the left, and from the top.
struct ForwardView {
  static constexpr size_t kColumns = 48;
  static constexpr size_t kRows = 28;
  static constexpr size_t kBins = 8;
  static constexpr size_t kSize = kColumns * kRows * kBins;

  /// Empty if there is no picture.
  std::vector<int8_t> cells;

  [[nodiscard]] bool empty() const { return cells.empty(); }
  bool operator==(const ForwardView&) const = default;
};

/// What the cameras showed at one record.
struct Views {
  Skyline skyline;
  std::vector<Beacon> beacons;
  ForwardView ahead;
  /// Where the robot was when the pictures were taken, in its frame at the record.
  Pose offset;

  [[nodiscard]] bool empty() const { return skyline.empty() && beacons.empty() && ahead.empty(); }
  bool operator==(const Views&) const = default;
};

}  // namespace cairn::locate
