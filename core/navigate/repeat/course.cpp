#include "core/navigate/repeat/course.h"

#include <algorithm>

namespace cairn::route {
namespace {

// A tighter curve than this was a turn on the spot.
constexpr double kTightestRadPerM = 4;
constexpr double kShortestStepM = 0.01;
constexpr double kShortestLegM = 0.08;
constexpr double kSameSpeedShare = 0.2;
constexpr double kSameCurvatureRadPerM = 0.2;

Pose turnedRound(const Pose& pose) { return pose.toOuter(Pose{{}, kPi}); }

void extend(Leg& leg, const Pose& pose, double speed_m_per_s) {
  const Pose step = leg.poses.back().toInner(pose);
  const double step_m = length(step.position);
  const Behaviour taught{speed_m_per_s, step.heading_rad / step_m};
  const double from_m = leg.lengthM();
  leg.poses.push_back(pose);
  leg.along_m.push_back(from_m + step_m);
  const auto is_like = [&](const Behaviour& so_far) {
    return std::abs(taught.speed_m_per_s - so_far.speed_m_per_s) <= kSameSpeedShare * so_far.speed_m_per_s &&
           std::abs(taught.curvature_rad_per_m - so_far.curvature_rad_per_m) <= kSameCurvatureRadPerM;
  };
  if (leg.stretches.empty() || !is_like(leg.stretches.back().behaviour))
    leg.stretches.push_back({from_m, from_m, taught});
  Stretch& stretch = leg.stretches.back();
  stretch.to_m = leg.lengthM();
  const double share = step_m / (stretch.to_m - stretch.from_m);
  stretch.behaviour = {std::lerp(stretch.behaviour.speed_m_per_s, taught.speed_m_per_s, share),
                       std::lerp(stretch.behaviour.curvature_rad_per_m, taught.curvature_rad_per_m, share)};
}

}  // namespace

Pose Leg::poseAt(double at_m) const {
  const auto next =
      static_cast<size_t>(std::lower_bound(along_m.begin() + 1, along_m.end() - 1, at_m) - along_m.begin());
  const double share = (at_m - along_m[next - 1]) / (along_m[next] - along_m[next - 1]);
  return between(poses[next - 1], poses[next], std::clamp(share, 0.0, 1.0));
}

Behaviour Leg::behaviourAt(double at_m, double blend_m) const {
  const double middle_m = std::clamp(at_m, 0.0, lengthM());
  const double from_m = std::max(middle_m - blend_m / 2, 0.0);
  const double to_m = std::min(middle_m + blend_m / 2, lengthM());
  Behaviour mean;
  for (auto stretch = std::ranges::upper_bound(stretches, from_m, {}, &Stretch::to_m);
       stretch != stretches.end() && stretch->from_m < to_m; ++stretch) {
    const double share = (std::min(stretch->to_m, to_m) - std::max(stretch->from_m, from_m)) / (to_m - from_m);
    mean.speed_m_per_s += share * stretch->behaviour.speed_m_per_s;
    mean.curvature_rad_per_m += share * stretch->behaviour.curvature_rad_per_m;
  }
  return mean;
}

std::vector<Leg> courseBetween(const Chain& chain, double from_m, double to_m, double untimed_speed_m_per_s) {
  // Each pose, with the speed at which it was reached when taught.
  std::vector<std::pair<Pose, double>> path;
  const auto speed_at = [&](size_t node) {
    const double taught_m_per_s = chain.route().nodes[std::max<size_t>(node, 1)].speed_m_per_s;
    return taught_m_per_s > 0 ? taught_m_per_s : untimed_speed_m_per_s;
  };
  const auto [low_m, high_m] = std::minmax(from_m, to_m);
  path.emplace_back(chain.poseAt(low_m), speed_at(chain.nodeAt(low_m)));
  for (size_t node = chain.nodeAt(low_m); node < chain.nodeAt(high_m); ++node)
    path.emplace_back(chain.pose(node), speed_at(node));
  path.emplace_back(chain.poseAt(high_m), speed_at(chain.nodeAt(high_m)));
  const bool goes_back = to_m < from_m;
  if (goes_back) std::ranges::reverse(path);

  std::vector<Leg> legs;
  bool is_under_way = false;
  bool was_against_heading = false;
  Pose last = path.front().first;
  for (const auto& [pose, speed_m_per_s] : path) {
    const Pose step = last.toInner(pose);
    const double step_m = length(step.position);
    const bool spins = std::abs(step.heading_rad) > kTightestRadPerM * std::max(step_m, kShortestStepM);
    if (!spins && step_m < kShortestStepM) continue;
    const bool against_heading = step.position.x_m < 0;
    const auto travelling = [&](const Pose& one) { return against_heading ? turnedRound(one) : one; };
    if (!spins && (!is_under_way || against_heading != was_against_heading)) {
      legs.push_back({.poses = {travelling(last)}, .along_m = {0}, .reverses = against_heading && !goes_back});
    }
    if (!spins) extend(legs.back(), travelling(pose), speed_m_per_s);
    is_under_way = !spins;
    was_against_heading = against_heading;
    last = pose;
  }
  std::erase_if(legs, [](const Leg& leg) { return leg.lengthM() < kShortestLegM; });
  return legs;
}

}  // namespace cairn::route
