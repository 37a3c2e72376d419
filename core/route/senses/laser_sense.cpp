#include <algorithm>
#include <utility>

#include "core/route/senses/senses.h"

namespace cairn::route {
namespace {

constexpr double kEchoSpacingM = 0.12;
constexpr size_t kEchoesToWeigh = 48;
constexpr size_t kRaysToJudge = 96;
constexpr size_t kFewestEchoes = 5;

constexpr double kLaserToleranceM = 0.08;
constexpr double kScorePerEcho = 0.8;
constexpr double kOnWallM = 0.07;
constexpr double kWeightOfUnknown = 0.4;
constexpr double kLaserSupportPerM = 40;
constexpr double kLookalikeAgreement = 0.7;

// Plain walls fit in any corridor of the same width; jambs, corners and furniture fit only in the taught one. So the
// more of those a scan matches, the more of it may differ.
constexpr double kOutOfLineM = 0.04;
constexpr double kMisfitAllowed = 0.06;
constexpr double kMisfitAllowedPerDetail = 0.3;
constexpr double kLaserProofPerM = 200;

/// Whether the ray ends out of line with its neighbours.
bool showsDetail(const std::vector<matching::Ray>& rays, size_t index) {
  if (index == 0 || index + 1 == rays.size()) return false;
  const Point before = rays[index - 1].end();
  const Point chord = rays[index + 1].end() - before;
  return std::abs(cross(chord, rays[index].end() - before)) > kOutOfLineM * length(chord);
}

/// Where the ray goes through a taught wall, well short of its own end.
std::optional<Point> piercedWall(const LocalMap& map, const matching::Ray& ray) {
  constexpr double kInWallM = 0.04;
  const double clear_m = 0.95 * ray.range_m - 0.35;
  for (double along_m = 0.2; along_m < clear_m;) {
    const double gap_m = map.wallDistanceM(ray.at(along_m));
    if (gap_m < kInWallM && !map.isFree(ray.at(along_m))) return ray.at(along_m);
    along_m += std::max(gap_m - kInWallM / 2, kInWallM);
  }
  return std::nullopt;
}

class LaserEvidence final : public Evidence {
 public:
  LaserEvidence(const RangeMaps& maps, const std::vector<matching::Ray>& rays, const std::vector<Point>& echoes)
      : maps_(&maps),
        rays_(matching::evenlyChosen(rays, kRaysToJudge)),
        echoes_(matching::evenlyChosen(echoes, kEchoesToWeigh)) {
    for (const Point echo : echoes_) tolerances_m_.push_back(kLaserToleranceM + 0.01 * length(echo));
  }

  void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const override {
    const LocalMap& map = maps_->at(node);
    for (size_t i = 0; i < poses.size(); ++i) {
      const matching::Transform robot(map.frame().toInner(poses[i]));
      for (size_t k = 0; k < echoes_.size(); ++k) {
        scores[i] += kScorePerEcho * closeness(map.wallDistanceM(robot.toOuter(echoes_[k])), tolerances_m_[k]);
      }
    }
  }

  [[nodiscard]] Verdict judge(size_t node, const Pose& pose) const override {
    const LocalMap& map = maps_->at(node);
    const matching::Transform robot(map.frame().toInner(pose));
    const matching::Transform outer(map.frame());
    Verdict verdict;
    double matched = 0;
    double details = 0;
    double opposed = 0;
    double unknown = 0;
    std::optional<Point> last_pierced;
    for (size_t i = 0; i < rays_.size(); ++i) {
      const matching::Ray ray = robot.toOuter(rays_[i]);
      const double gap_m = map.wallDistanceM(ray.end());
      if (ray.echoes && gap_m < kOnWallM + 0.01 * ray.range_m) {
        ++matched;
        if (showsDetail(rays_, i)) ++details;
      } else if (const auto wall = piercedWall(map, ray)) {
        ++opposed;
        // One beam alone may have grazed a corner.
        const auto before = std::exchange(last_pierced, wall);
        if (before && length(*before - *wall) < 0.4)
          verdict.differences.push_back({outer.toOuter(*wall), Difference::Kind::kVanished});
      } else if (ray.echoes && map.isFree(ray.end())) {
        ++opposed;
        if (gap_m > 0.25) verdict.differences.push_back({outer.toOuter(ray.end()), Difference::Kind::kAppeared});
      } else if (ray.echoes) {
        ++unknown;
      }
    }
    const double misfit = opposed + kWeightOfUnknown * unknown;
    const double excess = (misfit - kMisfitAllowedPerDetail * details) / (matched + opposed + unknown + 1);
    if (maps_->holdFineDetail()) verdict.proof = Proof{kLaserProofPerM * (kMisfitAllowed - excess)};
    verdict.agreement = matched / (matched + misfit + 1);
    verdict.support_per_m = kLaserSupportPerM * (verdict.agreement - kLookalikeAgreement);
    // Corridors agree with each other more than half, so a shortfall says more than a surplus.
    if (verdict.support_per_m < 0) verdict.support_per_m *= 2;
    return verdict;
  }

  [[nodiscard]] std::vector<Candidate> propose(double from_m, double to_m) const override {
    return maps_->propose(echoes_, from_m, to_m);
  }

 private:
  const RangeMaps* maps_;
  std::vector<matching::Ray> rays_;
  std::vector<Point> echoes_;
  std::vector<double> tolerances_m_;
};

class LaserSense final : public Sense {
 public:
  LaserSense(const RangeMaps& maps, const Rig& rig) : maps_(&maps), beams_(rig) {}

  std::unique_ptr<Evidence> see(const Observation& observation) override {
    const std::vector<matching::Ray> rays = thinned(beams_.rays(observation.ranges_m), kEchoSpacingM);
    std::vector<Point> echoes;
    for (const matching::Ray& ray : rays) {
      if (ray.echoes) echoes.push_back(ray.end());
    }
    return echoes.size() < kFewestEchoes ? nullptr : std::make_unique<LaserEvidence>(*maps_, rays, echoes);
  }

  [[nodiscard]] double firstWorthM() const override { return 1.8; }

 private:
  const RangeMaps* maps_;
  matching::Beams beams_;
};

}  // namespace

std::unique_ptr<Sense> laserSense(const RangeMaps& maps, const Rig& rig) {
  return std::make_unique<LaserSense>(maps, rig);
}

}  // namespace cairn::route
