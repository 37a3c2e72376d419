#include "core/formats/log/pose_gaps.h"

#include <array>

#include "core/formats/log/rewriting.h"
#include "core/formats/log/scan_poses.h"

namespace cairn {
namespace {

constexpr double kBriefGapS = 1;
constexpr size_t kBriefGapRecords = 5;
constexpr double kShortGapM = 0.5;
constexpr double kStraightGapRad = radians(20);
// Scans before a gap give the matcher its first map.
constexpr size_t kRecordsOfRunUp = 5;

enum class Filling { kBrief, kBetween, kByScans, kUnknown };

double recordTimeS(const RangeLog& log, size_t record) { return log.timesS().empty() ? kNoTime : log.timesS()[record]; }

// Odometry that falls silent and comes back at zero was restarted, and says nothing about the way between.
bool isRestart(const PoseGap& gap) {
  return gap.from && gap.to &&
         Odometer::endsAtOrigin(gap.to->pose, length(gap.to->pose.position - gap.from->pose.position));
}

bool isBrief(const RangeLog& log, const PoseGap& gap) {
  const double duration_s = (gap.to ? gap.to->time_s : recordTimeS(log, gap.end - 1)) -
                            (gap.from ? gap.from->time_s : recordTimeS(log, gap.first));
  return std::isnan(duration_s) ? gap.end - gap.first <= kBriefGapRecords : duration_s <= kBriefGapS;
}

bool isStraight(const PoseGap& gap) {
  if (!gap.from || !gap.to) return false;
  const Pose moved = gap.from->pose.toInner(gap.to->pose);
  const double off_course_rad = std::remainder(directionOf(moved.position), kPi);
  return std::abs(moved.heading_rad) < kStraightGapRad &&
         (length(moved.position) < kShortGapM || std::abs(off_course_rad) < kStraightGapRad);
}

void interpolateGap(const RangeLog& log, const PoseGap& gap, std::vector<Pose>& poses) {
  const TimedPose from = gap.from.value_or(gap.to.value_or(TimedPose()));
  const TimedPose to = gap.to.value_or(from);
  for (size_t record = gap.first; record < gap.end; ++record) {
    double share = (recordTimeS(log, record) - from.time_s) / (to.time_s - from.time_s);
    if (!(share >= 0 && share <= 1)) {
      share = static_cast<double>(record - gap.first + 1) / static_cast<double>(gap.end - gap.first + 1);
    }
    poses[record] = poseBetween(from.pose, to.pose, share);
  }
}

// The scans give the shape of the way, and the odometry at both ends pins it down.
bool bridgeByScans(const RangeLog& log, const PoseGap& gap, std::vector<Pose>& poses, const Progress& progress) {
  const bool has_start = gap.from && gap.first > 0;
  const bool has_end = gap.to && gap.end < log.size();
  if (!has_start && !has_end) return false;
  const size_t first = gap.first - std::min(gap.first, kRecordsOfRunUp);
  const size_t end = gap.end + (has_end ? 1 : 0);
  const auto guesses = isStraight(gap) ? std::span(poses).subspan(first, end - first) : std::span<Pose>();
  const ScanPoses matched = posesFromScans(log, first, end, guesses, progress);
  if (10 * matched.lost > end - first) return false;
  const size_t pinned = has_start ? gap.first - 1 : gap.end;
  const Pose origin = poses[pinned];
  const auto on_odometry = [&](size_t record) {
    return origin.toOuter(matched.poses[pinned - first].toInner(matched.poses[record - first]));
  };
  Pose miss;
  if (has_start && has_end) {
    const Pose reached = on_odometry(gap.end);
    miss = {poses[gap.end].position - reached.position, wrapped(poses[gap.end].heading_rad - reached.heading_rad)};
    if (length(miss.position) > kShortGapM + 0.2 * length(reached.position - origin.position)) return false;
  }
  for (size_t record = gap.first; record < gap.end; ++record) {
    const double share = static_cast<double>(record - gap.first + 1) / static_cast<double>(gap.end - gap.first + 1);
    const Pose pose = on_odometry(record);
    poses[record] = {pose.position + share * miss.position, wrapped(pose.heading_rad + share * miss.heading_rad)};
  }
  return true;
}

void noteGaps(LoadedLog& loaded, std::span<const PoseGap> gaps, const std::vector<Filling>& fillings) {
  constexpr std::array kOutcomes = {
      std::pair(Filling::kBetween, "they are placed between their neighbours"),
      std::pair(Filling::kByScans, "they are placed by matching their scans"),
      std::pair(Filling::kUnknown, "their places are unknown, so their readings are left out")};
  for (const auto& [filling, outcome] : kOutcomes) {
    size_t count = 0;
    size_t first = 0;
    for (size_t i = 0; i < gaps.size(); ++i) {
      if (fillings[i] != filling) continue;
      if (count == 0) first = gaps[i].first;
      count += gaps[i].end - gaps[i].first;
    }
    if (count == 0) continue;
    loaded.notes.push_back(
        fmt::format("{} records lack odometry, the first being record {}; {}", count, first, outcome));
  }
}

}  // namespace

void fillPoseGaps(LoadedLog& loaded, std::span<const PoseGap> gaps, const Progress& progress) {
  if (gaps.empty()) return;
  const RangeLog log = loaded.log;
  std::vector<Pose> poses(log.size());
  for (size_t record = 0; record < log.size(); ++record) poses[record] = log.pose(record);
  std::vector<bool> restarted(log.size() + 1);
  std::vector<PoseGap> bounded(gaps.begin(), gaps.end());
  for (PoseGap& gap : bounded) {
    restarted[gap.end] = isRestart(gap);
    if (restarted[gap.end]) gap.to.reset();
    interpolateGap(log, gap, poses);
  }
  const bool has_scans = log.hasPoses() && log.rig().isLaser();
  std::vector<Filling> fillings;
  std::vector<bool> unknown(log.size());
  for (const PoseGap& gap : bounded) {
    const Filling filling = isBrief(log, gap) ? Filling::kBrief
                            : has_scans && bridgeByScans(log, gap, poses, progress.step(fillings.size(), gaps.size()))
                                ? Filling::kByScans
                            : isStraight(gap) ? Filling::kBetween
                                              : Filling::kUnknown;
    fillings.push_back(filling);
    for (size_t record = gap.first; record < gap.end; ++record) unknown[record] = filling == Filling::kUnknown;
  }
  loaded.log = rewritten(log, log.rig(), log.hasPoses(), [&](RecordDraft& draft) {
    draft.pose = poses[draft.record];
    draft.after_jump = restarted[draft.record];
    if (unknown[draft.record]) std::ranges::fill(draft.ranges_m, kNoReading);
  });
  noteGaps(loaded, gaps, fillings);
}

}  // namespace cairn
