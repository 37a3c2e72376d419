#include "core/route/atlas.h"

#include <algorithm>

#include "core/route/evidence/models.h"
#include "core/route/taught_walls.h"

namespace cairn::route {
namespace {

constexpr double kShortestLoopM = 4;
constexpr double kWidestSeamM = 0.7;
constexpr double kSeamTurnRad = radians(35);
constexpr double kLeftPathM = 0.9;
constexpr double kOnPathM = 0.6;
constexpr double kLongestShortcutM = 40;
// A route that is searched as quickly as a floor of offices.
constexpr double kUsualRouteM = 150;

/// How far the chain drifts from the truth over some metres: about the worst of four real robots.
locate::Spread driftOver(const Route& route, double apart_m) {
  return route.rig.isLaser() ? locate::Spread{0.02 * apart_m, 0, radians(0.2) * apart_m}
                             : locate::Spread{0.06 * apart_m, 0, radians(1) * apart_m};
}

class RouteMap final : public locate::Map {
 public:
  RouteMap(AtlasPointer atlas, double width_m)
      : atlas_(std::move(atlas)), chain_(&atlas_->chain()), width_m_(width_m) {}

  [[nodiscard]] size_t nodeNear(const Pose& pose, size_t node) const override {
    const size_t nearest = chain_->nearestNode(pose, node);
    if (length(chain_->pose(nearest).position - pose.position) < kLeftPathM) return nearest;
    // A robot that passes a room which the teacher went into is on the route still, farther along.
    const size_t last = chain_->nodeAt(chain_->routeM(nearest) + kLongestShortcutM);
    for (size_t other = nearest; other < last; other += 3) {
      const Pose& taught = chain_->pose(other);
      const Point offset = taught.position - pose.position;
      if (dot(offset, offset) < kOnPathM * kOnPathM &&
          std::abs(wrapped(taught.heading_rad - pose.heading_rad)) < kSeamTurnRad)
        return chain_->nearestNode(pose, other);
    }
    return nearest;
  }
  [[nodiscard]] bool holds(size_t node, const Pose& pose) const override {
    return chain_->positionOf(pose, node).distance_m <= width_m_;
  }

  // Robots mostly keep near the taught path and face along it. On a loop, one is more likely about to drive it than
  // just done.
  [[nodiscard]] Prior priorOf(size_t node, const Pose& pose) const override {
    const PathPosition position = chain_->positionOf(pose, node);
    const double astray_m = std::max(0.0, position.distance_m - 0.5);
    const double facing_back = std::clamp(std::abs(position.turned_rad) - 0.7, 0.0, 1.0);
    const bool is_done = atlas_->isLoop() && position.route_m > chain_->route().lengthM() - 1;
    return {2 * astray_m + 2 * facing_back + (is_done ? 2 : 0), astray_m + 0.15 * facing_back};
  }

  [[nodiscard]] Pose carried(const Pose& pose, size_t from, size_t to) const override {
    if (!isAcrossSeam(from, to)) return pose;
    const Pose& end = chain_->poses().back();
    const Pose& seam = atlas_->seam().value();
    return from > to ? seam.toOuter(end.toInner(pose)) : end.toOuter(seam.toInner(pose));
  }

  [[nodiscard]] locate::Spread driftBetween(size_t one, size_t other) const override {
    const double apart_m = std::abs(chain_->routeM(one) - chain_->routeM(other));
    if (chain_->isStraight()) return {};
    if (isAcrossSeam(one, other)) return {0.3};
    const locate::Spread drift = driftOver(chain_->route(), apart_m);
    // More would take the next door for the same one.
    return {std::min(drift.along_m, 1.2), 0, std::min(drift.turn_rad, radians(30))};
  }

  [[nodiscard]] bool isStraight() const override { return chain_->isStraight(); }
  [[nodiscard]] double errorM() const override { return 0.025; }
  [[nodiscard]] double searchCost() const override { return chain_->route().lengthM() / kUsualRouteM; }

 private:
  [[nodiscard]] bool isAcrossSeam(size_t one, size_t other) const {
    return atlas_->isLoop() && std::abs(chain_->routeM(one) - chain_->routeM(other)) > chain_->route().lengthM() / 2;
  }

  AtlasPointer atlas_;
  const Chain* chain_;
  double width_m_;
};

}  // namespace

AtlasPointer Atlas::of(RoutePointer route, bool straight, const Progress& progress) {
  return std::make_shared<const Atlas>(std::move(route), straight, progress);
}

Atlas::Atlas(RoutePointer route, bool straight, const Progress& progress) : chain_(std::move(route), straight) {
  if (chain_.isStraight()) return;
  if (chain_.route().scanCount() > 0) walls_ = std::make_unique<TaughtWalls>(chain_, progress);
  seam_ = findSeam();
}

Atlas::~Atlas() = default;

locate::SensorModels Atlas::sensorModels(const Rig& rig, const Settings& settings) const {
  locate::SensorModels models;
  if (settings.use_ranges && !rig.sensors.empty() && route().scanCount() > 0)
    models[locate::kRanges] = walls_ ? rangeModel(*walls_, rig) : profileModel(chain_, rig);
  if (settings.use_ahead && route().forwardViewCount() > 0) models[locate::kAhead] = forwardModel(chain_);
  if (chain_.isStraight()) return models;
  if (settings.use_panoramas && route().skylineCount() > 0) models[locate::kPanorama] = panoramaModel(chain_);
  if (settings.use_stereo && route().beaconCount() > 0) models[locate::kStereo] = stereoModel(chain_);
  return models;
}

// Odometry must allow that the ends meet. Then the last readings are held against the start, from several poses there.
std::optional<Pose> Atlas::findSeam() const {
  constexpr double kLeastAgreement = 0.6;
  const double length_m = route().lengthM();
  const Pose& start = chain_.pose(0);
  const Pose& end = chain_.poses().back();
  const Pose gap = start.toInner(end);
  const locate::Spread drift = driftOver(route(), length_m);
  if (length_m < kShortestLoopM ||
      length(gap.position) > kWidestSeamM + drift.along_m + drift.turn_rad * length_m / 20 ||
      std::abs(gap.heading_rad) > kSeamTurnRad + drift.turn_rad) {
    return std::nullopt;
  }
  std::optional<Pose> seam;
  double best = 0;
  for (const auto& model : sensorModels(route().rig, {})) {
    std::unique_ptr<locate::Evidence> evidence;
    size_t node = chain_.size();
    while (model && !evidence && node > 0 && chain_.routeM(--node) > length_m - kWidestSeamM) {
      const Node& last = route().nodes[node];
      const std::vector<float> silence(route().rig.sensors.size(), kNoReading);
      evidence = model->see({{}, last.ranges_m.empty() ? silence : last.ranges_m, &last.views});
    }
    if (!evidence) continue;
    for (const double along_m : {0.0, -0.3, 0.3, -0.6, 0.6}) {
      for (const double side_m : {0.0, -0.3, 0.3}) {
        for (const double turn_deg : {0, -12, 12, -24, 24}) {
          const Pose guess = start.toOuter(Pose{{along_m, side_m}, radians(turn_deg)});
          locate::PoseGaussian pose{guess.toOuter(end.toInner(chain_.pose(node))),
                                    locate::Candidate::kUsualSpread.covariance()};
          const locate::Likelihood fit = evidence->absorb(0, pose);
          // In a bare corridor all fit alike, and the nearest to the start is taken.
          const double merit = fit.agreement - 0.1 * length(pose.mean.position - start.position);
          if (fit.agreement < kLeastAgreement || merit <= best) continue;
          best = merit;
          seam = pose.mean.toOuter(chain_.pose(node).toInner(end));
        }
      }
    }
  }
  return seam;
}

std::shared_ptr<const locate::Map> mapOf(AtlasPointer atlas, double width_m) {
  return std::make_shared<const RouteMap>(std::move(atlas), width_m);
}

}  // namespace cairn::route
