#include "core/range/sampler.h"

#include "core/range/running_median.h"

namespace cairn::range {
namespace {

constexpr double kSameViewRad = radians(10);
constexpr double kOtherWayRad = radians(45);

double turnBetween(const RangeLog& log, size_t record, size_t other) {
  return std::abs(wrapped(log.pose(record).heading_rad - log.pose(other).heading_rad));
}

float readChannel(const Channel& channel, std::span<const float> ranges_m, float reach_m) {
  float nearest_m = reach_m;
  for (const size_t sensor : channel.sensors) nearest_m = ranges_m[sensor] < nearest_m ? ranges_m[sensor] : nearest_m;
  return nearest_m;
}

}  // namespace

Sampler::Sampler(Settings settings) : settings_(std::move(settings)) {}

// A sample's step reaches half the spacing to either side. It is settled by the first record beyond.
void Sampler::extend(const RangeLog& log, size_t record_count, Samples& samples) {
  if (!tracer_ && tracesOutlines(settings_, samples.channels)) {
    tracer_.emplace(log.rig(), Scale(settings_.spacing_m, samples.reach_m), samples.reach_m);
  }
  const Column<double>& travel_m = log.travelM();
  for (; next_record_ < record_count; ++next_record_) {
    while (true) {
      const double distance_m = travel_m.front() + static_cast<double>(samples.size()) * settings_.spacing_m;
      if (travel_m[next_record_] < distance_m + settings_.spacing_m / 2) break;
      appendSample(log, distance_m, next_record_, samples);
      step_start_ = next_record_;
    }
  }
  if (settings_.median == 1) {
    samples.ranges_m = samples.raw_m;
  } else {
    extendMedians(samples.raw_m, samples.channels.size(), static_cast<size_t>(settings_.median), samples.ranges_m);
  }
}

void Sampler::appendSample(const RangeLog& log, double distance_m, size_t end_record, Samples& samples) {
  // In a sparse log a step may hold no record, and borrows the nearest.
  size_t nearest = step_start_ < end_record ? step_start_ : end_record - 1;
  for (size_t record = nearest + 1; record <= end_record; ++record) {
    if (std::abs(log.travelM()[record] - distance_m) < std::abs(log.travelM()[nearest] - distance_m)) nearest = record;
  }
  const Pose pose = log.pose(nearest);
  const Motion motion = motionSince(log, samples.records.empty() ? nearest : samples.records.back(), nearest);
  appendRanges(log, nearest, end_record, samples);
  if (tracer_) samples.outlines.append(tracer_->trace(log.rangesM(nearest), pose, distance_m - log.travelM()[nearest]));
  samples.courses.append(nextCourse(samples, motion, pose.heading_rad));
  samples.motions.append(motion);
  samples.records.append(static_cast<uint32_t>(nearest));
  samples.distances_m.append(distance_m);
}

void Sampler::appendRanges(const RangeLog& log, size_t nearest, size_t end_record, Samples& samples) {
  pool_records_.clear();
  if (settings_.pooling == Pooling::kMedian && end_record > step_start_ + 1) {
    // A spin puts many records into one step, and they show other walls.
    for (size_t record = step_start_; record < end_record; ++record) {
      if (turnBetween(log, nearest, record) < kSameViewRad) pool_records_.push_back(record);
    }
  }
  const auto reach_m = static_cast<float>(samples.reach_m);
  auto next = samples.raw_m.extend(samples.channels.size()).begin();
  for (const Channel& channel : samples.channels) {
    if (pool_records_.empty()) {
      *next++ = readChannel(channel, log.rangesM(nearest), reach_m);
      continue;
    }
    pool_m_.clear();
    for (const size_t record : pool_records_) pool_m_.push_back(readChannel(channel, log.rangesM(record), reach_m));
    std::ranges::sort(pool_m_);
    *next++ = (pool_m_[(pool_m_.size() - 1) / 2] + pool_m_[pool_m_.size() / 2]) / 2;
  }
}

Motion Sampler::motionSince(const RangeLog& log, size_t last_record, size_t record) const {
  Motion motion = log.motions()[record];
  double turn_rad = 0;
  for (size_t i = last_record + 1; i <= record; ++i) {
    motion = std::max(motion, log.motions()[i]);
    turn_rad = std::max(turn_rad, turnBetween(log, last_record, i));
  }
  const double step_m = std::max(settings_.spacing_m, log.travelM()[record] - log.travelM()[last_record]);
  // However sparse the log, a turn of this much between two records shows other walls.
  constexpr double kAlwaysTurningRad = radians(60);
  const bool turning = turn_rad > std::min(radians(settings_.turn_deg_per_m) * step_m, kAlwaysTurningRad);
  return turning ? std::max(motion, Motion::kTurning) : motion;
}

Course Sampler::nextCourse(const Samples& samples, Motion motion, double heading_rad) {
  Course course{static_cast<float>(wrapped(heading_rad)), Ground::kNewStretch};
  if (motion == Motion::kJump || std::abs(wrapped(heading_rad - reversed_rad_)) > kOtherWayRad) owed_samples_ = 0;
  if (motion == Motion::kReversing) {
    ++owed_samples_;
    reversed_rad_ = heading_rad;
    course.ground = Ground::kRetraced;
  } else if (owed_samples_ > 0) {
    --owed_samples_;
    course.ground = Ground::kRetraced;
  } else if (motion != Motion::kJump && !samples.courses.empty() &&
             samples.courses.back().ground != Ground::kRetraced) {
    // A spin that ends as it began breaks nothing.
    const bool same_view = std::abs(wrapped(heading_rad - samples.courses.back().heading_rad)) < kSameViewRad;
    if (motion == Motion::kForward || same_view) course.ground = Ground::kOnward;
  }
  return course;
}

}  // namespace cairn::range
