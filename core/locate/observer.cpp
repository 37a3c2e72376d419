#include "core/locate/observer.h"

#include <algorithm>
#include <utility>

#include "core/locate/steps.h"

namespace cairn::locate {
namespace {

constexpr double kObservationSpacingM = 0.14;
constexpr size_t kViewpointsRemembered = 60;

}  // namespace

Pose Calibration::mended(const Pose& step) const {
  const double veer_rad = veer_rad_per_m * step.position.x_m;
  return {(1 + stretch) * rotated(step.position, veer_rad / 2), step.heading_rad + veer_rad};
}

Observer::Observer(SensorModels sensors, const Rig& rig, bool straight)
    : sensors_(std::move(sensors)), steps_(rig), straight_(straight) {}

// A robot that shuffles to and fro, or spins, sees the same things again, and they count once.
double Observer::worthM(size_t channel) const {
  if (heard_at_[channel].empty()) return sensors_[channel]->firstWorthM();
  double worth_m = sensors_[channel]->mostWorthM();
  for (const Pose& earlier : heard_at_[channel]) {
    worth_m = std::min(worth_m, progressOf({odometry_.position - earlier.position,
                                            wrapped(odometry_.heading_rad - earlier.heading_rad)}));
  }
  return worth_m;
}

ObservationPointer Observer::observe(const RangeLog& log, size_t record, const Views* views,
                                     const Calibration& calibration) {
  const Pose step = straight_ ? Pose{{stepTo(log, record).position.x_m, 0}, 0} : stepTo(log, record);
  const Pose suggested = straight_ ? step : steps_.read(log, record);
  odometry_ = odometry_.toOuter(step);
  suggested_odometry_ = suggested_odometry_.toOuter(suggested);
  mended_odometry_ = mended_odometry_.toOuter(calibration.mended(suggested));
  jumped_ = jumped_ || log.motions()[record] == Motion::kJump;

  Observation observation{.record = record, .odometry = odometry_, .suggested_odometry = suggested_odometry_};
  bool is_heard = false;
  for (size_t channel = 0; channel < kChannelCount; ++channel) {
    std::deque<Pose>& heard_at = heard_at_[channel];
    if (!sensors_[channel]) continue;
    if (!heard_at.empty() && progressOf(heard_at.back().toInner(odometry_)) < kObservationSpacingM) continue;
    observation.evidence[channel] = sensors_[channel]->see({mended_odometry_, log.rangesM(record), views});
    if (!observation.evidence[channel]) continue;
    is_heard = true;
    observation.worth_m[channel] = sensors_[channel]->gain() * worthM(channel);
    heard_at.push_back(odometry_);
    if (heard_at.size() > kViewpointsRemembered) heard_at.pop_front();
  }
  if (!is_heard) return nullptr;
  observation.progress_m = progress_m_ += progressOf(motion());
  observation.follows_jump = std::exchange(jumped_, false);
  observed_odometry_ = odometry_;
  return std::make_shared<const Observation>(std::move(observation));
}

ObservationPointer Observer::lookAgain(const RangeLog& log, size_t record, const Views* views) {
  Observation look{
      .record = record, .odometry = odometry_, .suggested_odometry = suggested_odometry_, .progress_m = progress_m_};
  bool is_heard = false;
  for (size_t channel = 0; channel < kChannelCount; ++channel) {
    if (sensors_[channel])
      look.evidence[channel] = sensors_[channel]->see({mended_odometry_, log.rangesM(record), views});
    is_heard = is_heard || look.evidence[channel];
  }
  return is_heard ? std::make_shared<const Observation>(std::move(look)) : nullptr;
}

void Observer::forget() {
  heard_at_ = {};
  for (const auto& sensor : sensors_) {
    if (sensor) sensor->forget();
  }
}

}  // namespace cairn::locate
