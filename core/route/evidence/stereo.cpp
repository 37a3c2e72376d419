#include <algorithm>
#include <numeric>
#include <utility>

#include "core/matching/beams.h"
#include "core/route/evidence/models.h"

namespace cairn::route {
namespace {

constexpr size_t kFewestBeacons = 4;
constexpr double kLeastResemblance = 0.85;
constexpr size_t kStereoCandidates = 16;
constexpr size_t kPairingsToTry = 10;
constexpr double kScorePerBeacon = 1.2;
constexpr double kLookalikeShare = 0.2;
constexpr double kStereoLogRatioPerM = 40;

/// A landmark in sight, and a taught one that may be the same.
struct Twin {
  size_t seen = 0;
  /// In the chain's frame.
  Point taught;
  double resemblance = 0;
  double depth_tolerance_m = 0;
};

class StereoModel final : public locate::SensorModel {
 public:
  explicit StereoModel(const Chain& taught) : chain(&taught) {
    for (size_t i = 0; i < taught.size(); ++i) {
      if (!taught.route().nodes[i].views.beacons.empty()) nodes.push_back(i);
    }
  }

  std::unique_ptr<locate::Evidence> see(const locate::Readings& readings) override;

  const Chain* chain;
  std::vector<size_t> nodes;
};

class StereoEvidence final : public locate::SampledEvidence {
 public:
  StereoEvidence(const StereoModel& model, const Views& views) : model_(&model), beacons_(views.beacons) {
    for (Beacon& beacon : beacons_) beacon.place = views.offset.toOuter(beacon.place);
  }

  void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const override {
    const std::vector<Twin>& twins = twinsNear(node);
    for (size_t i = 0; i < poses.size(); ++i) scores[i] += kScorePerBeacon * found(twins, poses[i], 1);
  }

  [[nodiscard]] locate::Likelihood judge(size_t node, const Pose& pose) const override {
    const double share = found(twinsNear(node), pose, 1) / static_cast<double>(beacons_.size());
    // Few landmarks, as before a bare wall, say little either way.
    const double weight = std::min(1.0, static_cast<double>(beacons_.size()) / 20);
    return {.log_ratio_per_m = kStereoLogRatioPerM * weight * (share - kLookalikeShare),
            .agreement = std::min(1.0, 2 * share)};
  }

  [[nodiscard]] std::vector<locate::Candidate> propose() const override {
    std::vector<locate::Candidate> candidates;
    for (const size_t node : model_->nodes) {
      if (const locate::Candidate best = bestPoseAt(node); best.merit > 2) candidates.push_back(best);
    }
    keepBest(candidates, kStereoCandidates);
    return candidates;
  }

 private:
  void addTwins(size_t node, std::vector<Twin>& twins) const {
    const matching::Transform view(model_->chain->pose(node));
    for (const Beacon& taught : model_->chain->route().nodes[node].views.beacons) {
      for (size_t i = 0; i < beacons_.size(); ++i) {
        const Beacon& seen = beacons_[i];
        if (std::abs(seen.height_m - taught.height_m) > 0.06 + 0.1 * std::abs(taught.height_m)) continue;
        const double resemblance = std::inner_product(seen.look.begin(), seen.look.end(), taught.look.begin(), 0) /
                                   (Beacon::kLookNorm * Beacon::kLookNorm);
        if (resemblance < kLeastResemblance) continue;
        twins.push_back({i, view.toOuter(taught.place), resemblance,
                         0.03 * length(seen.place) + 0.03 + 2 * std::hypot(seen.sigma_m, taught.sigma_m)});
      }
    }
  }

  /// From the three nearest taught views, in the order of the landmarks in sight.
  [[nodiscard]] const std::vector<Twin>& twinsNear(size_t node) const {
    const size_t middle = model_->chain->nearestOf(model_->nodes, node);
    const auto [known, is_new] = twins_.try_emplace(middle);
    if (!is_new) return known->second;
    for (const size_t view : {middle - 1, middle, middle + 1}) {
      if (view < model_->nodes.size()) addTwins(model_->nodes[view], known->second);
    }
    std::ranges::stable_sort(known->second, {}, &Twin::seen);
    return known->second;
  }

  /// How many landmarks lie where a twin should appear. Direction is sure and distance is not.
  [[nodiscard]] double found(const std::vector<Twin>& twins, const Pose& pose, double slack) const {
    const matching::Transform robot(pose);
    double sum = 0;
    double best = 0;
    for (size_t i = 0; i < twins.size(); ++i) {
      const Point seen = beacons_[twins[i].seen].place;
      const double distance_m = length(seen) + 1e-6;
      const Point error = robot.toInner(twins[i].taught) - seen;
      const double across = cross(seen, error) / distance_m / (0.02 + 0.012 * distance_m);
      const double along = dot(seen, error) / distance_m / twins[i].depth_tolerance_m;
      best = std::max(best, slack * slack / (slack * slack + across * across + along * along));
      if (i + 1 == twins.size() || twins[i + 1].seen != twins[i].seen) sum += std::exchange(best, 0);
    }
    return sum;
  }

  /// Any two twins give a pose; the one that most of the others bear out is taken.
  [[nodiscard]] locate::Candidate bestPoseAt(size_t node) const {
    std::vector<Twin> twins;
    addTwins(node, twins);
    std::vector<Twin> likeliest = twins;
    std::ranges::stable_sort(twins, {}, &Twin::seen);
    std::ranges::stable_sort(likeliest, std::greater(), &Twin::resemblance);
    likeliest.resize(std::min(likeliest.size(), kPairingsToTry));
    locate::Candidate best{.node = node};
    for (size_t a = 0; a < likeliest.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        const Point seen = beacons_[likeliest[a].seen].place;
        const Point seen_span = beacons_[likeliest[b].seen].place - seen;
        const Point taught_span = likeliest[b].taught - likeliest[a].taught;
        const double tolerance_m = likeliest[a].depth_tolerance_m + likeliest[b].depth_tolerance_m;
        if (length(seen_span) < 0.3 || std::abs(length(seen_span) - length(taught_span)) > tolerance_m) continue;
        const double heading_rad = wrapped(directionOf(taught_span) - directionOf(seen_span));
        const Pose pose{likeliest[a].taught - rotated(seen, heading_rad), heading_rad};
        if (length(pose.position - model_->chain->pose(node).position) > 1.2) continue;
        if (const double merit = found(twins, pose, 1.5); merit > best.merit) best = {node, pose, merit};
      }
    }
    return best;
  }

  const StereoModel* model_;
  std::vector<Beacon> beacons_;
  mutable std::map<size_t, std::vector<Twin>> twins_;
};

std::unique_ptr<locate::Evidence> StereoModel::see(const locate::Readings& readings) {
  if (readings.views == nullptr || readings.views->beacons.size() < kFewestBeacons) return nullptr;
  return std::make_unique<StereoEvidence>(*this, *readings.views);
}

}  // namespace

std::unique_ptr<locate::SensorModel> stereoModel(const Chain& chain) { return std::make_unique<StereoModel>(chain); }

}  // namespace cairn::route
