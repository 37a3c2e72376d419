#include "core/plan/placed_path.h"

#include <algorithm>

#include "core/matching/uncertain_pose.h"
#include "core/plan/bending.h"

namespace cairn::plan {
namespace {

using matching::blended;

double shareBetween(double from, double to, double value) { return to > from ? (value - from) / (to - from) : 0; }

}  // namespace

std::vector<PinnedPose> pinnedPosesOf(const RangeLog& log, const Anchors& anchors, const Frame& frame) {
  Anchors all = anchors;
  if (anchors.start) all.setPin(*anchors.start);
  std::vector<PinnedPose> pinned;
  for (const Pin& pin : all.pins) {
    if (pin.record >= log.size()) break;
    pinned.push_back({pin.record, frame.toWorld(pin.at)});
    if (anchors.start && pin.record == anchors.start->record)
      pinned.back().heading_rad = anchors.start->heading_rad + frame.origin.heading_rad;
  }
  return pinned;
}

PlacedPath PlacedPath::of(const RangeLog& log, const Anchors& anchors, const Frame& frame) {
  PlacedPath path(log, {});
  path.unplaced_ = anchors.unplaced;
  for (const Start& knot : anchors.track) {
    if (knot.record < log.size()) path.knots_.push_back({knot.record, poseOf(knot, frame)});
  }
  const std::vector<PinnedPose> pinned = pinnedPosesOf(log, anchors, frame);
  if (pinned.empty()) return path;
  const Bend bend = bendThrough(path, pinned);
  // Before the first pin and after the last, the track goes on rigidly.
  std::vector<Knot> knots = bend.knots;
  for (const Knot& knot : path.knots_) {
    const Knot& end = knot.record < bend.knots.front().record ? bend.knots.front() : bend.knots.back();
    if (knot.record < bend.knots.front().record || knot.record > end.record)
      knots.push_back({knot.record, end.pose.toOuter(path.pose(end.record).toInner(knot.pose))});
  }
  std::ranges::sort(knots, {}, &Knot::record);
  path.knots_ = std::move(knots);
  path.bending_ = bend.summary;
  return path;
}

std::vector<Start> trackOf(const RangeLog& log, const std::vector<Pose>& poses, const Frame& frame) {
  std::vector<Start> track;
  for (size_t record = 0; record < poses.size(); ++record) {
    const Pose& pose = poses[record];
    if (record > 0 && record + 1 < poses.size()) {
      const size_t last = track.back().record;
      const Pose miss = poses[last].toOuter(log.pose(last).toInner(log.pose(record))).toInner(pose);
      if (length(miss.position) + std::abs(miss.heading_rad) < 0.05 && length(pose.position - poses[last].position) < 1)
        continue;
    }
    const Pixel at = frame.toPixel(pose.position);
    track.push_back(
        {{record, {rounded(at.x, 2), rounded(at.y, 2)}}, rounded(pose.heading_rad - frame.origin.heading_rad, 4)});
  }
  return track;
}

Pose PlacedPath::pose(size_t record) const {
  const Pose own = log_.pose(record);
  if (knots_.empty()) return own;
  const auto seen_from = [&](const Knot& knot) { return knot.pose.toOuter(log_.pose(knot.record).toInner(own)); };
  const auto next = std::ranges::upper_bound(knots_, record, {}, &Knot::record);
  if (next == knots_.begin()) return seen_from(knots_.front());
  if (next == knots_.end()) return seen_from(knots_.back());
  const Column<double>& travel_m = log_.travelM();
  return blended(seen_from(next[-1]), seen_from(*next),
                 shareBetween(travel_m[next[-1].record], travel_m[next->record], travel_m[record]));
}

bool PlacedPath::isUnplacedAfter(double travel_m) const {
  if (unplaced_.empty() || log_.empty()) return false;
  const size_t record = nearestIndex(log_.travelM(), travel_m);
  return std::ranges::any_of(unplaced_, [&](const auto& span) { return record >= span.first && record < span.second; });
}

Pose PlacedPath::poseAfter(double travel_m) const {
  const Column<double>& all_m = log_.travelM();
  const auto next = static_cast<size_t>(std::ranges::lower_bound(all_m, travel_m) - all_m.begin());
  if (next == 0 || next == all_m.size()) return pose(std::min(next, all_m.size() - 1));
  return blended(pose(next - 1), pose(next), shareBetween(all_m[next - 1], all_m[next], travel_m));
}

Table poseTable(const PlacedPath& path, size_t end) {
  return {{"record", "x_m", "y_m", "heading_deg"}, end, [path](size_t record) -> Table::Row {
            const Pose pose = path.pose(record);
            return {record, rounded(pose.position.x_m, 4), rounded(pose.position.y_m, 4),
                    rounded(degrees(pose.heading_rad), 3)};
          }};
}

}  // namespace cairn::plan
