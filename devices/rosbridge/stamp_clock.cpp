#include "devices/rosbridge/stamp_clock.h"

#include <algorithm>
#include <cmath>

namespace cairn::devices::rosbridge {
namespace {

// Twice the rate at which NTP may slew a clock.
constexpr double kClockDrift = 0.001;
// Smaller stamps are no dates. They may be a simulator's, whose clock runs as slowly as it likes.
constexpr double kEarliestDateS = 1e8;
// Streams that differ by more have clocks of their own.
constexpr double kSameClockS = 60;
constexpr double kSetBackS = 0.5;

}  // namespace

double StampClock::Stream::offsetAt(double now_s) const {
  return offset_s + (stamp_s < kEarliestDateS ? 1 : kClockDrift) * (now_s - heard_s);
}

double StampClock::ageS(const std::string& stream, double stamp_s, double now_s) {
  if (!(stamp_s > 0)) return 0;
  if (streams_.contains(stream) && stamp_s < streams_[stream].stamp_s - kSetBackS) streams_.clear();
  const double offset_s = now_s - stamp_s;
  Stream& own = streams_.try_emplace(stream, Stream{stamp_s, now_s, offset_s}).first->second;
  own = {stamp_s, now_s, std::min(own.offsetAt(now_s), offset_s), own.runs || stamp_s > own.stamp_s};
  if (!own.runs) return 0;
  double least_s = own.offset_s;
  for (const auto& [name, other] : streams_) {
    if (std::abs(other.offsetAt(now_s) - own.offset_s) < kSameClockS)
      least_s = std::min(least_s, other.offsetAt(now_s));
  }
  return offset_s - least_s;
}

}  // namespace cairn::devices::rosbridge
