#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/plan/frame.h"

namespace cairn::plan {

/// At this record the robot was here.
struct Pin {
  size_t record = 0;
  Pixel at;

  bool operator==(const Pin&) const = default;
};

/// A pin that also gives the heading, counter-clockwise from the picture's right.
struct Start : Pin {
  double heading_rad = 0;

  bool operator==(const Start&) const = default;
};

inline Pose poseOf(const Start& start, const Frame& frame) {
  return {frame.toWorld(start.at), start.heading_rad + frame.origin.heading_rad};
}

/// What ties a run to a plan. With nothing, the run's own coordinates are taken as the plan's.
struct Anchors {
  std::optional<Start> start;
  /// In the order of their records, and at most one for each.
  std::vector<Pin> pins;
  /// The poses with which the run drew this plan, in the order of their records. Pins then bend these, and not the
  /// odometry.
  std::vector<Start> track;
  /// Records, from the first up to but without the second, that fitted nowhere on the plan.
  std::vector<std::pair<size_t, size_t>> unplaced;

  void setPin(const Pin& pin) {
    const auto next = std::ranges::lower_bound(pins, pin.record, {}, &Pin::record);
    if (next != pins.end() && next->record == pin.record) {
      *next = pin;
    } else {
      pins.insert(next, pin);
    }
  }

  [[nodiscard]] bool empty() const { return !start && pins.empty() && track.empty(); }
  bool operator==(const Anchors&) const = default;
};

}  // namespace cairn::plan
