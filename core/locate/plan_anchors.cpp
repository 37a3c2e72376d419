#include "core/locate/plan_anchors.h"

#include <algorithm>

#include "core/plan/placed_path.h"

namespace cairn::locate {

std::vector<Clue> cluesOf(const plan::Anchors& anchors, const plan::Frame& frame) {
  std::vector<Clue> clues;
  const auto add = [&](const plan::Start& start) { clues.push_back({start.record, poseOf(start, frame)}); };
  if (!anchors.track.empty()) add(anchors.track.front());
  for (const auto& [first, end] : anchors.unplaced) {
    const auto next = std::ranges::lower_bound(anchors.track, end, {}, &plan::Start::record);
    if (next != anchors.track.end()) add(*next);
  }
  for (const plan::Pin& pin : anchors.pins)
    clues.push_back({.record = pin.record, .pose = {frame.toWorld(pin.at)}, .sigma_rad = kPi});
  if (anchors.start) add(*anchors.start);
  std::ranges::stable_sort(clues, {}, &Clue::record);
  return clues;
}

plan::Anchors anchorsOf(const RangeLog& log, const std::vector<Estimate>& estimates, const plan::Frame& frame) {
  plan::Anchors anchors;
  for (size_t first = 0, end = 0; first < estimates.size(); first = end) {
    while (end < estimates.size() && estimates[end].isLocated() == estimates[first].isLocated()) ++end;
    if (!estimates[first].isLocated()) {
      anchors.unplaced.emplace_back(first, end);
      continue;
    }
    RangeLog odometry;
    std::vector<Pose> poses;
    for (size_t record = first; record < end; ++record) {
      odometry.append({}, log.pose(record));
      poses.push_back(estimates[record].pose);
    }
    for (plan::Start knot : plan::trackOf(odometry, poses, frame)) {
      knot.record += first;
      anchors.track.push_back(knot);
    }
  }
  return anchors;
}

}  // namespace cairn::locate
