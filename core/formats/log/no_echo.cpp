#include "core/formats/log/no_echo.h"

#include "core/common/log_survey.h"

namespace cairn {
namespace {

// A standing robot also repeats its farthest reading, but only in the few beams that point at that corner.
bool comesFromManyBeams(const RangeLog& log, float range_m) {
  std::vector<bool> gave(log.rig().sensors.size());
  for (size_t record = 0; record < log.size(); ++record) {
    const auto ranges_m = log.rangesM(record);
    for (size_t beam = 0; beam < gave.size(); ++beam) {
      if (ranges_m[beam] == range_m) gave[beam] = true;
    }
  }
  return std::ranges::count(gave, true) >= std::max<ptrdiff_t>(std::ssize(gave) / 10, 8);
}

RangeLog withReach(const RangeLog& log, double reach_m) {
  Rig rig = log.rig();
  rig.reach_m = reach_m;
  RangeLog shorter(std::move(rig));
  shorter.reserve(log.size());
  for (size_t record = 0; record < log.size(); ++record) {
    const double time_s = log.timesS().empty() ? kNoTime : log.timesS()[record];
    const Pose pose = log.pose(record);
    log.hasPoses() ? shorter.append(log.rangesM(record), pose, time_s)
                   : shorter.append(log.rangesM(record), pose.position.x_m, time_s);
  }
  return shorter;
}

}  // namespace

void dropUndeclaredNoEcho(LoadedLog& loaded) {
  const RangeLog& log = loaded.log;
  if (std::isfinite(log.noEchoM()) || !log.rig().isLaser()) return;
  const float no_echo_m = survey(log).no_echo_m;
  if (!std::isfinite(no_echo_m) || !comesFromManyBeams(log, no_echo_m)) return;
  loaded.notes.push_back(fmt::format("the largest reading, {} m, is too common to be real: it is no echo", no_echo_m));
  loaded.log = withReach(log, no_echo_m);
}

}  // namespace cairn
