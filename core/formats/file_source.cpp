#include "core/formats/file_source.h"

namespace cairn {
namespace {

constexpr size_t kMostReadings = size_t{1} << 30;
constexpr size_t kMostRecords = 50'000'000;
// The size of the log is guessed once, from this many records, so that it need not be moved as it grows.
constexpr size_t kRecordsBeforeReserving = 200;
// Room for UTM coordinates.
constexpr double kFarthestM = 1e8;

}  // namespace

double FileSource::steadyDistanceM(double time_s) {
  if (options_.step_m > 0) return options_.step_m * static_cast<double>(log_.size());
  if (!std::isfinite(time_s)) lines_.fail("there is no time to go with the speed; give a step (--step) instead");
  latest_time_s_ = std::fmax(latest_time_s_, time_s);
  return log_.empty() ? 0 : options_.speed_m_per_s * (latest_time_s_ - log_.timesS().front());
}

void FileSource::append(const Stamp& stamp) {
  const size_t most_records = std::min(kMostRecords, kMostReadings / ranges_m_.size());
  if (log_.size() == most_records) {
    lines_.fail(fmt::format("more than the limit of {} records or {} readings", kMostRecords, kMostReadings));
  }
  if (log_.size() == kRecordsBeforeReserving) {
    const double expected = 1.3 * kRecordsBeforeReserving / std::max(lines_.shareRead(), 1e-9);
    log_.reserve(std::min(most_records, static_cast<size_t>(expected)));
  }
  const double time_s = std::isfinite(stamp.time_s) ? stamp.time_s : kNoTime;
  if (options_.replacesOdometry()) return log_.append(ranges_m_, steadyDistanceM(time_s), time_s);
  if (!stamp.pose && !stamp.distance_m) {
    lines_.fail(
        "the log does not say how far the robot moves. Give it odometry (in a table: x_m, y_m and "
        "heading_deg, or distance_m), the metres from one record to the next (--step) or a speed (--speed)");
  }
  const Point place = stamp.pose ? stamp.pose->position : Point{stamp.distance_m.value_or(0), 0};
  if (!(length(place) < kFarthestM)) lines_.fail(fmt::format("the position is beyond the limit of {} m", kFarthestM));
  if (stamp.pose) return log_.append(ranges_m_, *stamp.pose, time_s);
  log_.append(ranges_m_, place.x_m, time_s);
}

}  // namespace cairn
