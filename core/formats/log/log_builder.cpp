#include "core/formats/log/log_builder.h"

#include <utility>

#include "core/common/heading_check.h"
#include "core/formats/log/no_echo.h"
#include "core/formats/log/rewriting.h"
#include "core/formats/log/scan_poses.h"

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

[[noreturn]] void failForWantOfOdometry(std::string_view aggravation = "") {
  throw Error(
      "{}{}. Give the metres from one record to the next (--step) or a speed (--speed), or for a table a second "
      "file with the poses (--pose-file)",
      kNoOdometry, aggravation);
}

void repairClockwiseHeading(LoadedLog& loaded) {
  const RangeLog log = loaded.log;
  const auto zero_rad = checkHeadings(log).clockwise_from_rad;
  if (!zero_rad) return;
  loaded.log = rewritten(log, log.rig(), true, [&](RecordDraft& draft) {
    draft.pose.heading_rad = wrapped(*zero_rad - draft.pose.heading_rad);
  });
  loaded.notes.push_back(fmt::format(
      "the travel shows that the heading runs clockwise, from {:.0f} degrees left of x; it is converted. If "
      "instead y points to the right of x, the run is mirrored",
      degrees(*zero_rad) + 0.0));
}

}  // namespace

bool isForWantOfOdometry(const Error& error) {
  return std::string_view(error.what()).find(kNoOdometry) != std::string_view::npos;
}

LogBuilder::LogBuilder(Rig rig, OdometryKind odometry, const LogOptions& options)
    : log_(std::move(rig)),
      odometry_(odometry),
      step_m_(options.step_m),
      speed_m_per_s_(options.speed_m_per_s),
      unit_check_(options.unit == LogOptions::Unit::kAuto ? kMostRecords : 0) {
  if (odometry == OdometryKind::kNone && !options.replacesOdometry() && !log_.rig().isLaser()) failForWantOfOdometry();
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

void LogBuilder::pass(const Stamp& stamp) {
  if (!stamp.pose) return;
  if (!(std::abs(stamp.pose->position.x_m) + std::abs(stamp.pose->position.y_m) < kFarthestM)) {
    throw Error("the position is beyond the limit of {} m", kFarthestM);
  }
  last_known_ = {stamp.time_s, *stamp.pose};
  if (std::exchange(in_gap_, false)) gaps_.back().to = last_known_;
}

void LogBuilder::append(std::span<const float> ranges_m, const Stamp& stamp, double share_read) {
  if (isFull()) makeRoom(share_read);
  unit_check_.take(ranges_m, log_.rig());
  const double time_s = std::isfinite(stamp.time_s) ? stamp.time_s : kNoTime;
  if (step_m_ > 0 || speed_m_per_s_ > 0) return log_.append(ranges_m, steadyDistanceM(time_s), time_s);
  pass(stamp);
  if (!stamp.pose) {
    if (!std::exchange(in_gap_, true)) gaps_.push_back({.first = log_.size(), .from = last_known_});
    gaps_.back().end = log_.size() + 1;
  }
  const Pose pose = last_known_ ? last_known_->pose : Pose();
  odometry_ == OdometryKind::kDistances ? log_.append(ranges_m, pose.position.x_m, time_s)
                                        : log_.append(ranges_m, pose, time_s);
}

LoadedLog LogBuilder::finish(const Progress& progress) {
  unit_check_.finish(log_.rig());
  LoadedLog loaded{log_};
  repairUndeclaredNoEcho(loaded);
  if (step_m_ > 0 || speed_m_per_s_ > 0) return loaded;
  if (!last_known_) {
    if (!log_.rig().isLaser()) failForWantOfOdometry();
    if (!placeByScans(loaded, progress)) failForWantOfOdometry(", and its scans do not fit each other");
    return loaded;
  }
  fillPoseGaps(loaded, gaps_, progress);
  repairStuckOdometry(loaded, progress);
  repairClockwiseHeading(loaded);
  return loaded;
}

}  // namespace cairn
