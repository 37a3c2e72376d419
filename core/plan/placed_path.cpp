#include "core/plan/placed_path.h"

#include "core/matching/uncertain_pose.h"
#include "core/plan/bending.h"

namespace cairn::plan {
namespace {

using matching::blended;

double shareBetween(double from, double to, double value) { return to > from ? (value - from) / (to - from) : 0; }

}  // namespace

std::vector<Fix> fixesOf(const RangeLog& log, const Anchors& anchors, const Frame& frame) {
  Anchors all = anchors;
  if (anchors.start) all.setPin(*anchors.start);
  std::vector<Fix> fixes;
  for (const Pin& pin : all.pins) {
    if (pin.record >= log.size()) break;
    fixes.push_back({pin.record, frame.toWorld(pin.at)});
    if (anchors.start && pin.record == anchors.start->record)
      fixes.back().heading_rad = anchors.start->heading_rad + frame.origin.heading_rad;
  }
  return fixes;
}

PlacedPath PlacedPath::of(const RangeLog& log, const Anchors& anchors, const Frame& frame) {
  return {log, bendThrough(log, fixesOf(log, anchors, frame))};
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
