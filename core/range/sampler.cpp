#include "core/range/sampler.h"

#include "core/range/running_median.h"

namespace cairn::range {
namespace {

double turnBetween(const RangeLog& log, size_t record, size_t other) {
  return std::abs(wrapped(log.pose(record).heading_rad - log.pose(other).heading_rad));
}

float readChannel(const Channel& channel, std::span<const float> ranges_m, float reach_m) {
  // No reading fails each comparison, and so leaves the reach.
  float nearest_m = reach_m;
  for (const size_t sensor : channel.sensors) nearest_m = std::min(nearest_m, ranges_m[sensor]);
  return nearest_m;
}

/// Each channel's sensor, if each has just one.
std::vector<size_t> soleSensors(const std::vector<Channel>& channels) {
  std::vector<size_t> sensors;
  for (const Channel& channel : channels) {
    if (channel.sensors.size() != 1) return {};
    sensors.push_back(channel.sensors.front());
  }
  return sensors;
}

/// Over the records from the one before `first` to `end`, each step seen from the robot as it then stood.
double bearingOfTravel(const RangeLog& log, size_t first, size_t end) {
  Point travel;
  for (size_t record = std::max<size_t>(first, 1); record <= end; ++record) {
    if (log.motions()[record] != Motion::kJump)
      travel = travel - log.pose(record).toInner(log.pose(record - 1).position);
  }
  return directionOf(travel);
}

double placeOf(size_t sample, double start_m, double spacing_m) {
  return start_m + static_cast<double>(static_cast<int64_t>(sample)) * spacing_m;
}

}  // namespace

Sampler::Sampler(Settings settings) : settings_(std::move(settings)) {}

// A sample's step reaches half the spacing to either side. It is settled by the first record beyond.
void Sampler::extend(const RangeLog& log, size_t record_count, Samples& samples) {
  if (aimed_.empty()) {
    const Scale scale(settings_.spacing_m, samples.reach_m);
    if (tracesOutlines(settings_, samples.channels)) tracer_.emplace(log.rig(), scale, samples.reach_m);
    course_keeper_ = CourseKeeper(scale);
    aim(log.rig(), samples, 0);
  }
  if (record_count == 0) return;
  placeSamples(log, settledBy(log, record_count - 1) - samples.size(), samples);
  settings_.lead == Lead::kTravel ? followCourse<Lead::kTravel>(log, samples)
                                  : followCourse<Lead::kFront>(log, samples);
  readRanges(log, samples);
  next_record_ = record_count;
  if (settings_.median == 1) {
    samples.ranges_m = samples.raw_m;
  } else {
    extendMedians(samples.raw_m, samples.channels.size(), static_cast<size_t>(settings_.median), samples.ranges_m);
  }
}

size_t Sampler::settledBy(const RangeLog& log, size_t record) const {
  const double travel_m = log.travelM()[record];
  // The quotient may round either way, so it only says where to start counting.
  auto count = static_cast<size_t>(std::max((travel_m - log.travelM().front()) / settings_.spacing_m - 1, 0.0));
  while (travel_m >= placeOf(count, log.travelM().front(), settings_.spacing_m) + settings_.spacing_m / 2) ++count;
  return count;
}

void Sampler::placeSamples(const RangeLog& log, size_t count, Samples& samples) {
  const double* const travel_m = log.travelM().data();
  const double start_m = travel_m[0];
  const double spacing_m = settings_.spacing_m;
  const size_t first_sample = samples.size();
  const auto distances_m = samples.distances_m.extend(count);
  const auto records = samples.records.extend(count);
  const std::span<const float> readings_m = log.rangesM(0);
  const Pose* const poses = log.hasPoses() ? log.poses().data() : nullptr;
  steps_.resize(count);
  size_t first = step_start_;
  size_t end = next_record_;
  for (size_t i = 0; i < count; ++i, first = end) {
    const double distance_m = placeOf(first_sample + i, start_m, spacing_m);
    while (travel_m[end] < distance_m + spacing_m / 2) ++end;
    // In a sparse log a step may hold no record, and borrows the nearest.
    size_t nearest = std::min(first, end - 1);
    for (size_t record = nearest + 1; record <= end; ++record) {
      if (std::abs(travel_m[record] - distance_m) < std::abs(travel_m[nearest] - distance_m)) nearest = record;
    }
    // The readings and poses arrive from memory while the other samples are placed.
    __builtin_prefetch(readings_m.data() + nearest * readings_m.size(), 0, 2);
    if (poses != nullptr) __builtin_prefetch(poses + nearest, 0, 2);
    steps_[i] = {first, end, nearest};
    distances_m[i] = distance_m;
    records[i] = static_cast<uint32_t>(nearest);
  }
  step_start_ = first;
}

void Sampler::aim(const Rig& rig, const Samples& samples, double lead_rad) {
  lead_rad_ = lead_rad;
  aimed_ = aimedChannels(rig, settings_, samples.channels, lead_rad);
  sole_sensors_ = soleSensors(aimed_);
}

void Sampler::readRanges(const RangeLog& log, Samples& samples) {
  const auto reach_m = static_cast<float>(samples.reach_m);
  const size_t width = samples.channels.size();
  const std::span<const float> first_record_m = log.rangesM(0);
  float* ranges_m = samples.raw_m.extend(steps_.size() * width).data();
  for (const Step& step : steps_) {
    if (step.lead_rad != lead_rad_) [[unlikely]]
      aim(log.rig(), samples, step.lead_rad);
    const std::span readings_m(first_record_m.data() + step.nearest * first_record_m.size(), first_record_m.size());
    if (settings_.pooling == Pooling::kMedian && step.end > step.first + 1) {
      poolRanges(log, step, reach_m, ranges_m);
    } else if (sole_sensors_.empty()) {
      for (size_t i = 0; i < width; ++i) ranges_m[i] = readChannel(aimed_[i], readings_m, reach_m);
    } else {
#pragma GCC unroll 8
      for (size_t i = 0; i < width; ++i) ranges_m[i] = std::min(reach_m, readings_m[sole_sensors_[i]]);
    }
    ranges_m += width;
  }
  if (!tracer_) return;
  for (const Step& step : steps_) {
    const double ahead_m = samples.distances_m[samples.outlines.size()] - log.travelM()[step.nearest];
    samples.outlines.append(tracer_->trace(log.rangesM(step.nearest), log.pose(step.nearest), ahead_m, step.lead_rad));
  }
}

void Sampler::poolRanges(const RangeLog& log, const Step& step, float reach_m, float* ranges_m) {
  // A spin puts many records into one step, and they show other walls.
  pool_records_.clear();
  for (size_t record = step.first; record < step.end; ++record) {
    if (turnBetween(log, step.nearest, record) < kSameViewRad) pool_records_.push_back(record);
  }
  if (pool_records_.empty()) pool_records_.push_back(step.nearest);
  for (const Channel& channel : aimed_) {
    pool_m_.clear();
    for (const size_t record : pool_records_) pool_m_.push_back(readChannel(channel, log.rangesM(record), reach_m));
    std::ranges::sort(pool_m_);
    *ranges_m++ = (pool_m_[(pool_m_.size() - 1) / 2] + pool_m_[pool_m_.size() / 2]) / 2;
  }
}

template <Lead kLead>
void Sampler::followCourse(const RangeLog& log, Samples& samples) {
  // However sparse the log, a turn of this much between two records shows other walls.
  constexpr double kAlwaysTurningRad = radians(60);
  const double sharpest_rad_per_m = radians(settings_.turn_deg_per_m);
  const size_t first = samples.motions.size();
  const auto motions = samples.motions.extend(steps_.size());
  const bool keeps_courses = kLead == Lead::kTravel || settings_.predictor == PredictorKind::kLevel;
  const auto courses = samples.courses.extend(keeps_courses ? steps_.size() : 0);
  if (steps_.empty()) return;
  // Copies, which the compiler knows that no store changes.
  const double* const travel_m = log.travelM().data();
  const Motion* const log_motions = log.motions().data();
  const double spacing_m = settings_.spacing_m;
  CourseKeeper keeper = course_keeper_;
  size_t last_record = samples.records[std::max<size_t>(first, 1) - 1];
  double heading_rad = log.pose(last_record).heading_rad;
  for (size_t i = 0; i < motions.size(); ++i) {
    const size_t record = steps_[i].nearest;
    const double last_rad = heading_rad;
    const double step_m = std::max(spacing_m, travel_m[record] - travel_m[last_record]);
    const double sharpest_rad = std::min(sharpest_rad_per_m * step_m, kAlwaysTurningRad);
    Motion motion = log_motions[record];
    bool spun = false;
    while (last_record < record) {
      heading_rad = log.pose(++last_record).heading_rad;
      motion = std::max(motion, log_motions[last_record]);
      // Most turns are too small to need wrapping.
      if (const double turn_rad = heading_rad - last_rad; std::abs(turn_rad) > sharpest_rad) [[unlikely]] {
        if (std::abs(wrapped(turn_rad)) > sharpest_rad) spun = true;
      }
    }
    if constexpr (kLead == Lead::kTravel) {
      if (motion != Motion::kJump) motion = spun ? Motion::kTurning : Motion::kForward;
      motion = keeper.follow(motion, bearingOfTravel(log, steps_[i].first, steps_[i].end));
      steps_[i].lead_rad = keeper.leadRad();
    } else if (spun) {
      motion = std::max(motion, Motion::kTurning);
    }
    motions[i] = motion;
    if (keeps_courses) courses[i] = keeper.next(motion, heading_rad);
  }
  course_keeper_ = keeper;
}

}  // namespace cairn::range
