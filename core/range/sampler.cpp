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
  // No reading fails each comparison, and so leaves the reach.
  float nearest_m = std::min(reach_m, ranges_m[channel.sensors.front()]);
  for (size_t i = 1; i < channel.sensors.size(); ++i) nearest_m = std::min(nearest_m, ranges_m[channel.sensors[i]]);
  return nearest_m;
}

}  // namespace

Sampler::Sampler(Settings settings) : settings_(std::move(settings)) {}

// A sample's step reaches half the spacing to either side. It is settled by the first record beyond.
void Sampler::extend(const RangeLog& log, size_t record_count, Samples& samples) {
  if (!tracer_ && tracesOutlines(settings_, samples.channels)) {
    tracer_.emplace(log.rig(), Scale(settings_.spacing_m, samples.reach_m), samples.reach_m);
  }
  if (record_count == 0) return;
  const size_t first = samples.size();
  const size_t count = settledBy(log, record_count - 1) - first;
  const auto ranges_m = samples.raw_m.extend(count * samples.channels.size());
  const auto distances_m = samples.distances_m.extend(count);
  const auto records = samples.records.extend(count);
  const auto motions = samples.motions.extend(count);
  const auto courses = samples.courses.extend(count);
  for (size_t i = 0, sample = first; i < count; ++i, ++sample) {
    const double distance_m = distanceOf(log, sample);
    while (log.travelM()[next_record_] < distance_m + settings_.spacing_m / 2) ++next_record_;
    const size_t nearest = nearestInStep(log, distance_m);
    const Pose pose = log.pose(nearest);
    readRanges(log, nearest, samples, &ranges_m[i * samples.channels.size()]);
    if (tracer_)
      samples.outlines.append(tracer_->trace(log.rangesM(nearest), pose, distance_m - log.travelM()[nearest]));
    distances_m[i] = distance_m;
    records[i] = static_cast<uint32_t>(nearest);
    motions[i] = motionSince(log, sample == 0 ? nearest : samples.records[sample - 1], nearest);
    courses[i] = nextCourse(sample == 0 ? nullptr : &samples.courses[sample - 1], motions[i], pose.heading_rad);
    step_start_ = next_record_;
  }
  next_record_ = record_count;
  if (settings_.median == 1) {
    samples.ranges_m = samples.raw_m;
  } else {
    extendMedians(samples.raw_m, samples.channels.size(), static_cast<size_t>(settings_.median), samples.ranges_m);
  }
}

double Sampler::distanceOf(const RangeLog& log, size_t sample) const {
  return log.travelM().front() + static_cast<double>(sample) * settings_.spacing_m;
}

size_t Sampler::settledBy(const RangeLog& log, size_t record) const {
  const double travel_m = log.travelM()[record];
  // The quotient may round either way, so it only says where to start counting.
  auto count = static_cast<size_t>(std::max((travel_m - log.travelM().front()) / settings_.spacing_m - 1, 0.0));
  while (travel_m >= distanceOf(log, count) + settings_.spacing_m / 2) ++count;
  return count;
}

size_t Sampler::nearestInStep(const RangeLog& log, double distance_m) const {
  // In a sparse log a step may hold no record, and borrows the nearest.
  size_t nearest = step_start_ < next_record_ ? step_start_ : next_record_ - 1;
  for (size_t record = nearest + 1; record <= next_record_; ++record) {
    if (std::abs(log.travelM()[record] - distance_m) < std::abs(log.travelM()[nearest] - distance_m)) nearest = record;
  }
  return nearest;
}

void Sampler::readRanges(const RangeLog& log, size_t nearest, const Samples& samples, float* ranges_m) {
  const auto reach_m = static_cast<float>(samples.reach_m);
  if (settings_.pooling == Pooling::kNearest || next_record_ <= step_start_ + 1) {
    const auto readings_m = log.rangesM(nearest);
    for (const Channel& channel : samples.channels) *ranges_m++ = readChannel(channel, readings_m, reach_m);
    return;
  }
  // A spin puts many records into one step, and they show other walls.
  pool_records_.clear();
  for (size_t record = step_start_; record < next_record_; ++record) {
    if (turnBetween(log, nearest, record) < kSameViewRad) pool_records_.push_back(record);
  }
  if (pool_records_.empty()) pool_records_.push_back(nearest);
  for (const Channel& channel : samples.channels) {
    pool_m_.clear();
    for (const size_t record : pool_records_) pool_m_.push_back(readChannel(channel, log.rangesM(record), reach_m));
    std::ranges::sort(pool_m_);
    *ranges_m++ = (pool_m_[(pool_m_.size() - 1) / 2] + pool_m_[pool_m_.size() / 2]) / 2;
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

Course Sampler::nextCourse(const Course* before, Motion motion, double heading_rad) {
  Course course{static_cast<float>(wrapped(heading_rad)), Ground::kNewStretch};
  if (motion == Motion::kJump || std::abs(wrapped(heading_rad - reversed_rad_)) > kOtherWayRad) owed_samples_ = 0;
  if (motion == Motion::kReversing) {
    ++owed_samples_;
    reversed_rad_ = heading_rad;
    course.ground = Ground::kRetraced;
  } else if (owed_samples_ > 0) {
    --owed_samples_;
    course.ground = Ground::kRetraced;
  } else if (motion != Motion::kJump && before != nullptr && before->ground != Ground::kRetraced) {
    // A spin that ends as it began breaks nothing.
    const bool same_view = std::abs(wrapped(heading_rad - before->heading_rad)) < kSameViewRad;
    if (motion == Motion::kForward || same_view) course.ground = Ground::kOnward;
  }
  return course;
}

}  // namespace cairn::range
