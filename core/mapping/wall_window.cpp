#include "core/mapping/wall_window.h"

#include <algorithm>
#include <map>

namespace cairn::mapping {
namespace {

constexpr double kSoundingM = 0.07;
constexpr double kSoundingRad = radians(4);
constexpr size_t kFreeSoundings = 36;
constexpr size_t kFixedSoundings = 100;
constexpr size_t kAdjustEach = 6;
constexpr double kSoundingReachM = 12;

/// The drift over a metre, or a third of a radian, as measured on the Radish logs with eleven thin beams.
struct SparseDrift {
  static constexpr double kM = 0.025;
  static constexpr double kAmidClutterRad = radians(0.9);
  static constexpr double kAlongWallsRad = radians(0.2);
  static constexpr double kWideBeamFactor = 1.5;
  /// Odometry that hides a reversal is not to be trusted while it does.
  static constexpr double kReversalM = 0.1;
  static constexpr double kReversalRad = radians(4);
};

Scan scanOf(const Sounding& sounding) {
  Scan scan;
  for (const Sounding::Echo& echo : sounding.echoes) scan.push_back(echo.surfel);
  return scan;
}

}  // namespace

WallWindow::WallWindow(const Rig& rig, double beam_width_rad, const MendedOdometry& learned)
    : placer_(rig, beam_width_rad), odometry_(learned.rewound()) {
  beam_rad = beam_width_rad;
}

void WallWindow::takeNext(const RangeLog& log) {
  const size_t record = poses.size();
  poses.push_back(log.pose(record));
  if (poses.size() >= odometry_.size() + MendedOdometry::kLookAhead) judgeNext(log);
  if (soundings_.empty()) return;
  poses.back() = soundings_.back().pose.toOuter(log.pose(soundings_.back().record).toInner(log.pose(record)));
}

void WallWindow::judgeNext(const RangeLog& log) {
  const size_t record = odometry_.size();
  odometry_.takeNext(log, poses.size());
  if (record > 0 && log.motions()[record] != Motion::kJump) {
    const Pose driven = log.pose(soundings_.back().record).toInner(log.pose(record));
    if (length(driven.position) < kSoundingM && std::abs(driven.heading_rad) < kSoundingRad) return;
  }
  addSounding(log, record);
  if (++unadjusted_ == kAdjustEach) adjust(log, kFreeSoundings);
}

void WallWindow::addSounding(const RangeLog& log, size_t record) {
  Sounding sounding{record, log.pose(record)};
  for (const matching::Ray& ray : placer_.echoes(log.rangesM(record), kSoundingReachM)) {
    if (length(ray.end()) > 0.05) sounding.echoes.push_back({ray.sensor, {ray.end(), -1 * ray.direction}});
  }
  if (!soundings_.empty()) {
    sounding.step = odometry_.step(soundings_.back().record, record);
    if (log.motions()[record] == Motion::kJump) sounding.step.covariance = matching::covarianceOf(0.5, 0.5);
    sounding.pose = soundings_.back().pose.toOuter(sounding.step.pose);
  }
  soundings_.push_back(std::move(sounding));
}

void WallWindow::adjust(const RangeLog& log, size_t kept_free) {
  unadjusted_ = 0;
  // Once the newest soundings have moved, more of their echoes find their walls.
  adjustToWalls(soundings_, std::max<size_t>(settled_, 1), findWalls(soundings_), directions_);
  const std::vector<Wall> walls = findWalls(soundings_);
  adjustToWalls(soundings_, std::max<size_t>(settled_, 1), walls, directions_);
  const size_t end = std::max(settled_, soundings_.size() - std::min(kept_free, soundings_.size()));
  std::vector<double> on_walls(soundings_.size());
  for (const Wall& wall : walls) {
    if (wall.line.along_m < kLongWallM) continue;
    const auto settling = std::ranges::count_if(
        wall.members, [&](const Wall::Member& member) { return member.sounding >= settled_ && member.sounding < end; });
    directions_.add(directionOf(wall.line.normal),
                    0.05 * static_cast<double>(settling) * std::min(wall.line.along_m, 1.0));
    for (const Wall::Member& member : wall.members) on_walls[member.sounding] += std::min(wall.line.along_m, 1.0);
    std::map<size_t, size_t> by_sensor;
    size_t most = 0;
    for (const auto [sounding, echo] : wall.members)
      most = std::max(most, ++by_sensor[soundings_[sounding].echoes[echo].sensor]);
    agreement_ +=
        static_cast<double>(settling) * (1 - static_cast<double>(most) / static_cast<double>(wall.members.size()));
  }
  for (; settled_ < end; ++settled_) settle(log, settled_, on_walls[settled_]);
  const size_t dropped = settled_ - std::min(settled_, kFixedSoundings);
  soundings_.erase(soundings_.begin(), soundings_.begin() + static_cast<ptrdiff_t>(dropped));
  settled_ -= dropped;
}

void WallWindow::settle(const RangeLog& log, size_t index, double on_walls) {
  const Sounding& sounding = soundings_[index];
  Keyframe keyframe{sounding.record, sounding.pose, scanOf(sounding), sounding.step.covariance};
  poses[sounding.record] = sounding.pose;
  if (index > 0) {
    const Sounding& before = soundings_[index - 1];
    const Pose step = before.pose.toInner(sounding.pose);
    odometry_.learn(before.record, sounding.record, step);
    directions_.fade(length(step.position));
    constexpr double kEnoughOnWalls = 5;
    const double drift_rad =
        std::lerp(SparseDrift::kAmidClutterRad, SparseDrift::kAlongWallsRad, std::min(on_walls / kEnoughOnWalls, 1.0));
    const double factor = beam_rad > 0 ? SparseDrift::kWideBeamFactor : 1;
    keyframe.drift_covariance = matching::covarianceOf(factor * SparseDrift::kM, factor * drift_rad) *
                                (0.01 + length(step.position) + 3 * std::abs(step.heading_rad));
    if (odometry_.isReversed(sounding.record) != odometry_.isReversed(before.record))
      keyframe.drift_covariance += matching::covarianceOf(SparseDrift::kReversalM, SparseDrift::kReversalRad);
    if (log.motions()[sounding.record] == Motion::kJump) keyframe.drift_covariance += sounding.step.covariance;
    for (size_t record = before.record + 1; record < sounding.record; ++record) {
      const Pose from_before = before.pose.toOuter(odometry_.step(before.record, record).pose);
      const Pose from_after = sounding.pose.toOuter(odometry_.step(record, sounding.record).pose.toInner(Pose{}));
      const double share =
          static_cast<double>(record - before.record) / static_cast<double>(sounding.record - before.record);
      poses[record] = blended(from_before, from_after, log.motions()[sounding.record] == Motion::kJump ? 0 : share);
    }
  }
  keyframes.push_back(std::move(keyframe));
}

void WallWindow::finish(const RangeLog& log) {
  if (poses.empty()) return;
  while (odometry_.size() < poses.size()) judgeNext(log);
  if (soundings_.back().record + 1 < poses.size()) addSounding(log, poses.size() - 1);
  adjust(log, 0);
}

}  // namespace cairn::mapping
