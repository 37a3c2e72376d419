#include "core/formats/log/scan_poses.h"

#include "core/formats/log/rewriting.h"
#include "core/matching/scan_odometry.h"

namespace cairn {
namespace {

constexpr size_t kScansToCompare = 20;
constexpr float kChangedViewM = 0.2F;
constexpr double kLeastDriveM = 0.5;

// Far quicker than matching, and so spares a robot that really stands.
bool viewChanges(const RangeLog& log) {
  const auto first_m = log.rangesM(0);
  for (size_t record = 0; record < log.size(); record += log.size() / kScansToCompare + 1) {
    const auto ranges_m = log.rangesM(record);
    size_t changed = 0;
    for (size_t i = 0; i < first_m.size(); ++i) changed += std::abs(ranges_m[i] - first_m[i]) > kChangedViewM ? 1 : 0;
    if (5 * changed > first_m.size()) return true;
  }
  return false;
}

bool adoptScanPoses(LoadedLog& loaded, const ScanPoses& matched, std::string_view cause) {
  const size_t records = loaded.log.size();
  if (2 * matched.lost >= records) return false;
  loaded.log = rewritten(loaded.log, loaded.log.rig(), true,
                         [&](RecordDraft& draft) { draft.pose = matched.poses[draft.record]; });
  loaded.notes.push_back(fmt::format("{}, so the poses come from matching the scans", cause));
  if (50 * matched.unconstrained > records) {
    loaded.notes.push_back(
        fmt::format("in {} of {} scans the walls do not show how far the robot moved; lengths there may be wrong",
                    matched.unconstrained, records));
  }
  return true;
}

}  // namespace

ScanPoses posesFromScans(const RangeLog& log, size_t first, size_t end, std::span<const Pose> guesses,
                         const Progress& progress) {
  ScanPoses matched;
  matching::ScanOdometry odometry(log.rig());
  for (size_t i = 0; i < end - first; ++i) {
    if (i % 64 == 0) progress.report(static_cast<double>(i) / static_cast<double>(end - first));
    const auto guess = guesses.empty() ? std::nullopt : std::optional(guesses[i]);
    matched.poses.push_back(odometry.take(log.rangesM(first + i), guess));
    matched.lost += odometry.isTracking() ? 0 : 1;
    matched.unconstrained += odometry.isConstrained() ? 0 : 1;
  }
  return matched;
}

bool placeByScans(LoadedLog& loaded, const Progress& progress) {
  return adoptScanPoses(loaded, posesFromScans(loaded.log, 0, loaded.log.size(), {}, progress),
                        "the log has no odometry");
}

void repairStuckOdometry(LoadedLog& loaded, const Progress& progress) {
  const RangeLog& log = loaded.log;
  const bool stands = log.lengthM() < Odometer::kJitterM && std::ranges::count(log.motions(), Motion::kJump) == 0;
  if (!stands || !log.rig().isLaser() || !viewChanges(log)) return;
  const ScanPoses matched = posesFromScans(log, 0, log.size(), {}, progress);
  if (std::ranges::any_of(matched.poses, [](const Pose& pose) { return length(pose.position) > kLeastDriveM; })) {
    adoptScanPoses(loaded, matched, "the odometry never moves");
  }
}

}  // namespace cairn
