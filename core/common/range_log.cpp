#include "core/common/range_log.h"

namespace cairn {
namespace {

constexpr size_t kRecordsToFindNoEcho = 300;

}  // namespace

void RangeLog::append(std::span<const float> ranges_m, const Pose& odometry, double time_s) {
  if (poses_.size() != size()) throw std::logic_error("a log of distances cannot take a pose");
  appendReadings(ranges_m, odometer_.moveTo(odometry, time_s), time_s);
  poses_.append(odometry);
}

void RangeLog::append(std::span<const float> ranges_m, double distance_m, double time_s) {
  if (hasPoses()) throw std::logic_error("a log of poses cannot take a distance");
  appendReadings(ranges_m, odometer_.moveTo(distance_m, time_s), time_s);
  distances_m_.append(distance_m);
}

void RangeLog::appendReadings(std::span<const float> ranges_m, Motion motion, double time_s) {
  if (ranges_m.size() != rig_->sensors.size()) throw std::logic_error("a record needs one reading for each sensor");
  if (size() < kRecordsToFindNoEcho) voteOnNoEcho(ranges_m);
  const auto reach_m = static_cast<float>(rig_->reach_m);
  std::ranges::transform(ranges_m, ranges_m_.extend(ranges_m.size()).begin(), [=](float range_m) {
    // In bits and free of branches, so that a whole scan goes through the vector unit.
    const auto bits = std::bit_cast<uint32_t>(range_m);
    const uint32_t echo = range_m > 0 ? bits : std::bit_cast<uint32_t>(kNoReading);
    const uint32_t near = bits == std::bit_cast<uint32_t>(kNoEcho) ? bits : echo;
    return std::bit_cast<float>(range_m >= reach_m ? std::bit_cast<uint32_t>(kNoEcho) : near);
  });
  if (empty() ? !std::isnan(time_s) : !times_s_.empty()) {
    times_s_.append(std::isnan(time_s) ? double{times_s_.back()} : time_s);
  }
  travel_m_.append(odometer_.travelM());
  motions_.append(motion);
}

// A majority vote, which needs no tally of all values.
void RangeLog::voteOnNoEcho(std::span<const float> ranges_m) {
  for (const float range_m : ranges_m) {
    if (!(range_m >= static_cast<float>(rig_->reach_m))) continue;
    if (no_echo_votes_ == 0) no_echo_m_ = range_m;
    no_echo_votes_ = range_m == no_echo_m_ ? no_echo_votes_ + 1 : no_echo_votes_ - 1;
  }
}

RangeLog RangeLog::cut(size_t first, size_t end) const {
  end = std::min(end, size());
  RangeLog part(*rig_);
  part.reserve(end - std::min(first, end));
  for (size_t record = first; record < end; ++record) {
    const double time_s = times_s_.empty() ? kNoTime : times_s_[record];
    if (motions_[record] == Motion::kJump) part.breakOdometry();
    hasPoses() ? part.append(rangesM(record), poses_[record], time_s)
               : part.append(rangesM(record), distances_m_[record], time_s);
  }
  part.first_record_ = first_record_ + first;
  part.no_echo_m_ = no_echo_m_;
  part.no_echo_votes_ = no_echo_votes_;
  return part;
}

void RangeLog::reserve(size_t records) {
  ranges_m_.reserve(records * rig_->sensors.size());
  travel_m_.reserve(records);
  poses_.reserve(records);
  distances_m_.reserve(records);
  times_s_.reserve(records);
  motions_.reserve(records);
}

}  // namespace cairn
