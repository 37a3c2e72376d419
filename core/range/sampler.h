#pragma once

#include "core/common/range_log.h"
#include "core/range/robust/course_keeper.h"

namespace cairn::range {

/// Takes a sample of each channel at even steps of travel, however fast the robot drives and however long it stands.
class Sampler {
 public:
  explicit Sampler(Settings settings);

  /// Appends the samples that the first `record_count` records of the log settle.
  void extend(const RangeLog& log, size_t record_count, Samples& samples);
  [[nodiscard]] size_t recordsRead() const { return next_record_; }

 private:
  /// The records [first, end) of a sample's step, and the one nearest to its place.
  struct Step {
    size_t first;
    size_t end;
    size_t nearest;
    /// The bearing of the robot's side that leads.
    double lead_rad = 0;
  };

  [[nodiscard]] size_t settledBy(const RangeLog& log, size_t record) const;
  void placeSamples(const RangeLog& log, size_t count, Samples& samples);
  void readRanges(const RangeLog& log, Samples& samples);
  void aim(const Rig& rig, const Samples& samples, double lead_rad);
  void poolRanges(const RangeLog& log, const Step& step, float reach_m, float* ranges_m);
  template <Lead kLead>
  void followCourse(const RangeLog& log, Samples& samples);

  Settings settings_;
  std::optional<OutlineTracer> tracer_;
  size_t next_record_ = 0;
  /// The first record of the coming sample's step.
  size_t step_start_ = 0;
  CourseKeeper course_keeper_;
  /// The channels for the side that leads, and their sensors if each has just one.
  double lead_rad_ = 0;
  std::vector<Channel> aimed_;
  std::vector<size_t> sole_sensors_;
  /// Of the samples that are being added.
  std::vector<Step> steps_;
  std::vector<size_t> pool_records_;
  std::vector<float> pool_m_;
};

}  // namespace cairn::range
