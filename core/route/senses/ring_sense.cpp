#include <algorithm>
#include <deque>

#include "core/route/senses/senses.h"

namespace cairn::route {
namespace {

constexpr size_t kMostSearchEchoes = 64;

constexpr size_t kSweepsRemembered = 14;
constexpr size_t kSweepsToSurprise = 3;
constexpr double kSonarToleranceM = 0.06;
constexpr double kSonarToleranceShare = 0.03;
constexpr double kBeamEdgeM = 0.05;
constexpr double kWallThicknessM = 0.03;
constexpr double kScorePerPing = 1.5;

// What a ping adds to the support if it fits, and takes away if not. A far or surprising echo fits by chance more
// seldom than one more echo from a plain wall. The values follow the odds measured on real logs.
constexpr double kGainOfEcho = 0.1;
constexpr double kGainOfSurprise = 0.6;
constexpr double kGainPerM = 0.4;
constexpr double kGainOfSilence = 0.2;
constexpr double kLossThroughWall = 1.3;
constexpr double kLossOnFreeFloor = 2;
constexpr double kLossInUnknown = 1.5;
constexpr double kRingSupportPerM = 20;
constexpr double kLookalikeGain = 0.22;
constexpr double kFarthestSearchEchoM = 3.5;

// A corridor of the same build fits most pings roughly, but only the taught one fits the far echoes closely. Misfit is
// the mean over a sweep of each ping's range times how badly it fits.
constexpr double kProofToleranceM = 0.05;
constexpr double kWeightOffWall = 0.5;
constexpr double kLookalikeMisfitM = 0.66;
constexpr double kProofPerM = 25;
constexpr double kMostProvenBySweepM = 0.25;
constexpr double kLeastStrangenessOfChange = 0.25;
constexpr double kFarEchoM = 3;
constexpr double kFewestPingsToCount = 6;

double toleranceM(double range_m) { return kSonarToleranceM + kSonarToleranceShare * range_m; }

/// A sonar's reading, and how little the last few metres led one to expect it: from 0 along a plain wall to 1.
struct Ping {
  matching::Ray ray;
  double surprise = 0;
};

double gainOf(const Ping& ping) {
  const double far = kGainPerM * std::min(ping.ray.range_m, kFarEchoM);
  return kGainOfEcho + std::lerp(far / 2, far + kGainOfSurprise, ping.surprise);
}

/// The taught walls that one sonar might hear from any of some nearby poses, in that sonar's frame at their middle.
class Cone {
 public:
  Cone(const LocalMap& map, const matching::Ray& ray, double half_width_rad, double shift_m, double turn_rad)
      : slope_(std::tan(half_width_rad)) {
    const double widest = std::tan(std::min(half_width_rad + turn_rad, radians(70)));
    const double farthest_m = ray.range_m + 1;
    const auto own = static_cast<Directions>(1U << sixteenthOf(ray.direction));
    for (const auto& [wall, answers] : map.walls()) {
      const Point seen{dot(ray.direction, wall - ray.origin), cross(ray.direction, wall - ray.origin)};
      if (seen.x_m > 0 && seen.x_m < farthest_m && std::abs(seen.y_m) < widest * seen.x_m + shift_m + kGrainM) {
        walls_.push_back({seen, static_cast<Directions>(answers & own)});
      }
    }
  }

  /// How well the reading fits when taken from `origin` along `direction`, and whether a wall stood in its way.
  struct Fit {
    double closeness = 0;
    std::optional<Point> pierced;
    /// From the echo to the nearest wall, whatever stood in its way.
    double off_wall_m = 0;
  };
  [[nodiscard]] Fit fit(const matching::Ray& ray, Point origin, Point direction) const {
    // A wall at the very edge of the beam may or may not answer, so both a narrow and a wide beam are tried.
    double narrow_square = std::numeric_limits<double>::infinity();
    double error_square = narrow_square;
    Point nearest;
    const double range_square = ray.range_m * ray.range_m;
    for (const auto& [wall, answers] : walls_) {
      const Point offset = wall - origin;
      const double outside_m = std::abs(cross(direction, offset)) - slope_ * dot(direction, offset);
      const double square = dot(offset, offset);
      const double error_m = (square - range_square) / (2 * ray.range_m);
      const double aside_m = std::max(outside_m, 0.0);
      error_square = std::min(error_square, error_m * error_m + aside_m * aside_m);
      if (answers != 0 && outside_m < -kBeamEdgeM && square < narrow_square) {
        narrow_square = square;
        nearest = wall;
      }
    }
    const double early_m = std::max(0.0, ray.range_m - std::sqrt(narrow_square) - kWallThicknessM);
    const double tolerance_m = toleranceM(ray.range_m);
    const double off_wall_m = ray.echoes ? std::sqrt(error_square) : 0;
    return {route::closeness(std::max(early_m, off_wall_m), tolerance_m),
            early_m > 2.5 * tolerance_m ? std::optional(nearest) : std::nullopt, off_wall_m};
  }

 private:
  static constexpr double kGrainM = 0.2;

  double slope_;
  std::vector<WallPoint> walls_;
};

class RingEvidence final : public Evidence {
 public:
  RingEvidence(const RangeMaps& maps, double half_width_rad, std::vector<Ping> pings, std::vector<Point> recent_echoes)
      : maps_(&maps),
        half_width_rad_(half_width_rad),
        pings_(std::move(pings)),
        recent_echoes_(std::move(recent_echoes)) {}

  void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const override {
    const LocalMap& map = maps_->at(node);
    const Pose middle = between(poses.front(), poses[std::min<size_t>(7, poses.size() - 1)], 0.5);
    double shift_m = 0;
    double turn_rad = 0;
    std::vector<matching::Transform> robots;
    for (const Pose& pose : poses) {
      shift_m = std::max(shift_m, length(pose.position - middle.position));
      turn_rad = std::max(turn_rad, std::abs(wrapped(pose.heading_rad - middle.heading_rad)));
      robots.emplace_back(map.frame().toInner(pose));
    }
    const matching::Transform central(map.frame().toInner(middle));
    for (const Ping& ping : pings_) {
      const matching::Ray axis = central.toOuter(ping.ray);
      const Cone cone(map, axis, half_width_rad_, shift_m, turn_rad);
      const auto seen = [&](Point offset) { return Point{dot(axis.direction, offset), cross(axis.direction, offset)}; };
      for (size_t i = 0; i < poses.size(); ++i) {
        const matching::Ray ray = robots[i].toOuter(ping.ray);
        scores[i] += kScorePerPing * cone.fit(ray, seen(ray.origin - axis.origin), seen(ray.direction)).closeness;
      }
    }
  }

  [[nodiscard]] Verdict judge(size_t node, const Pose& pose) const override {
    const LocalMap& map = maps_->at(node);
    const matching::Transform robot(map.frame().toInner(pose));
    const TaughtPulses pulses = maps_->pulsesAbout(node, pose);
    Verdict verdict{.agreement = 0};
    double proof = 0;
    for (const Ping& ping : pings_) {
      const matching::Ray ray = robot.toOuter(ping.ray);
      const Cone::Fit fit = Cone(map, ray, half_width_rad_, 0, 0).fit(ray, {}, {1, 0});
      const bool known = fit.pierced || map.isFree(ray.end());
      const double gain = ray.echoes ? gainOf(ping) : kGainOfSilence;
      const double loss = fit.pierced ? kLossThroughWall : (known ? kLossOnFreeFloor : kLossInUnknown);
      verdict.support_per_m += gain * fit.closeness - loss * (1 - fit.closeness);
      verdict.agreement += fit.closeness / static_cast<double>(pings_.size());
      const double strangeness = pulses.strangenessOf(ping.ray, kProofToleranceM);
      const double badness = strangeness + kWeightOffWall * (1 - closeness(fit.off_wall_m, kProofToleranceM));
      proof += 1 - badness * std::min(ray.range_m, kFarEchoM) / kLookalikeMisfitM;
      // Nothing has changed if the teacher heard the same, as from a slanting wall that answers only now and then.
      if (strangeness < kLeastStrangenessOfChange) continue;
      if (fit.pierced) {
        const Point wall = Pose{ray.origin, directionOf(ray.direction)}.toOuter(*fit.pierced);
        verdict.differences.push_back({map.frame().toOuter(wall), Difference::Kind::kVanished});
      } else if (known && ray.echoes && fit.closeness < 0.1) {
        verdict.differences.push_back({map.frame().toOuter(ray.end()), Difference::Kind::kAppeared});
      }
    }
    const auto count = static_cast<double>(pings_.size());
    const double share = 1 / std::max(count, kFewestPingsToCount);
    verdict.support_per_m = kRingSupportPerM * share * (verdict.support_per_m - kLookalikeGain * count);
    verdict.proof = {kProofPerM * share * proof, kMostProvenBySweepM};
    return verdict;
  }

  [[nodiscard]] std::vector<Candidate> propose(double from_m, double to_m) const override {
    return maps_->propose(recent_echoes_, from_m, to_m);
  }

 private:
  const RangeMaps* maps_;
  double half_width_rad_;
  std::vector<Ping> pings_;
  std::vector<Point> recent_echoes_;
};

class RingSense final : public Sense {
 public:
  RingSense(const RangeMaps& maps, const Rig& rig) : maps_(&maps), beams_(rig) {}

  std::unique_ptr<Evidence> see(const Observation& observation) override {
    const std::vector<matching::Ray> rays = beams_.rays(observation.ranges_m);
    if (rays.empty()) return nullptr;
    std::vector<Ping> pings;
    for (const matching::Ray& ray : rays) pings.push_back({ray, surpriseOf(ray)});
    // A standing robot adds nothing to what it remembers.
    if (!recent_.empty() && isStill(recent_.back().odometry.toInner(observation.odometry))) recent_.pop_back();
    recent_.push_back({observation.odometry, rays});
    if (recent_.size() > kSweepsRemembered) recent_.pop_front();
    return std::make_unique<RingEvidence>(*maps_, beams_.halfWidthRad(), std::move(pings), recentEchoes());
  }

  void forget() override { recent_.clear(); }

 private:
  struct Sweep {
    Pose odometry;
    std::vector<matching::Ray> rays;
  };

  static bool isStill(const Pose& step) { return length(step.position) < 0.1 && std::abs(step.heading_rad) < 0.1; }

  [[nodiscard]] double surpriseOf(const matching::Ray& ray) const {
    if (recent_.empty()) return 0.5;
    const Sweep& earlier = recent_[recent_.size() - std::min(recent_.size(), kSweepsToSurprise)];
    const auto before = std::ranges::find(earlier.rays, ray.sensor, &matching::Ray::sensor);
    return before == earlier.rays.end() ? 1 : 1 - closeness(ray.range_m - before->range_m, toleranceM(ray.range_m));
  }

  /// One sweep is too little to search with, so odometry joins the last few into one outline.
  [[nodiscard]] std::vector<Point> recentEchoes() const {
    std::vector<Point> echoes;
    for (auto sweep = recent_.rbegin(); sweep != recent_.rend(); ++sweep) {
      const matching::Transform robot(recent_.back().odometry.toInner(sweep->odometry));
      for (const matching::Ray& ray : sweep->rays) {
        const Point echo = robot.toOuter(ray.end());
        const auto is_near = [&](Point other) { return length(other - echo) < 0.1; };
        if (ray.echoes && ray.range_m < kFarthestSearchEchoM && std::ranges::none_of(echoes, is_near))
          echoes.push_back(echo);
      }
    }
    return matching::evenlyChosen(echoes, kMostSearchEchoes);
  }

  const RangeMaps* maps_;
  matching::Beams beams_;
  std::deque<Sweep> recent_;
};

}  // namespace

std::unique_ptr<Sense> ringSense(const RangeMaps& maps, const Rig& rig) {
  return std::make_unique<RingSense>(maps, rig);
}

}  // namespace cairn::route
