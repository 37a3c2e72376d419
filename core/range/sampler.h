#pragma once

#include "core/common/range_log.h"
#include "core/range/stages.h"

namespace cairn::range {

/// Takes a sample of each channel at even steps of travel, however fast the robot drives and however long it stands.
class Sampler {
 public:
  explicit Sampler(Settings settings);

  /// Appends the samples that the first `record_count` records of the log settle.
  void extend(const RangeLog& log, size_t record_count, Samples& samples);
  [[nodiscard]] size_t recordsRead() const { return next_record_; }

 private:
  [[nodiscard]] double distanceOf(const RangeLog& log, size_t sample) const;
  [[nodiscard]] size_t settledBy(const RangeLog& log, size_t record) const;
  [[nodiscard]] size_t nearestInStep(const RangeLog& log, double distance_m) const;
  void readRanges(const RangeLog& log, size_t nearest, const Samples& samples, float* ranges_m);
  [[nodiscard]] Motion motionSince(const RangeLog& log, size_t last_record, size_t record) const;
  Course nextCourse(const Course* before, Motion motion, double heading_rad);

  Settings settings_;
  std::optional<OutlineTracer> tracer_;
  size_t next_record_ = 0;
  /// The first record of the coming sample's step.
  size_t step_start_ = 0;
  /// How many samples the robot is behind the place where it began to reverse, and how it faced as it did.
  size_t owed_samples_ = 0;
  double reversed_rad_ = 0;
  std::vector<size_t> pool_records_;
  std::vector<float> pool_m_;
};

}  // namespace cairn::range
