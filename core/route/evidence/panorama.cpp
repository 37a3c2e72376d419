#include "core/route/evidence/panorama.h"

#include <algorithm>

#include "core/omni/camera/unwrapper.h"
#include "core/omni/morph/parallax.h"
#include "core/omni/morph/view_memory.h"
#include "core/route/evidence/models.h"

namespace cairn::route {
namespace {

using omni::Ring;

constexpr size_t kViewsToRefine = 12;
constexpr double kFarthestNeighbourM = 2.5;
constexpr double kWidestParallaxRad = radians(42);
// Where travel shows no parallax, as straight ahead, this is taken.
constexpr double kUsualNearnessPerM = 0.25;

/// Fitted on simulated offices, and on the outdoor route of Knight et al.
struct PanoramaLikelihood {
  double lookalike_mismatch = 0.33;
  double log_ratio_per_mismatch_per_m = 50;
  double shift_noise_rad = radians(1.2);
  double changed_above_mismatch = 0.85;
};
constexpr PanoramaLikelihood kPanoramaLikelihood;

/// A skyline counts its columns and sectors to the left from ahead, and a ring to the right from behind. The same step
/// leads back.
size_t mirrored(size_t index, size_t count) { return (count + count / 2 - 1 - index) % count; }

std::vector<int8_t> mirrored(std::span<const int8_t> contrast) {
  std::vector<int8_t> result;
  for (size_t column = 0; column < Skyline::kColumns; ++column) {
    const auto source = contrast.subspan(mirrored(column, Skyline::kColumns) * Skyline::kRows, Skyline::kRows);
    result.insert(result.end(), source.begin(), source.end());
  }
  return result;
}

double deviationOf(const Ring& ring) {
  return std::sqrt(omni::sumOfProducts(ring.values(), ring.values()) / static_cast<double>(ring.values().size()));
}

/// Null for a dark or covered camera, which says nothing.
std::optional<Ring> ringOf(const Skyline& skyline) {
  constexpr double kFaintDeviation = 0.2;
  if (skyline.empty()) return std::nullopt;
  const Ring ring = Ring::unpacked(mirrored(skyline.contrast), Skyline::kRows);
  const auto deviation = static_cast<float>(deviationOf(ring));
  if (deviation < kFaintDeviation) return std::nullopt;
  return omni::pointwise([deviation](float value) { return value / deviation; }, ring);
}

class PanoramaModel final : public locate::SensorModel {
 public:
  explicit PanoramaModel(const Chain& taught) : chain(&taught) {
    for (size_t i = 0; i < taught.size(); ++i) {
      const std::optional<Ring> ring = ringOf(taught.route().nodes[i].views.skyline);
      if (!ring) continue;
      nodes.push_back(i);
      memory.add(*ring);
    }
  }

  std::unique_ptr<locate::Evidence> see(const locate::Readings& readings) override;

  [[nodiscard]] omni::Nearness nearnessAt(size_t view) const {
    const auto& stored = chain->route().nodes[nodes[view]].views.skyline.nearness_per_m;
    omni::Nearness nearness(stored.size());
    for (size_t i = 0; i < stored.size(); ++i) nearness[i] = stored[mirrored(i, stored.size())];
    return nearness;
  }

  /// What a camera near a taught view should see.
  [[nodiscard]] Ring expected(size_t view, const Pose& camera) const {
    return omni::seenFrom(memory[view], nearnessAt(view), chain->pose(nodes[view]).toInner(camera));
  }

  const Chain* chain;
  /// Of each view in the memory.
  std::vector<size_t> nodes;
  omni::ViewMemory memory;
};

class PanoramaEvidence final : public locate::Evidence {
 public:
  PanoramaEvidence(const PanoramaModel& model, Ring seen, const Pose& offset)
      : model_(&model), seen_(std::move(seen)), offset_(offset) {}

  locate::Likelihood absorb(size_t node, locate::PoseGaussian& pose) const override {
    const size_t view = viewNear(node);
    locate::PoseSolver solver(pose, 0);
    for (int round = 0; round < 2; ++round) {
      const Pose camera = solver.pose().toOuter(offset_);
      const Ring expected = model_->expected(view, camera);
      omni::Nearness nearness = model_->nearnessAt(view);
      const double turns = (camera.heading_rad - model_->chain->pose(model_->nodes[view]).heading_rad) / (2 * kPi);
      const auto sectors = static_cast<size_t>(std::lround((std::ceil(turns) - turns) * Skyline::kSectors));
      std::ranges::rotate(nearness, nearness.begin() + static_cast<ptrdiff_t>(sectors % Skyline::kSectors));
      omni::alignByShifts(seen_, expected, {seen_, expected}, nearness, kPanoramaLikelihood.shift_noise_rad, solver);
    }
    pose = solver.posterior();
    const double mismatch = differenceAt(view, pose.mean.toOuter(offset_)).mismatch();
    return {kPanoramaLikelihood.log_ratio_per_mismatch_per_m * (kPanoramaLikelihood.lookalike_mismatch - mismatch),
            1 - mismatch};
  }

  [[nodiscard]] std::vector<locate::Difference> differences(size_t node, const Pose& pose) const override {
    const size_t view = viewNear(node);
    const Pose camera = pose.toOuter(offset_);
    const Pose& taught = model_->chain->pose(model_->nodes[view]);
    const omni::Difference difference = differenceAt(view, camera);
    const omni::Nearness nearness = model_->nearnessAt(view);
    std::vector<locate::Difference> found;
    for (int sector = 0; sector < omni::Difference::kSectorCount; ++sector) {
      const double bearing_rad = omni::bearingOfColumn(sector, omni::Difference::kSectorCount);
      const double nearness_per_m = omni::nearnessAt(nearness, bearing_rad + camera.heading_rad - taught.heading_rad);
      if (difference.mismatchOf(sector) < kPanoramaLikelihood.changed_above_mismatch || nearness_per_m < 0.3) continue;
      found.push_back(
          {camera.toOuter((1 / nearness_per_m) * unitVector(bearing_rad)), locate::Difference::Kind::kLooksDifferent});
    }
    return found;
  }

  [[nodiscard]] std::vector<locate::Candidate> propose() const override {
    std::vector<omni::Match> matches = model_->memory.glance(seen_);
    std::ranges::stable_sort(matches, {}, &omni::Match::mismatch);
    matches.resize(std::min(matches.size(), kViewsToRefine));
    std::vector<locate::Candidate> candidates;
    candidates.reserve(matches.size());
    for (const omni::Match& match : matches) candidates.push_back(bestBeside(model_->memory.compare(seen_, match)));
    return candidates;
  }

 private:
  [[nodiscard]] size_t viewNear(size_t node) const { return model_->chain->nearestOf(model_->nodes, node); }

  [[nodiscard]] omni::Difference differenceAt(size_t view, const Pose& camera) const {
    return {seen_, model_->expected(view, camera)};
  }

  [[nodiscard]] locate::Candidate bestBeside(const omni::Match& match) const {
    locate::Candidate best{.node = model_->nodes[match.view], .merit = -1};
    for (const double along_m : {-0.15, 0.0, 0.15}) {
      for (const double side_m : {-0.4, -0.2, 0.0, 0.2, 0.4}) {
        const Pose camera = model_->chain->pose(best.node).toOuter(Pose{{along_m, side_m}, match.turn_rad});
        const double merit = 1 - differenceAt(match.view, camera).mismatch();
        if (merit > best.merit) best = {best.node, camera.toOuter(offset_.toInner(Pose())), merit};
      }
    }
    return best;
  }

  const PanoramaModel* model_;
  Ring seen_;
  Pose offset_;
};

std::unique_ptr<locate::Evidence> PanoramaModel::see(const locate::Readings& readings) {
  if (readings.views == nullptr || nodes.empty()) return nullptr;
  std::optional<Ring> seen = ringOf(readings.views->skyline);
  return seen ? std::make_unique<PanoramaEvidence>(*this, std::move(*seen), readings.views->offset) : nullptr;
}

}  // namespace

Skyline skylineOf(const Ring& appearance) { return {mirrored(appearance.packed())}; }

void measureNearness(Route& route) {
  struct Taught {
    Skyline* skyline;
    Ring ring;
    Pose pose;
  };
  std::vector<Taught> views;
  Pose pose;
  for (Node& node : route.nodes) {
    pose = pose.toOuter(node.step);
    if (auto ring = ringOf(node.views.skyline)) views.push_back({&node.views.skyline, std::move(*ring), pose});
  }
  for (size_t i = 0; i < views.size(); ++i) {
    std::vector<omni::Neighbour> neighbours;
    for (const size_t other : {i - 1, i + 1}) {
      if (other >= views.size()) continue;
      const Pose offset = views[i].pose.toInner(views[other].pose);
      if (length(offset.position) < kFarthestNeighbourM) neighbours.push_back({&views[other].ring, offset});
    }
    const omni::Nearness nearness = omni::nearnessOf(views[i].ring, neighbours, Skyline::kSectors, kWidestParallaxRad);
    for (size_t sector = 0; sector < nearness.size(); ++sector) {
      views[i].skyline->nearness_per_m[mirrored(sector, nearness.size())] =
          static_cast<float>(std::isnan(nearness[sector]) ? kUsualNearnessPerM : nearness[sector]);
    }
  }
}

std::unique_ptr<locate::SensorModel> panoramaModel(const Chain& chain) {
  return std::make_unique<PanoramaModel>(chain);
}

}  // namespace cairn::route
