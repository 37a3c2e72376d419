#include "core/formats/log/pose_track.h"

#include <algorithm>

namespace cairn {
namespace {

// A silence is a gap if it is longer than both of these.
constexpr double kLongestSilenceS = 1;
constexpr double kLongestSilenceIntervals = 5;
constexpr double kShortestFirstIntervalS = 0.02;
constexpr double kIntervalNudge = 1.1;

}  // namespace

void PoseTrack::append(const TimedPose& timed) {
  if (!empty() && !(timed.time_s > lastTimeS())) {
    if (timed.time_s == lastTimeS()) poses_.back().pose = timed.pose;
    return;
  }
  if (!empty()) {
    // Equal nudges up and down settle at the median.
    const double interval_s = timed.time_s - lastTimeS();
    interval_s_ = interval_s_ == 0 ? std::max(interval_s, kShortestFirstIntervalS)
                                   : std::clamp(interval_s, interval_s_ / kIntervalNudge, interval_s_ * kIntervalNudge);
  }
  poses_.push_back({timed.time_s, timed.pose, odometer_.moveTo(timed.pose, timed.time_s) == Motion::kJump});
}

void PoseTrack::keepOnly(size_t latest_poses) {
  while (poses_.size() > latest_poses) poses_.pop_front();
}

std::optional<Pose> PoseTrack::at(double time_s) const {
  const auto after = std::ranges::lower_bound(poses_, time_s, {}, &Entry::time_s);
  if (after == poses_.end()) return std::nullopt;
  if (after->time_s == time_s) return after->pose;
  if (after == poses_.begin()) return std::nullopt;
  const Entry& before = *std::prev(after);
  const double silence_s = after->time_s - before.time_s;
  if (silence_s > std::max(kLongestSilenceS, kLongestSilenceIntervals * interval_s_)) return std::nullopt;
  const double share = (time_s - before.time_s) / silence_s;
  return poseBetween(before.pose, after->pose, after->after_jump ? std::round(share) : share);
}

}  // namespace cairn
