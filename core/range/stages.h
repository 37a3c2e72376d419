#pragma once

#include <functional>

#include "core/common/column.h"
#include "core/common/odometer.h"
#include "core/range/channels.h"
#include "core/range/robust/outline.h"

// What the stages of the pipeline hand on. Each stage is called whenever its input has grown, and appends what it
// can now be sure of. So the size of the blocks never changes a result, and a file is read just as a live robot is.
namespace cairn::range {

enum class Ground : uint8_t {
  /// The sensors see what they saw at the sample before, from one step further on.
  kOnward,
  /// The first sample of the log, or the first after a sharp turn, a jump or retraced ground.
  kNewStretch,
  /// The robot is reversing, or has not yet come back to where it began to.
  kRetraced,
};

struct Course {
  /// That of the side of the robot that leads.
  float heading_rad = 0;
  Ground ground = Ground::kNewStretch;
};

/// The ranges at even steps of travel.
struct Samples {
  std::vector<Channel> channels;
  double reach_m = 0;
  /// Sample by sample, a value for each channel, within (0, reach_m]: as read, and after the median filter.
  Column<float> raw_m;
  Column<float> ranges_m;
  Column<double> distances_m;
  Column<uint32_t> records;
  Column<Motion> motions;
  /// Only the level predictor can rely on these.
  Column<Course> courses;
  /// Empty unless tracesOutlines().
  Column<Outline> outlines;
  /// No more will come, so a stage must not wait for them.
  bool finished = false;

  [[nodiscard]] size_t size() const { return distances_m.size(); }
  [[nodiscard]] std::span<const float> at(size_t sample, size_t count = 1) const {
    return {ranges_m.data() + sample * channels.size(), count * channels.size()};
  }
  void reserve(size_t count) {
    raw_m.reserve(count * channels.size());
    distances_m.reserve(count);
    records.reserve(count);
    motions.reserve(count);
    courses.reserve(count);
  }
};

/// A value for each sample; fewer than there are samples if the predictor looks ahead.
struct Prediction {
  /// NaN where nothing can be predicted: while reversing, and from sample to sample also at the start and in turns.
  Column<float> errors;
  /// The predicted ranges are only for looking at, so those of one channel are kept.
  size_t watched_channel = 0;
  Column<float> watched_m;
};

struct Landmark {
  /// Where it lies, which is before where it was reported. The distance may fall between two samples.
  size_t sample = 0;
  double distance_m = 0;
  /// The curve's height over its bound, as a ratio.
  float strength = 0;

  bool operator==(const Landmark&) const = default;
};

struct Detection {
  /// The peak detector's three filters. The other detectors judge the errors as they are.
  Column<float> integrated;
  Column<float> medians;
  Column<float> smoothed;
  /// The running estimate of the judged curve, and what a value must pass to be a landmark.
  Column<float> estimates;
  Column<float> bounds;
  Column<Landmark> landmarks;
};

/// Copying one copies its state.
using Predictor = std::function<void(const Samples&, Prediction&)>;
using Detector = std::function<void(const Samples&, const Column<float>& errors, Detection&)>;

}  // namespace cairn::range
