#include <algorithm>
#include <deque>
#include <limits>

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
constexpr double kFarPingM = 3;
constexpr double kSectorOfLaserRad = radians(22.5);

// How far a taught pulse may stray and still count as going the same way.
constexpr double kSameLineCosine = 0.98;
constexpr double kSameLineAsideM = 0.25;
constexpr double kSameLineAheadM = 1;

/// A sonar's reading, and how little its last ones led one to expect it: from 0 along a plain wall to 1.
struct Ping {
  matching::Ray ray;
  double surprise = 0;
};

/// A beam as five thin ones. The inner three are fat enough to fill it, so that no chair's leg slips between them.
struct Fan {
  explicit Fan(double half_width_rad) : slope(std::tan(half_width_rad / 4)) {
    for (size_t i = 0; i < turns.size(); ++i) turns[i] = unitVector(kShares[i] * half_width_rad);
  }

  static constexpr std::array kShares = {0.0, -0.5, 0.5, -1.0, 1.0};
  static constexpr size_t kInner = 3;
  std::array<Point, kShares.size()> turns;
  double slope;
};

/// A point of a wall that a beam meets.
struct Reflector {
  double range_m = std::numeric_limits<double>::infinity();
  Point place;
  /// Toward the sensor.
  Point normal;

  [[nodiscard]] bool exists() const { return std::isfinite(range_m); }
};

/// What the map holds for one ping, in the grid's frame.
struct Prediction {
  /// The nearest in the whole beam.
  Reflector first;
  /// The one whose range is most like the reading's: a wall that slants, or only touches the beam, may not answer.
  Reflector likest;
  /// The nearest that is well inside the beam.
  Reflector inner;
};

Prediction predict(const WallGrid& grid, const Fan& fan, const matching::Ray& ray) {
  const double cell_m = grid.faces.lattice().cell_m;
  const double from_m = std::max(grid.faces.at(ray.origin) - 2 * cell_m, 0.05);
  Prediction prediction;
  for (size_t i = 0; i < fan.turns.size(); ++i) {
    const Point turn = fan.turns[i];
    const Point direction = turn.x_m * ray.direction + turn.y_m * Point{-ray.direction.y_m, ray.direction.x_m};
    const auto along_m = grid.cast(ray.origin, direction, from_m, ray.range_m + 0.6, i < Fan::kInner ? fan.slope : 0);
    if (!along_m) continue;
    // The field is only smooth some cells off a wall.
    const Point before = ray.origin + (*along_m - 2 * cell_m) * direction;
    const auto [gap_m, gradient] = grid.faces.sample(before);
    const Point normal = length(gradient) > 0.3 ? (1 / length(gradient)) * gradient : -1 * direction;
    const double square_on = -dot(normal, direction);
    // A fat ray has touched the wall beside it; a thin one goes on to meet the wall.
    const bool is_fat = i < Fan::kInner && fan.slope * *along_m > cell_m;
    const Point place =
        is_fat ? before - gap_m * normal : before + std::min(gap_m / std::max(square_on, 0.1), 5 * cell_m) * direction;
    const Reflector met{length(place - ray.origin), place, normal};
    if (met.range_m < prediction.first.range_m) prediction.first = met;
    if (i < Fan::kInner && met.range_m < prediction.inner.range_m) prediction.inner = met;
    if (std::abs(met.range_m - ray.range_m) < std::abs(prediction.likest.range_m - ray.range_m))
      prediction.likest = met;
  }
  return prediction;
}

/// How nearly the beam meets the wall square on, as a cosine. A wall met at a slant moves little for a change of range.
double squarenessOf(const Reflector& reflector, const matching::Ray& ray) {
  return std::max(dot(reflector.normal, ray.origin - reflector.place) / reflector.range_m, 0.3);
}

/// How far the wall would have to move to give the reading.
double gapOf(const Reflector& reflector, const matching::Ray& ray) {
  return reflector.exists() ? (reflector.range_m - ray.range_m) * squarenessOf(reflector, ray) : WallGrid::kReachM;
}

/// Among the taught pulses along nearly the same line: how like the likest is, and how sure their number makes that.
struct Precedent {
  double likeness = 0;
  double sureness = 0;
};

Precedent precedentOf(const matching::Ray& ray, const std::vector<matching::Ray>& pulses) {
  double count = 0;
  double best = 0;
  for (const matching::Ray& pulse : pulses) {
    if (dot(pulse.direction, ray.direction) < kSameLineCosine) continue;
    const double ahead_m = dot(ray.direction, pulse.origin - ray.origin);
    const double aside_m = cross(ray.direction, pulse.at(ray.range_m / 2 - ahead_m) - ray.origin);
    if (std::abs(ahead_m) > kSameLineAheadM || std::abs(aside_m) > kSameLineAsideM) continue;
    ++count;
    const double error_m = ray.echoes || pulse.echoes ? length(pulse.end() - ray.origin) - ray.range_m : 0;
    best = std::max(best, closeness(error_m, 0.05));
  }
  return {best, count / (count + 2)};
}

class SonarEvidence final : public Evidence {
 public:
  SonarEvidence(const RangeMap& map, const Fan& fan, std::vector<Ping> pings, std::vector<matching::Ray> recent)
      : map_(&map), fan_(&fan), pings_(std::move(pings)), recent_(std::move(recent)) {}

  Likelihood absorb(size_t node, PoseGaussian& pose) const override {
    const WallGrid& grid = map_->gridAt(node);
    PoseSolver solver(pose);
    std::vector<Prediction> predictions = predictAll(grid, pose.mean);
    for (const double slack : {2.0, 0.4}) {
      align(grid, predictions, pose.mean, solver, slack);
      solver.step();
    }
    pose = solver.posterior();
    predictions = predictAll(grid, pose.mean);
    Likelihood likelihood = judge(grid, predictions, map_->pulsesAbout(node, pose.mean), pose.mean);
    likelihood.features[kSonarPull] = static_cast<float>(std::log1p(solver.surprise()));
    likelihood.log_ratio_per_m = sonarWeights(map_->source()).logRatioPerM(likelihood.features);
    return likelihood;
  }

  // One sweep is too little to search with, so odometry joins the last few into one outline.
  [[nodiscard]] std::vector<Candidate> propose() const override { return map_->propose(Outline(recent_)); }

  [[nodiscard]] std::vector<Difference> differences(size_t node, const Pose& pose) const override {
    const WallGrid& grid = map_->gridAt(node);
    const matching::Transform robot(grid.frame.toInner(pose));
    const std::vector<matching::Ray> pulses = map_->pulsesAbout(node, pose);
    std::vector<Difference> found;
    for (const Ping& ping : pings_) {
      // Nothing has changed if the teacher heard the same, as from a slanting wall that answers only now and then.
      const auto [likeness, sureness] = precedentOf(ping.ray, pulses);
      if (!pulses.empty() && (1 - likeness) * sureness < 0.25) continue;
      const matching::Ray ray = robot.toOuter(ping.ray);
      const Prediction prediction = predict(grid, *fan_, ray);
      const double tolerance_m = toleranceOf(grid, ray);
      if (gapOf(prediction.inner, ray) < -4 * tolerance_m) {
        if (squarenessOf(prediction.inner, ray) > kFacingCosine)
          found.push_back({grid.frame.toOuter(prediction.inner.place), Difference::Kind::kVanished});
      } else if (ray.echoes && gapOf(prediction.first, ray) > 4 * tolerance_m &&
                 grid.cellAt(ray.end()) == WallGrid::kFloor) {
        found.push_back({grid.frame.toOuter(ray.end()), Difference::Kind::kAppeared});
      }
    }
    return found;
  }

 private:
  static double toleranceOf(const WallGrid& grid, const matching::Ray& ray) {
    return 0.02 + grid.error_m + 0.012 * ray.range_m;
  }

  [[nodiscard]] std::vector<Prediction> predictAll(const WallGrid& grid, const Pose& pose) const {
    const matching::Transform robot(grid.frame.toInner(pose));
    std::vector<Prediction> predictions;
    predictions.reserve(pings_.size());
    for (const Ping& ping : pings_) predictions.push_back(predict(grid, *fan_, robot.toOuter(ping.ray)));
    return predictions;
  }

  /// One round of iteratively reweighted least squares, on predictions that were made at `predicted_at`.
  void align(const WallGrid& grid, const std::vector<Prediction>& predictions, const Pose& predicted_at,
             PoseSolver& solver, double slack) const {
    const matching::Transform robot(grid.frame.toInner(predicted_at));
    const cv::Vec3d& moved = solver.offset();
    for (size_t i = 0; i < pings_.size(); ++i) {
      if (!pings_[i].ray.echoes || !predictions[i].first.exists()) continue;
      const matching::Ray ray = robot.toOuter(pings_[i].ray);
      const double variance = std::pow(toleranceOf(grid, ray), 2);
      double trust = kShareOfIndependentPing;
      for (const Reflector& reflector : {predictions[i].first, predictions[i].likest}) {
        const Point point = robot.toInner(reflector.place);
        const Point normal = robot.turnBack(reflector.normal);
        const double residual_m =
            gapOf(reflector, ray) + dot(normal, {moved[0], moved[1]}) + cross(point, normal) * moved[2];
        const double width = 3 * variance + slack * solver.priorVariance(point, normal);
        const double inlier = width / (width + residual_m * residual_m);
        solver.add(point, normal, residual_m, trust * inlier * inlier / variance);
        trust *= 0.3 * (1 - inlier);
      }
    }
  }

  [[nodiscard]] Likelihood judge(const WallGrid& grid, const std::vector<Prediction>& predictions,
                                 const std::vector<matching::Ray>& pulses, const Pose& pose) const {
    const matching::Transform robot(grid.frame.toInner(pose));
    std::array<double, Features().size()> sums{};
    for (size_t i = 0; i < pings_.size(); ++i) {
      const Prediction& prediction = predictions[i];
      const matching::Ray ray = robot.toOuter(pings_[i].ray);
      const double surprise = pings_[i].surprise;
      const double far = std::min(ray.range_m / kFarPingM, 1.0);
      const double tolerance_m = toleranceOf(grid, ray);
      const double past = std::clamp(-gapOf(prediction.inner, ray) / tolerance_m / 2 - 1, 0.0, 1.0);
      if (past > 0)
        sums[squarenessOf(prediction.inner, ray) > kFacingCosine ? kPastFacingWall : kPastSlantingWall] += past;
      double fits = 1 - past;
      if (ray.echoes) {
        const double gap = std::min(std::abs(gapOf(prediction.first, ray)),
                                    std::abs(gapOf(prediction.likest, ray)) + tolerance_m / 2) /
                           tolerance_m;
        const double hit = std::clamp(2 - gap, 0.0, 1.0);
        const double near = std::clamp((5 - gap) / 2, 0.0, 1.0);
        sums[kForetoldEcho] += fits * hit * (1 - surprise);
        sums[kSurprisingEcho] += fits * hit * surprise;
        sums[kFarEcho] += fits * hit * far;
        sums[kTightEcho] += fits * std::max(1 - gap, 0.0);
        sums[kEchoNearWall] += near - hit;
        sums[grid.cellAt(ray.end()) == WallGrid::kFloor ? kEchoOnFloor : kEchoOnUnseen] += 1 - near;
        fits *= hit;
        sums[kSurprisingMisfit] += (1 - hit) * surprise;
        sums[kFarMisfit] += (1 - hit) * far;
      } else {
        sums[kSilentWay] += fits;
      }
      const auto [likeness, sureness] = precedentOf(pings_[i].ray, pulses);
      sums[kUnlikeTaught] += (1 - likeness) * sureness * far;
      sums[kLikeTaught] += likeness * surprise;
    }
    const auto count = static_cast<double>(pings_.size());
    sums[kSonarConstant] = count;
    Likelihood likelihood{.agreement = (sums[kForetoldEcho] + sums[kSurprisingEcho] + sums[kSilentWay]) / count};
    std::ranges::transform(sums, likelihood.features.begin(),
                           [&](double sum) { return static_cast<float>(sum / std::max(count, kPingsOfFullSweep)); });
    return likelihood;
  }

  const RangeMap* map_;
  const Fan* fan_;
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
        fan_(beams_.isLaser() ? kSectorOfLaserRad / 2 : beams_.halfWidthRad()) {}

  std::unique_ptr<Evidence> see(const Readings& readings) override {
    std::vector<matching::Ray> rays = beams_.rays(readings.ranges_m);
    if (beams_.isLaser()) rays = sectorsOf(rays);
    if (rays.empty()) return nullptr;
    // A standing robot adds nothing to what it remembers.
    if (!sweeps_.empty() && progressOf(sweeps_.back().odometry.toInner(readings.odometry)) < 0.1) sweeps_.pop_back();
    std::vector<Ping> pings;
    pings.reserve(rays.size());
    for (const matching::Ray& ray : rays) pings.push_back({ray, surpriseOf(ray)});
    sweeps_.push_back({readings.odometry, std::move(rays)});
    if (sweeps_.size() > kSweepsRemembered) sweeps_.pop_front();
    return std::make_unique<SonarEvidence>(*map_, fan_, std::move(pings), recentRays());
  }

  [[nodiscard]] double firstWorthM() const override { return 0.5; }
  [[nodiscard]] double mostWorthM() const override { return 0.3; }
  void forget() override { sweeps_.clear(); }

 private:
  struct Sweep {
    Pose odometry;
    std::vector<matching::Ray> rays;
  };

  [[nodiscard]] double surpriseOf(const matching::Ray& ray) const {
    if (sweeps_.empty()) return 0.5;
    const Sweep& earlier = sweeps_[sweeps_.size() - std::min(sweeps_.size(), kSweepsToForetell)];
    const auto before = std::ranges::find(earlier.rays, ray.sensor, &matching::Ray::sensor);
    return before == earlier.rays.end() ? 1 : 1 - closeness(ray.range_m - before->range_m, 0.06 + 0.03 * ray.range_m);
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
  Fan fan_;
  std::deque<Sweep> sweeps_;
};

}  // namespace

std::unique_ptr<SensorModel> sonarModel(const RangeMap& map, const Rig& rig) {
  return std::make_unique<SonarModel>(map, rig);
}

}  // namespace cairn::locate
