#include <algorithm>
#include <deque>

#include "core/locate/evidence/cone.h"
#include "core/locate/steps.h"
#include "core/locate/weights.h"

namespace cairn::locate {
namespace {

constexpr size_t kSweepsRemembered = 18;
constexpr size_t kSweepsToForetell = 2;
constexpr double kPingsOfFullSweep = 6;
// A map's errors come again in each sweep, so a ping places the robot less well than its own error suggests.
constexpr double kShareOfIndependentPing = 0.6;
// Beyond this angle of incidence a smooth wall may send a pulse away.
constexpr double kFacingCosine = 0.9;
constexpr double kNormalOfGridRad = radians(11);
constexpr double kSectorOfLaserRad = radians(22.5);

constexpr double kScorePerEchoOnArc = 1.5;

// What fits in a varied building says more, and in a uniform one the best twin may lie beyond a route. Chosen on the
// same buildings as the weights.
constexpr double kGainOfVariety = 2.15;
constexpr double kMarginOfElsewherePerM = 0.38;

struct Ping {
  matching::Ray ray;
  Cone::Arc arc;
  /// How little the sensor's last readings led one to expect this one: from 0 along a plain wall to 1.
  double surprise = 0;
  /// The same if a steady change is expected too, as when driving toward a wall.
  double leap = 0;
};

class SonarEvidence final : public Evidence {
 public:
  SonarEvidence(const RangeMap& map, const Cone& cone, std::vector<Ping> pings, std::vector<matching::Ray> recent)
      : map_(&map), cone_(&cone), pings_(std::move(pings)), recent_(std::move(recent)) {}

  Likelihood absorb(size_t node, PoseGaussian& pose) const override {
    const WallGrid& grid = map_->gridAt(node);
    const PoseGaussian prior = pose;
    std::vector<Cone::Walls> walls = wallsFrom(grid, pose.mean);
    PoseSolver solver(pose, kNormalOfGridRad);
    for (const double slack : {2.0, 0.4}) {
      align(grid, walls, solver, slack);
      solver.step();
    }
    pose = solver.posterior();
    slide(grid, pose);
    cv::Vec3d moved = prior.offsetOf(pose.mean);
    const double pull = moved.dot(informationOf(prior.covariance) * moved);
    if (std::abs(moved[0]) + std::abs(moved[1]) + 2 * std::abs(moved[2]) > 0.06) {
      walls = wallsFrom(grid, pose.mean);
      moved = {};
    }
    return judge(node, pose, walls, moved, pull);
  }

  // One sweep is too little to search with, so odometry joins the last few into one outline.
  [[nodiscard]] std::vector<Candidate> propose() const override { return map_->propose(Outline(recent_)); }

  [[nodiscard]] double elsewhereRatePerM(double lookalike_rate_per_m) const override {
    return weights().lookalike_discount * lookalike_rate_per_m +
           (isRoute(map_->source()) ? kMarginOfElsewherePerM * (1 - map_->variety()) : 0);
  }

  [[nodiscard]] std::vector<Difference> differences(size_t node, const Pose& pose) const override {
    const WallGrid& grid = map_->gridAt(node);
    const matching::Transform robot(grid.frame.toInner(pose));
    std::vector<Difference> found;
    for (const Ping& ping : pings_) {
      // Nothing has changed if the teacher heard the same, as from a slanting wall that answers only now and then.
      const Precedent taught = map_->precedentOf(node, matching::Transform(pose).toOuter(ping.ray));
      if (map_->source() == MapSource::kSonarRoute && (1 - taught.likeness) * taught.sureness < 0.25) continue;
      const auto [first, inner] = cone_->wallsIn(grid, robot, ping.ray);
      const double clear_m = 4 * toleranceOf(grid, ping);
      if (inner.gap_m < -clear_m && inner.squareness > kFacingCosine) {
        found.push_back({pose.toOuter(inner.place), Difference::Kind::kVanished});
      } else if (ping.ray.echoes && first.gap_m > clear_m &&
                 grid.cellAt(robot.toOuter(ping.ray.end())) == WallGrid::kFloor) {
        found.push_back({pose.toOuter(ping.ray.end()), Difference::Kind::kAppeared});
      }
    }
    return found;
  }

 private:
  [[nodiscard]] const Weights& weights() const { return sonarWeights(map_->source()); }

  static double toleranceOf(const WallGrid& grid, const Ping& ping) {
    return 0.02 + grid.error_m + 0.012 * ping.ray.range_m;
  }

  [[nodiscard]] std::vector<Cone::Walls> wallsFrom(const WallGrid& grid, const Pose& pose) const {
    const matching::Transform robot(grid.frame.toInner(pose));
    std::vector<Cone::Walls> walls;
    walls.reserve(pings_.size());
    for (const Ping& ping : pings_) walls.push_back(cone_->wallsIn(grid, robot, ping.ray));
    return walls;
  }

  /// One round of iteratively reweighted least squares, on the walls as seen from the prior's mean.
  void align(const WallGrid& grid, const std::vector<Cone::Walls>& walls, PoseSolver& solver, double slack) const {
    const matching::Transform robot(grid.frame.toInner(solver.pose()));
    for (size_t i = 0; i < pings_.size(); ++i) {
      if (!pings_[i].ray.echoes) continue;
      const double variance = std::pow(toleranceOf(grid, pings_[i]), 2);
      const auto add = [&](const Reflector& wall, double gap_m, double trust) {
        const double width = 3 * variance + slack * solver.priorVariance(wall.place, wall.normal);
        const double inlier = width / (width + gap_m * gap_m);
        solver.add(wall.place, wall.normal, gap_m, trust * inlier * inlier / variance);
        return inlier;
      };
      // The first wall in a cone may be the plan's own error where that is smeared.
      const double inlier =
          grid.is_sharpened ? 0
                            : add(walls[i].first, walls[i].first.gapAfter(solver.offset()), kShareOfIndependentPing);
      if (inlier > 0.5) continue;
      const Reflector other = nearestTo(pings_[i].arc, grid, robot);
      add(other, other.gap_m, kShareOfIndependentPing * (grid.is_sharpened ? 1 : 0.5 - inlier));
    }
  }

  /// In a corridor, sonars tell how far the robot has come by when a jamb enters or leaves a beam. That has no slope to
  /// follow, so some poses along the least certain direction are weighed.
  void slide(const WallGrid& grid, PoseGaussian& pose) const {
    constexpr std::array kSigmas = {0.0, -0.75, 0.75, -1.5, 1.5, -2.25, 2.25};
    const cv::Matx33d& covariance = pose.covariance;
    const Point axis = unitVector(std::atan2(2 * covariance(0, 1), covariance(0, 0) - covariance(1, 1)) / 2);
    const cv::Vec3d along(axis.x_m, axis.y_m, 0);
    const cv::Vec3d stride = covariance * along / std::sqrt(along.dot(covariance * along));
    const matching::Transform robot(grid.frame.toInner(pose.mean));
    std::array<double, kSigmas.size()> scores{};
    for (const Ping& ping : pings_) {
      if (!ping.ray.echoes) continue;
      std::array<double, kSigmas.size()> gaps_m;
      gaps_m.fill(WallGrid::kReachM);
      for (const Point point : ping.arc) {
        const Point place = robot.toOuter(point);
        const Point step = robot.turn({stride[0] - stride[2] * point.y_m, stride[1] + stride[2] * point.x_m});
        for (size_t i = 0; i < kSigmas.size(); ++i)
          gaps_m[i] = std::min(gaps_m[i], grid.faces.at(place + kSigmas[i] * step));
      }
      // Within a cell of a wall, the gap is mostly the roughness of the cells.
      const double rough_m = 0.8 * grid.faces.lattice().cell_m;
      for (size_t i = 0; i < kSigmas.size(); ++i)
        scores[i] += kScorePerEchoOnArc * closeness(std::max(gaps_m[i] - rough_m, 0.0), toleranceOf(grid, ping));
    }
    cv::Vec3d prior;
    cv::Vec3d posterior;
    for (size_t i = 0; i < kSigmas.size(); ++i) {
      const cv::Vec3d moments =
          std::exp(-kSigmas[i] * kSigmas[i] / 2) * cv::Vec3d(1, kSigmas[i], kSigmas[i] * kSigmas[i]);
      prior += moments;
      posterior += std::exp(scores[i] - scores[0]) * moments;
    }
    const double mean = posterior[1] / posterior[0];
    const double shrink = std::clamp((posterior[2] / posterior[0] - mean * mean) / (prior[2] / prior[0]), 0.25, 1.5);
    pose = {pose.at(mean * stride), covariance + ((shrink - 1) * stride) * stride.t()};
  }

  /// The robot has `moved` since the walls were sought. `pull` is how far the sweep took it from where odometry put it.
  [[nodiscard]] Likelihood judge(size_t node, const PoseGaussian& pose, const std::vector<Cone::Walls>& walls,
                                 const cv::Vec3d& moved, double pull) const {
    const WallGrid& grid = map_->gridAt(node);
    const matching::Transform robot(grid.frame.toInner(pose.mean));
    const matching::Transform on_map(pose.mean);
    const auto comparison = std::make_shared<Comparison>();
    comparison->beams.reserve(pings_.size());
    double fitting = 0;
    double telling = 0;
    for (size_t i = 0; i < pings_.size(); ++i) {
      const Ping& ping = pings_[i];
      const auto& [first, inner] = walls[i];
      // Gaps are in tolerances.
      const double tolerance_m = toleranceOf(grid, ping);
      const double gap = first.gapAfter(moved) / tolerance_m;
      const double arc_gap =
          (ping.ray.echoes ? nearestTo(ping.arc, grid, robot).gap_m : WallGrid::kReachM) / tolerance_m;
      const double past = std::clamp(-inner.gapAfter(moved) / tolerance_m / 2 - 1, 0.0, 1.0);
      const Precedent taught = map_->precedentOf(node, on_map.toOuter(ping.ray));
      comparison->beams.push_back(featuresOf(
          squashed(ping.ray.range_m, 1.5), ping.ray.echoes, ping.surprise, ping.leap, closeness(gap, 0.7),
          squashed(gap, 3), closeness(arc_gap, 0.7), closeness(arc_gap, 2.5), past, inner.squareness * inner.squareness,
          grid.cellAt(robot.toOuter(ping.ray.end())) == WallGrid::kFloor, taught.likeness, taught.sureness,
          taught.mean_likeness, squashed(pull, 2), squashed(pose.covariance(0, 0), 0.01),
          map_->source() == MapSource::kDrawing, grid.is_sharpened));
      // A smooth wall that slants sends the pulse away, so silence and late echoes there say nothing, unless a
      // teacher's pulses tell what to expect.
      if (map_->source() != MapSource::kSonarRoute &&
          (past > 0.5 ? inner.squareness <= kFacingCosine : !ping.ray.echoes))
        continue;
      ++telling;
      fitting += (1 - past) * (ping.ray.echoes ? std::clamp(2 - std::min(std::abs(gap), arc_gap + 0.3), 0.0, 1.0) : 1);
    }
    comparison->beam_share = static_cast<float>(1 / std::max(static_cast<double>(pings_.size()), kPingsOfFullSweep));
    return {
        .log_ratio_per_m = map_->isSmeared() ? fieldRatioPerM(grid, robot, pull) : weights().logRatioPerM(*comparison),
        .agreement = fitting / std::max(telling, 1.0),
        .comparison = comparison};
  }

  /// The plain likelihood field, which asks only that each echo lie near a wall. On a smeared plan, fitted weights
  /// would trust the jambs that it has wrong, and prefer a look-alike.
  [[nodiscard]] double fieldRatioPerM(const WallGrid& grid, const matching::Transform& robot, double pull) const {
    constexpr double kRoughM = 0.03;
    constexpr double kDeviationM = 0.08;
    constexpr double kStrayOnFloor = 0.25;
    constexpr double kStrayOffFloor = 0.1;
    constexpr double kCostOfPull = 2;
    constexpr double kSweepsPerM = 0.8;
    // Real walls are seldom as thick as a smeared plan draws them.
    const double credit_per_m = grid.is_sharpened ? 1 : 0.5;
    double sum = -kCostOfPull * std::log1p(pull);
    for (const Ping& ping : pings_) {
      if (!ping.ray.echoes) continue;
      const Reflector echo = nearestTo(ping.arc, grid, robot);
      const double stray = grid.cellAt(robot.toOuter(echo.place)) == WallGrid::kFloor ? kStrayOnFloor : kStrayOffFloor;
      sum += std::log(std::exp(-std::pow(std::max(echo.gap_m - kRoughM, 0.0) / kDeviationM, 2) / 2) + stray);
    }
    return kSweepsPerM * sum + credit_per_m;
  }

  const RangeMap* map_;
  const Cone* cone_;
  std::vector<Ping> pings_;
  std::vector<matching::Ray> recent_;
};

/// The nearest echo of each sector of a scan, as a sonar would hear it.
std::vector<matching::Ray> sectorsOf(const std::vector<matching::Ray>& scan) {
  std::vector<matching::Ray> sectors;
  for (matching::Ray ray : scan) {
    const double sector = std::round(directionOf(ray.direction) / kSectorOfLaserRad);
    ray.sensor = static_cast<size_t>(sector + 8);
    ray.direction = unitVector(sector * kSectorOfLaserRad);
    if (sectors.empty() || sectors.back().sensor != ray.sensor) sectors.push_back(ray);
    if (ray.range_m < sectors.back().range_m) sectors.back() = ray;
  }
  return sectors;
}

class SonarModel final : public SensorModel {
 public:
  SonarModel(const RangeMap& map, const Rig& rig)
      : map_(&map),
        beams_(rig, matching::Beams::kSonarHorizonM),
        half_width_rad_(beams_.isLaser() ? kSectorOfLaserRad / 2 : beams_.halfWidthRad()),
        cone_(half_width_rad_) {}

  std::unique_ptr<Evidence> see(const Readings& readings) override {
    std::vector<matching::Ray> rays = beams_.rays(readings.ranges_m);
    if (beams_.isLaser()) rays = sectorsOf(rays);
    if (rays.empty()) return nullptr;
    // A standing robot adds nothing to what it remembers.
    if (!sweeps_.empty() && progressOf(sweeps_.back().odometry.toInner(readings.odometry)) < 0.1) sweeps_.pop_back();
    std::vector<Ping> pings;
    pings.reserve(rays.size());
    for (const matching::Ray& ray : rays) pings.push_back(pingOf(ray, readings.odometry));
    sweeps_.push_back({readings.odometry, std::move(rays)});
    if (sweeps_.size() > kSweepsRemembered) sweeps_.pop_front();
    return std::make_unique<SonarEvidence>(*map_, cone_, std::move(pings), recentRays());
  }

  [[nodiscard]] double firstWorthM() const override { return 0.5; }
  [[nodiscard]] double mostWorthM() const override { return 0.3; }
  [[nodiscard]] double gain() const override { return std::lerp(1, kGainOfVariety, map_->variety()); }
  void forget() override { sweeps_.clear(); }

 private:
  struct Sweep {
    Pose odometry;
    std::vector<matching::Ray> rays;
  };

  /// What a sweep heard in the direction of `ray`, between its nearest sensors to each side. Null if none faced there.
  [[nodiscard]] std::optional<double> rangeIn(const Sweep& sweep, const matching::Ray& ray,
                                              const Pose& odometry) const {
    const Point wanted = rotated(ray.direction, odometry.heading_rad - sweep.odometry.heading_rad);
    const double widest_rad = std::max(2.5 * half_width_rad_, radians(20));
    // Of sensors that face alike, the one that is mounted nearest is taken.
    std::array<std::pair<double, double>, 2> nearest{{{kPi, 1}, {kPi, 1}}};
    for (const matching::Ray& other : sweep.rays) {
      const double left_rad = std::atan2(cross(wanted, other.direction), dot(wanted, other.direction));
      auto& side = nearest[left_rad < 0 ? 0 : 1];
      side = std::min(side, {std::abs(left_rad) + 1e-3 * length(other.origin - ray.origin), other.range_m});
    }
    if (std::ranges::min(nearest).first > widest_rad / 2) return std::nullopt;
    double weights = 0;
    double weighted_nearness = 0;
    for (const auto& [apart_rad, range_m] : nearest) {
      const double weight = apart_rad < widest_rad ? 1 / (apart_rad + 1e-4) - 0.25 / widest_rad : 0;
      weights += weight;
      weighted_nearness += weight / range_m;
    }
    return weights / weighted_nearness;
  }

  // A robot that turns in a bare corridor hears new ranges, but nothing new about the place.
  [[nodiscard]] Ping pingOf(const matching::Ray& ray, const Pose& odometry) const {
    if (sweeps_.empty()) return {ray, cone_.arcOf(ray), 0.5, 0};
    const auto range_before_m = [&](size_t sweeps) {
      return rangeIn(sweeps_[sweeps_.size() - std::min(sweeps_.size(), sweeps)], ray, odometry).value_or(ray.range_m);
    };
    const double turned_rad =
        std::abs(wrapped(odometry.heading_rad -
                         sweeps_[sweeps_.size() - std::min(sweeps_.size(), kSweepsToForetell)].odometry.heading_rad));
    const auto surprise_at = [&](double expected_m) {
      return 1 - closeness(ray.range_m - expected_m, 0.06 + (0.03 + 0.3 * turned_rad) * ray.range_m);
    };
    const double last_m = range_before_m(kSweepsToForetell);
    const double surprise = surprise_at(last_m);
    return {ray, cone_.arcOf(ray), surprise,
            std::pow(std::min(surprise, surprise_at(2 * last_m - range_before_m(2 * kSweepsToForetell))), 2)};
  }

  /// Newest first. Silence is left out, since a slanting wall gives it too.
  [[nodiscard]] std::vector<matching::Ray> recentRays() const {
    std::vector<matching::Ray> rays;
    for (auto sweep = sweeps_.rbegin(); sweep != sweeps_.rend(); ++sweep) {
      const matching::Transform robot(sweeps_.back().odometry.toInner(sweep->odometry));
      for (const matching::Ray& ray : sweep->rays) {
        if (ray.echoes && ray.range_m < 3.5) rays.push_back(robot.toOuter(ray));
      }
    }
    return rays;
  }

  const RangeMap* map_;
  matching::Beams beams_;
  double half_width_rad_;
  Cone cone_;
  std::deque<Sweep> sweeps_;
};

}  // namespace

std::unique_ptr<SensorModel> sonarModel(const RangeMap& map, const Rig& rig) {
  return std::make_unique<SonarModel>(map, rig);
}

}  // namespace cairn::locate
