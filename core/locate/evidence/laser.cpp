#include <algorithm>
#include <utility>

#include "core/locate/weights.h"

namespace cairn::locate {
namespace {

// A crowd can hide walls, but nothing lets this many beams through them.
constexpr double kMostThroughWalls = 0.33;
constexpr double kLogRatioOfImpossiblePerM = -100;
constexpr double kEchoSpacingM = 0.12;
constexpr size_t kBeamsToJudge = 80;
constexpr size_t kFewestEchoes = 5;
// A scan that shows less than this is worth so much less.
constexpr double kBeamsOfFullView = 30;
// The echoes of one scan err together, and place the robot as well as this many independent ones.
constexpr double kIndependentEchoes = 14;
constexpr double kOutOfLineM = 0.035;
constexpr double kNormalOfScanRad = radians(5);
constexpr double kBendOfMapRad = 0.01;
constexpr int kMostAlignmentRounds = 5;

struct Beam {
  matching::Ray ray;
  Point end;
  /// Of the wall that the beam and its neighbours end on; zero if they are not in line.
  Point normal;

  [[nodiscard]] bool isPlain() const { return normal != Point(); }
};

std::vector<Beam> beamsOf(const std::vector<matching::Ray>& rays) {
  std::vector<Beam> beams;
  for (size_t i = 0; i < rays.size(); ++i) {
    Beam& beam = beams.emplace_back(Beam{rays[i], rays[i].end()});
    const size_t middle = std::clamp<size_t>(i, 1, rays.size() - 2);
    const Point before = rays[middle - 1].end();
    const Point chord = rays[middle + 1].end() - before;
    const Point normal = (1 / length(chord)) * Point{-chord.y_m, chord.x_m};
    if (std::abs(dot(normal, rays[middle].end() - before)) < kOutOfLineM) beam.normal = normal;
  }
  return matching::evenlyChosen(beams, kBeamsToJudge);
}

/// How one beam meets the map.
struct BeamFit {
  /// In tolerances.
  double gap = 0;
  WallGrid::Cell cell = WallGrid::kUnseen;
  /// Where it goes through a wall, well short of its own end.
  std::optional<double> pierces_at_m;
};

class LaserEvidence final : public Evidence {
 public:
  LaserEvidence(const RangeMap& map, std::vector<Beam> beams) : map_(&map), beams_(std::move(beams)) {}

  Likelihood absorb(size_t node, PoseGaussian& pose) const override {
    const WallGrid& grid = map_->gridAt(node);
    PoseSolver solver(pose, kNormalOfScanRad);
    double slack = 2;
    for (int round = 0; round < kMostAlignmentRounds; ++round, slack /= 4) {
      align(grid, solver, slack);
      if (solver.step() && round > 0) break;
    }
    pose = solver.posterior();
    return judge(grid, pose, solver.surprise());
  }

  [[nodiscard]] std::vector<Candidate> propose() const override {
    std::vector<matching::Ray> rays;
    rays.reserve(beams_.size());
    for (const Beam& beam : beams_) rays.push_back(beam.ray);
    return map_->propose(Outline(rays));
  }

  [[nodiscard]] double elsewhereRatePerM(double lookalike_rate_per_m) const override {
    return laserWeights(map_->source()).lookalike_discount * lookalike_rate_per_m;
  }

  [[nodiscard]] std::vector<Difference> differences(size_t node, const Pose& pose) const override {
    const WallGrid& grid = map_->gridAt(node);
    const matching::Transform robot(grid.frame.toInner(pose));
    std::vector<Difference> found;
    Point last_wall;
    int pierced = 0;
    for (const Beam& beam : beams_) {
      const BeamFit fit = fitOf(grid, robot, beam);
      if (fit.pierces_at_m) {
        // A beam or two may have grazed a corner.
        const Point wall = pose.toOuter(beam.ray.at(*fit.pierces_at_m));
        pierced = length(std::exchange(last_wall, wall) - wall) < 0.4 ? pierced + 1 : 1;
        if (pierced >= 3) found.push_back({wall, Difference::Kind::kVanished});
      } else if (beam.ray.echoes && fit.cell == WallGrid::kFloor && fit.gap > 4) {
        found.push_back({pose.toOuter(beam.end), Difference::Kind::kAppeared});
      }
    }
    return found;
  }

 private:
  static double toleranceOf(const WallGrid& grid, const Beam& beam) {
    return 0.02 + grid.error_m + 0.005 * beam.ray.range_m;
  }

  /// One round of iteratively reweighted least squares. With `slack`, echoes may be as far off as the prior allows.
  void align(const WallGrid& grid, PoseSolver& solver, double slack) const {
    const matching::Transform robot(grid.frame.toInner(solver.pose()));
    const double share = std::min(1.0, kIndependentEchoes / static_cast<double>(beams_.size()));
    for (const Beam& beam : beams_) {
      if (!beam.ray.echoes) continue;
      const auto [gap_m, gradient] = grid.faces.sample(robot.toOuter(beam.end));
      if (gap_m > 0.8) continue;
      const Point away = robot.turnBack(gradient);
      const Point normal = beam.isPlain() ? beam.normal : away;
      const double residual_m = beam.isPlain() ? gap_m * dot(away, normal) : gap_m;
      const double variance = std::pow(toleranceOf(grid, beam), 2);
      const double width = 3 * variance + slack * solver.priorVariance(beam.end, normal);
      const double inlier = width / (width + gap_m * gap_m);
      solver.add(beam.end, normal, residual_m, share * inlier * inlier / variance);
    }
  }

  static BeamFit fitOf(const WallGrid& grid, const matching::Transform& robot, const Beam& beam) {
    const matching::Ray ray = robot.toOuter(beam.ray);
    // A beam that meets its wall at a slant runs along it for a while.
    const double grazing_m =
        beam.isPlain() ? 2 * grid.error_m / (std::abs(dot(beam.normal, beam.ray.direction)) + 0.01) : 0;
    const double short_m = std::min(0.93 * ray.range_m - 0.35, ray.range_m - grazing_m);
    BeamFit fit{grid.faces.sample(ray.end()).distance_m / toleranceOf(grid, beam), grid.cellAt(ray.end()),
                grid.cast(ray.origin, ray.direction, 0.2, short_m)};
    // It may only have clipped a jamb that the map has a little off.
    for (const double side : {-1, 1}) {
      if (!fit.pierces_at_m) break;
      const double aside_m = side * (grid.error_m + kBendOfMapRad * *fit.pierces_at_m);
      if (!grid.cast(ray.origin + aside_m * Point{-ray.direction.y_m, ray.direction.x_m}, ray.direction, 0.2, short_m))
        fit.pierces_at_m.reset();
    }
    // A map draws its walls too thick rather than too thin.
    if (fit.cell == WallGrid::kSolid) fit.gap /= 3;
    return fit;
  }

  /// `pull` is how far the scan took the pose from where odometry put it.
  [[nodiscard]] Likelihood judge(const WallGrid& grid, const PoseGaussian& pose, double pull) const {
    const matching::Transform robot(grid.frame.toInner(pose.mean));
    const auto comparison = std::make_shared<Comparison>();
    comparison->beams.reserve(beams_.size());
    double fitting = 0;
    double piercing = 0;
    double last_closeness = 0.5;
    std::optional<Point> last_wall;
    for (const Beam& beam : beams_) {
      const BeamFit fit = fitOf(grid, robot, beam);
      const auto wall = fit.pierces_at_m ? std::optional(beam.ray.at(*fit.pierces_at_m)) : std::nullopt;
      // An open door counts by its width, and not by how much is seen through it.
      if (wall && last_wall && length(*wall - *last_wall) < kEchoSpacingM) continue;
      const bool is_second = std::exchange(last_wall, wall) && wall;
      const double gap = beam.ray.echoes ? fit.gap : 100;
      const double near = closeness(gap, 2);
      comparison->beams.push_back(featuresOf(
          squashed(beam.ray.range_m, 4), beam.ray.echoes, beam.isPlain(),
          std::abs(dot(beam.normal, beam.ray.direction)), closeness(gap, 0.7), near, closeness(gap, 6),
          std::exchange(last_closeness, near), fit.cell == WallGrid::kFloor, fit.cell == WallGrid::kSolid,
          wall.has_value(), is_second, squashed(beam.ray.range_m - fit.pierces_at_m.value_or(beam.ray.range_m), 1.5),
          squashed(fit.pierces_at_m.value_or(0), 4), squashed(pull, 2), squashed(pose.covariance(0, 0), 0.005),
          map_->source() == MapSource::kDrawing, grid.is_sharpened));
      piercing += wall ? 1 : 0;
      fitting += wall ? 0 : beam.ray.echoes ? std::clamp(2 - gap, 0.0, 1.0) : 1;
    }
    const auto count = static_cast<double>(comparison->beams.size());
    const double share = 1 / std::max(count, kBeamsOfFullView);
    comparison->beam_share = static_cast<float>(share);
    return {laserWeights(map_->source()).logRatioPerM(*comparison), fitting / count,
            kLogRatioOfImpossiblePerM * std::max(share * piercing - kMostThroughWalls, 0.0), comparison};
  }

  const RangeMap* map_;
  std::vector<Beam> beams_;
};

class LaserModel final : public SensorModel {
 public:
  LaserModel(const RangeMap& map, const Rig& rig) : map_(&map), beams_(rig, farthestScanM(map.source())) {}

  std::unique_ptr<Evidence> see(const Readings& readings) override {
    const std::vector<matching::Ray> rays = thinned(beams_.rays(readings.ranges_m), kEchoSpacingM);
    if (std::cmp_less(std::ranges::count(rays, true, &matching::Ray::echoes), kFewestEchoes)) return nullptr;
    return std::make_unique<LaserEvidence>(*map_, beamsOf(rays));
  }

  [[nodiscard]] double firstWorthM() const override { return 1.5; }

 private:
  const RangeMap* map_;
  matching::Beams beams_;
};

}  // namespace

std::unique_ptr<SensorModel> laserModel(const RangeMap& map, const Rig& rig) {
  return std::make_unique<LaserModel>(map, rig);
}

}  // namespace cairn::locate
