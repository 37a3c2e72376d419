#include "core/formats/log/pose_table.h"

#include "core/common/odometer.h"
#include "core/formats/log/pose_columns.h"

namespace cairn {
namespace {

constexpr size_t kMostTablePoses = 50'000'000;

}  // namespace

Pose Course::through(Point position) {
  if (!last_) last_ = {position, 0};
  if (const Point step = position - last_->position; length(step) >= Odometer::kJitterM) {
    last_ = {position, directionOf(step)};
  }
  return {position, last_->heading_rad};
}

PoseTable PoseTable::read(const Path& log, const LogOptions& options) {
  PoseTable read{options.poseFileFor(log)};
  LineReader lines(read.path);
  TableReader table(lines,
                    [](const Heading& heading) { return PoseColumns::knows(heading) || isTimeHeading(heading); });
  if (!options.pose_columns.empty()) table.rename(options.pose_columns);
  const PoseColumns columns(table);
  const auto time = findTime(table);
  if (!time || !columns.hasPosition()) {
    table.failInHeader(
        "a table of poses needs a time, x and y. If it does not name them, say what its columns hold (--pose-columns "
        "time_s,x_m,y_m,heading_deg)");
  }
  table.skipStatusLines();
  std::vector<TimedPose> poses;
  while (table.next()) {
    if (poses.size() == kMostTablePoses) lines.fail(fmt::format("more than the limit of {} rows", kMostTablePoses));
    if (const auto pose = columns.read(table)) poses.push_back({table.required(*time), *pose});
  }
  if (poses.empty()) throw Error("{}: there are no poses in it", read.path.string());
  std::ranges::stable_sort(poses, {}, &TimedPose::time_s);
  for (const TimedPose& pose : poses) read.track.append(pose);
  read.has_headings = columns.hasHeading();
  return read;
}

}  // namespace cairn
