#include "devices/lidar/rotor.h"

namespace cairn::devices::lidar {
namespace {

constexpr double kRangeNoiseM = 0.008;
// After a pause of the program, no more than this is made up for.
constexpr double kLongestBacklogS = 0.5;

}  // namespace

std::vector<Sample> Rotor::measureUntil(double time_s) {
  const Pose truth = chassis_.state().truth;
  if (time_s - time_s_ > kLongestBacklogS) {
    time_s_ = next_sample_s_ = time_s;
    truth_ = truth;
  }
  const Pose step = truth_.toInner(truth);
  const sim::Surroundings surroundings = chassis_.surroundings();
  std::vector<Sample> samples;
  while (next_sample_s_ < time_s) {
    const double share = (next_sample_s_ - time_s_) / (time_s - time_s_);
    const Pose lidar = truth_.toOuter(Pose{share * step.position, share * step.heading_rad}).toOuter(mounting_.pose);
    const Pose ray = lidar.toOuter(Pose{{}, mounting_.upside_down ? clockwise_rad_ : -clockwise_rad_});
    const double range_m = surroundings.cast(ray, model_.reach_m).range_m + random_.normal(kRangeNoiseM);
    samples.push_back({clockwise_rad_, range_m < model_.reach_m ? static_cast<float>(range_m) : kNoReading});
    clockwise_rad_ = std::fmod(clockwise_rad_ + 2 * kPi * model_.turns_per_s / model_.samples_per_s, 2 * kPi);
    next_sample_s_ += 1 / model_.samples_per_s;
  }
  time_s_ = time_s;
  truth_ = truth;
  return samples;
}

}  // namespace cairn::devices::lidar
