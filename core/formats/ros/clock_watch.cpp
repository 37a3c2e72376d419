#include "core/formats/ros/clock_watch.h"

#include <algorithm>
#include <utility>

#include "core/common/statistics.h"

namespace cairn::ros {
namespace {

constexpr size_t kSamplesOfOffset = 15;
constexpr double kFreshOdometryS = 1;
constexpr double kLongestOdometryDelayS = 0.25;
constexpr double kWidestOffsetSpreadS = 0.3;
constexpr size_t kFewestRepairsToNote = 3;

}  // namespace

// A link that drops its backlog looks like a clock that is set forward. Only a real step moves the offset that `way`.
void ClockWatch::restart(int way) {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  samples_s_.clear();
  least_offset_s_ = way > 0 ? std::min(offset_s_, 0.0) : -kAny;
  most_offset_s_ = way < 0 ? std::max(offset_s_, 0.0) : kAny;
}

void ClockWatch::sample(double offset_s, double odometry_interval_s) {
  samples_s_.push_back(offset_s);
  const double usual_s = quantile(samples_s_, 0.5);
  const bool is_steady = quantile(samples_s_, 0.75) - quantile(samples_s_, 0.25) < kWidestOffsetSpreadS;
  const bool is_delay = usual_s > -longest_delay_s_ && usual_s < kLongestOdometryDelayS + odometry_interval_s;
  offset_s_ = is_steady && !is_delay ? std::clamp(usual_s, least_offset_s_, most_offset_s_) : 0;
}

double ClockWatch::onOdometryClock(const Timing& timing, const Whereabouts& whereabouts) {
  const std::optional<Timing> earlier = std::exchange(last_, timing);
  if (const int step = earlier ? timing.clockStepSince(*earlier) : 0; step != 0) restart(step > 0 ? 1 : 0);
  if (const auto [count, step] = whereabouts.clockSteps(); std::exchange(odometry_steps_, count) != count) {
    restart(step > 0 ? -1 : 0);
  }
  const auto odometry = whereabouts.latestTiming();
  if (!odometry) return timing.stamp_s;
  const double silence_s = timing.arrival_s - odometry->arrival_s;
  const double by_arrival_s = odometry->stamp_s + silence_s;
  // Some drivers stamp their message once, and send it ever after.
  if (earlier && earlier->stamp_s == timing.stamp_s) return by_arrival_s;
  if (samples_s_.size() < kSamplesOfOffset && silence_s < kFreshOdometryS) {
    sample(timing.stamp_s - by_arrival_s, whereabouts.track().intervalS());
  }
  if (offset_s_ != 0) {
    ++repairs_;
    repaired_s_ = offset_s_;
  }
  return timing.stamp_s - offset_s_;
}

std::optional<std::string> ClockWatch::note(const std::string& topic) const {
  if (repairs_ < kFewestRepairsToNote) return std::nullopt;
  return fmt::format(
      "the stamps of {} run {:.1f} s {} those of the odometry that arrives with them; the clocks are "
      "taken to differ by that much",
      topic, std::abs(repaired_s_), repaired_s_ > 0 ? "ahead of" : "behind");
}

}  // namespace cairn::ros
