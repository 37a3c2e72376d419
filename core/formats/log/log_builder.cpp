#include "core/formats/log/log_builder.h"

namespace cairn {
namespace {

constexpr size_t kMostReadings = size_t{1} << 30;
constexpr size_t kMostRecords = 50'000'000;
constexpr size_t kRecordsBeforeGuessing = 200;
// Bounds the harm of a wild guess from the first few records.
constexpr double kLargestGrowth = 1000;
// Room for UTM coordinates.
constexpr double kFarthestM = 1e8;
constexpr std::string_view kNoOdometry = "the log has no odometry";

}  // namespace

bool isForWantOfOdometry(const Error& error) {
  return std::string_view(error.what()).find(kNoOdometry) != std::string_view::npos;
}

// The log's size is guessed early, so that it need not be moved when it is large.
void LogBuilder::makeRoom(double share_read) {
  const size_t most_records = std::min(kMostRecords, kMostReadings / log_.rig().sensors.size());
  if (log_.size() == most_records) {
    throw Error("more than the limit of {} records or {} readings", kMostRecords, kMostReadings);
  }
  const double growth = std::clamp(1.3 / std::max(share_read, 1e-9), 2.0, kLargestGrowth);
  const auto guess = static_cast<size_t>(growth * static_cast<double>(log_.size()));
  room_ = std::min(most_records, std::max(guess, kRecordsBeforeGuessing));
  log_.reserve(room_);
}

double LogBuilder::steadyDistanceM(double time_s) {
  if (step_m_ > 0) return step_m_ * static_cast<double>(log_.size());
  if (std::isnan(time_s)) throw Error("there is no time to go with the speed; give a step (--step) instead");
  latest_time_s_ = std::fmax(latest_time_s_, time_s);
  return log_.empty() ? 0 : speed_m_per_s_ * (latest_time_s_ - log_.timesS().front());
}

Result<void> LogBuilder::append(std::span<const float> ranges_m, const Stamp& stamp, double share_read) {
  return guarded([&] {
    if (log_.size() == room_) makeRoom(share_read);
    const double time_s = std::isfinite(stamp.time_s) ? stamp.time_s : kNoTime;
    if (step_m_ > 0 || speed_m_per_s_ > 0) return log_.append(ranges_m, steadyDistanceM(time_s), time_s);
    if (!stamp.pose && !stamp.distance_m) {
      throw Error(
          "{}. Give the metres from one record to the next (--step) or a speed (--speed). A table may instead have "
          "x_m, y_m and heading_deg, or distance_m, or a second file with them (--pose-file)",
          kNoOdometry);
    }
    const Point place = stamp.pose ? stamp.pose->position : Point{stamp.distance_m.value_or(0), 0};
    if (!(length(place) < kFarthestM)) throw Error("the position is beyond the limit of {} m", kFarthestM);
    if (stamp.pose) return log_.append(ranges_m, *stamp.pose, time_s);
    log_.append(ranges_m, place.x_m, time_s);
  });
}

}  // namespace cairn
