#include "core/range/sampler.h"

#include "core/range/running_median.h"

namespace cairn::range {
namespace {

float readChannel(const Channel& channel, std::span<const float> ranges_m, float reach_m) {
  float nearest_m = reach_m;
  for (const size_t sensor : channel.sensors) nearest_m = ranges_m[sensor] < nearest_m ? ranges_m[sensor] : nearest_m;
  return nearest_m;
}

}  // namespace

Sampler::Sampler(const Settings& settings)
    : spacing_m_(settings.spacing_m),
      pooling_(settings.pooling),
      median_(static_cast<size_t>(settings.median)),
      turn_rad_per_m_(radians(settings.turn_deg_per_m)) {}

// A sample's step reaches half the spacing to either side. It is settled by the first record beyond.
void Sampler::extend(const RangeLog& log, size_t record_count, Samples& samples) {
  const Column<double>& travel_m = log.travelM();
  for (; next_record_ < record_count; ++next_record_) {
    while (true) {
      const double distance_m = travel_m.front() + static_cast<double>(samples.size()) * spacing_m_;
      if (travel_m[next_record_] < distance_m + spacing_m_ / 2) break;
      appendSample(log, distance_m, next_record_, samples);
      step_start_ = next_record_;
    }
  }
  if (median_ == 1) {
    samples.ranges_m = samples.raw_m;
  } else {
    extendMedians(samples.raw_m, samples.channels.size(), median_, samples.ranges_m);
  }
}

void Sampler::appendSample(const RangeLog& log, double distance_m, size_t end_record, Samples& samples) {
  // In a sparse log a step may hold no record, and borrows the nearest.
  size_t nearest = step_start_ < end_record ? step_start_ : end_record - 1;
  for (size_t record = nearest + 1; record <= end_record; ++record) {
    if (std::abs(log.travelM()[record] - distance_m) < std::abs(log.travelM()[nearest] - distance_m)) nearest = record;
  }
  const bool pooled = pooling_ == Pooling::kMedian && end_record > step_start_ + 1;
  const auto reach_m = static_cast<float>(samples.reach_m);
  auto next = samples.raw_m.extend(samples.channels.size()).begin();
  for (const Channel& channel : samples.channels) {
    if (!pooled) {
      *next++ = readChannel(channel, log.rangesM(nearest), reach_m);
      continue;
    }
    pool_m_.clear();
    for (size_t record = step_start_; record < end_record; ++record) {
      pool_m_.push_back(readChannel(channel, log.rangesM(record), reach_m));
    }
    std::ranges::sort(pool_m_);
    *next++ = (pool_m_[(pool_m_.size() - 1) / 2] + pool_m_[pool_m_.size() / 2]) / 2;
  }
  samples.motions.append(motionSince(log, samples.records.empty() ? nearest : samples.records.back(), nearest));
  samples.records.append(static_cast<uint32_t>(nearest));
  samples.distances_m.append(distance_m);
}

Motion Sampler::motionSince(const RangeLog& log, size_t last_record, size_t record) const {
  Motion motion = log.motions()[record];
  for (size_t i = last_record + 1; i < record; ++i) motion = std::max(motion, log.motions()[i]);
  const double turn_rad = std::abs(wrapped(log.pose(record).heading_rad - log.pose(last_record).heading_rad));
  const double step_m = std::max(spacing_m_, log.travelM()[record] - log.travelM()[last_record]);
  // However sparse the log, a turn of this much between two records shows other walls.
  constexpr double kAlwaysTurningRad = radians(60);
  const bool turning = turn_rad > std::min(turn_rad_per_m_ * step_m, kAlwaysTurningRad);
  return turning ? std::max(motion, Motion::kTurning) : motion;
}

}  // namespace cairn::range
