#include "core/plan/wall_tracker.h"

#include <deque>
#include <numeric>

#include "core/common/random.h"

namespace cairn::plan {
namespace {

// The readings are looked at each time that the robot has come this far or turned this much.
constexpr double kTrackStepM = 0.25;
constexpr double kTrackStepRad = 0.25;
constexpr size_t kMostEchoesWeighed = 36;
// The echoes of one record err together, and count as at most this many independent ones.
constexpr double kIndependentEchoes = 12;
constexpr double kFewestParticles = 600;
constexpr double kParticlesKept = 0.8;
// A pose is settled once this many later steps have had their say.
constexpr size_t kHindsightSteps = 60;
constexpr size_t kStepsJudged = 24;

struct Echo {
  Point sensor;
  Point end;
  double deviation_m;
};

/// On the robot.
std::vector<Echo> echoesOf(const RangeLog& log, size_t record) {
  const auto ranges_m = log.rangesM(record);
  std::vector<Echo> echoes;
  for (size_t i = 0; i < ranges_m.size(); i += (ranges_m.size() - 1) / kMostEchoesWeighed + 1) {
    if (!(ranges_m[i] < std::min(kFarthestEchoM, log.rig().reach_m))) continue;
    const Pose& mount = log.rig().sensors[i].mount;
    // A wide beam's echo may come from well off its axis.
    echoes.push_back(
        {mount.position, mount.toOuter(Point{ranges_m[i], 0}), 0.06 + (0.01 + log.rig().beam_rad / 8) * ranges_m[i]});
  }
  return echoes;
}

/// Minus the log likelihood. An echo counts as at most two deviations off, since the plan does not show everything.
double misfit(const std::vector<Echo>& echoes, const Pose& pose, const WallMap& walls, double blur_m) {
  const Point forward = unitVector(pose.heading_rad);
  const Point left{-forward.y_m, forward.x_m};
  double sum = 0;
  for (const Echo& echo : echoes) {
    const double off =
        walls.gapM(pose.position + echo.end.x_m * forward + echo.end.y_m * left) / (echo.deviation_m + blur_m);
    sum += std::min(off * off, 4.0) / 2;
  }
  return sum * std::min(kIndependentEchoes / static_cast<double>(echoes.size() + 1), 0.7);
}

/// A beam that only grazes a corner or a chair's leg is no evidence against a pose, so those beside it must hit too.
bool passesThroughWall(const Echo& echo, const Pose& pose, const WallMap& walls) {
  const Pose beam = pose.toOuter(Pose{echo.sensor, directionOf(echo.end - echo.sensor)});
  const double clear_m = length(echo.end - echo.sensor) - 0.2 - 3 * echo.deviation_m;
  return clear_m > 0 && std::ranges::all_of(std::array{0.0, -1.5, 1.5}, [&](double aside) {
           const double aside_m = aside * echo.deviation_m;
           return walls.hasWallBetween(beam.toOuter(Point{0, aside_m}), beam.toOuter(Point{clear_m, aside_m}));
         });
}

Sighting sightingAt(const RangeLog& log, const Knot& knot, const WallMap& walls) {
  Sighting sighting{knot};
  for (const Echo& echo : echoesOf(log, knot.record)) {
    ++sighting.echoes;
    if (passesThroughWall(echo, knot.pose, walls)) {
      ++sighting.through_walls;
    } else if (walls.gapM(knot.pose.toOuter(echo.end)) < 2 * echo.deviation_m) {
      ++sighting.on_walls;
    }
  }
  return sighting;
}

bool agreeWithWalls(std::span<const Sighting> sightings) {
  Sighting sum;
  for (const Sighting& sighting : sightings) {
    sum.echoes += sighting.echoes;
    sum.on_walls += sighting.on_walls;
    sum.through_walls += sighting.through_walls;
  }
  // On real laser logs, right poses put 75% or more on walls and at most 22% through; wrong ones about 30% each.
  return sum.on_walls > 0.45 * sum.echoes && sum.through_walls < 0.4 * sum.on_walls;
}

class WallTracker {
 public:
  WallTracker(const RangeLog& log, const WallMap& walls) : log_(log), walls_(walls) {}

  void begin(size_t record, const std::vector<Pose>& guesses) {
    Generation& first = generations_.emplace_back(Generation{record});
    for (const Pose& guess : guesses) first.particles.push_back({guess});
    weigh();
  }

  [[nodiscard]] bool isDue(size_t record) const {
    const Pose step = log_.pose(generations_.back().record).toInner(log_.pose(record));
    return length(step.position) >= kTrackStepM || std::abs(step.heading_rad) >= kTrackStepRad;
  }

  /// Draws the next particles from the last by their weights, and moves them as odometry might have.
  void advanceTo(size_t record) {
    const size_t before = generations_.back().record;
    Pose step = log_.pose(before).toInner(log_.pose(record));
    if (length(step.position) > log_.travelM()[record] - log_.travelM()[before] + Odometer::kJumpM / 2) step = {};
    const double slip_m = 0.015 + 0.08 * length(step.position);
    const double wander_rad = 0.01 + 0.1 * length(step.position) + 0.1 * std::abs(step.heading_rad);

    const std::vector<Particle>& parents = generations_.back().particles;
    const double count = std::floor(std::max(kFewestParticles, kParticlesKept * static_cast<double>(parents.size())));
    Generation next{record};
    size_t parent = 0;
    for (double place = random_.uniform(); place < count; ++place) {
      while (parent + 1 < parents.size() && summed_weights_[parent] < place / count * summed_weights_.back()) ++parent;
      const Pose noisy{step.position + Point{random_.normal(slip_m), random_.normal(slip_m)},
                       step.heading_rad + random_.normal(wander_rad)};
      next.particles.push_back({parents[parent].pose.toOuter(noisy), parent});
    }
    generations_.push_back(std::move(next));
    weigh();
  }

  [[nodiscard]] size_t unsettledSteps() const { return generations_.size(); }

  /// Takes the oldest steps, as the ancestors of the likeliest particle went.
  std::vector<Knot> settle(size_t steps) {
    std::vector<Knot> knots(generations_.size());
    size_t particle = likeliest_;
    for (size_t i = generations_.size(); i-- > 0;) {
      knots[i] = {generations_[i].record, generations_[i].particles[particle].pose};
      particle = generations_[i].particles[particle].parent;
    }
    knots.resize(steps);
    generations_.erase(generations_.begin(), generations_.begin() + static_cast<std::ptrdiff_t>(steps));
    return knots;
  }

 private:
  struct Particle {
    Pose pose;
    size_t parent = 0;
  };
  struct Generation {
    size_t record;
    std::vector<Particle> particles;
  };

  void weigh() {
    const auto& [record, particles] = generations_.back();
    const std::vector<Echo> echoes = echoesOf(log_, record);
    // Many particles are a wide search, in which none has yet come close to the truth.
    const double blur_m = 0.04 * std::log(std::max(static_cast<double>(particles.size()) / kFewestParticles, 1.0));
    summed_weights_.clear();
    for (const Particle& particle : particles)
      summed_weights_.push_back(std::exp(-misfit(echoes, particle.pose, walls_, blur_m)));
    likeliest_ = static_cast<size_t>(std::ranges::max_element(summed_weights_) - summed_weights_.begin());
    std::partial_sum(summed_weights_.begin(), summed_weights_.end(), summed_weights_.begin());
  }

  const RangeLog& log_;
  const WallMap& walls_;
  Random random_{1};
  std::deque<Generation> generations_;
  std::vector<double> summed_weights_;
  size_t likeliest_ = 0;
};

}  // namespace

std::vector<Sighting> followWalls(const RangeLog& log, const WallMap& walls, size_t first, size_t end,
                                  const std::vector<Pose>& guesses, const Progress& progress) {
  WallTracker tracker(log, walls);
  tracker.begin(first, guesses);
  std::vector<Sighting> track;
  for (size_t record = first + 1; record < end; ++record) {
    const bool last = record + 1 == end;
    if (!last && !tracker.isDue(record)) continue;
    progress.report(static_cast<double>(record) / static_cast<double>(log.size()));
    tracker.advanceTo(record);
    if (!last && tracker.unsettledSteps() < 2 * kHindsightSteps) continue;
    for (const Knot& knot : tracker.settle(last ? tracker.unsettledSteps() : kHindsightSteps)) {
      track.push_back(sightingAt(log, knot, walls));
      const size_t judged = std::min(track.size(), kStepsJudged);
      if ((judged < kStepsJudged && knot.record + 1 < end) || agreeWithWalls(std::span(track).last(judged))) continue;
      track.resize(track.size() - judged);
      return track;
    }
  }
  return track;
}

}  // namespace cairn::plan
