#include <algorithm>
#include <map>

#include "core/common/statistics.h"
#include "core/matching/beams.h"
#include "core/route/evidence/models.h"

namespace cairn::route {
namespace {

// The agreement that a wrong place which resembles the right one reaches.
constexpr double kChance = 0.42;
constexpr size_t kProfileCandidates = 16;
constexpr size_t kMostBearings = 36;
// A scan says nothing about places farther along the route than this.
constexpr double kScanReachM = 0.4;
constexpr std::array kTurnsTriedDeg = {0.0, -15.0, 15.0, -30.0, 30.0};
constexpr std::array kSidesTriedM = {-0.4, -0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3, 0.4};

constexpr double kCostPerTurnRad = 0.1;
constexpr double kMostLeftward = 1.4;
constexpr double kProfileToleranceM = 0.05;
constexpr double kProfileToleranceShare = 0.05;
constexpr double kCostPerSideM = 0.15;
constexpr double kProfileScore = 10;
constexpr double kProfileLogRatioPerM = 45;

/// For one guess of how the robot is turned: which taught sensor looks the way each of the robot's own does.
struct Pairing {
  double cost = 0;
  std::vector<std::pair<size_t, size_t>> sensors;
};

Pairing pairUp(const Rig& own, const Rig& taught, double turn_rad) {
  Pairing pairing{.cost = kCostPerTurnRad * std::abs(turn_rad)};
  for (size_t i = 0; i < own.sensors.size(); ++i) {
    const auto gap_rad = [&](const Sensor& sensor) {
      return std::abs(wrapped(own.sensors[i].mount.heading_rad + turn_rad - sensor.mount.heading_rad));
    };
    const bool is_twin = i < taught.sensors.size() && gap_rad(taught.sensors[i]) < radians(0.1);
    const auto match = is_twin ? taught.sensors.begin() + static_cast<ptrdiff_t>(i)
                               : std::ranges::min_element(taught.sensors, {}, gap_rad);
    if (gap_rad(*match) < radians(8)) pairing.sensors.emplace_back(i, match - taught.sensors.begin());
  }
  pairing.sensors = matching::evenlyChosen(pairing.sensors, kMostBearings);
  return pairing;
}

class ProfileModel final : public locate::SensorModel {
 public:
  ProfileModel(const Chain& chain, const Rig& rig, double lookalike_agreement = kChance)
      : chain_(&chain),
        lookalike_agreement_(lookalike_agreement),
        horizon_m_(std::min(matching::Beams(rig).horizonM(), matching::Beams(chain.route().rig).horizonM())) {
    for (const double turn_deg : kTurnsTriedDeg) pairings_.push_back(pairUp(rig, chain.route().rig, radians(turn_deg)));
    for (const Sensor& sensor : chain.route().rig.sensors) {
      const double sine = std::sin(sensor.mount.heading_rad);
      leftward_.push_back(std::abs(sine) < 0.3 ? 0 : std::clamp(1 / sine, -kMostLeftward, kMostLeftward));
    }
    const size_t straight_on = pairings_.front().sensors.size();
    std::erase_if(pairings_, [&](const Pairing& pairing) { return 4 * pairing.sensors.size() <= 3 * straight_on; });
    for (size_t i = 0; i < chain.size(); ++i) {
      if (!chain.route().nodes[i].ranges_m.empty()) scans_.push_back(i);
    }
  }

  std::unique_ptr<locate::Evidence> see(const locate::Readings& readings) override;

  [[nodiscard]] bool canCompare() const { return !pairings_.empty(); }
  [[nodiscard]] double lookalikeAgreement() const { return lookalike_agreement_; }
  [[nodiscard]] double firstWorthM() const override { return kScanReachM; }
  [[nodiscard]] double mostWorthM() const override { return kScanReachM; }
  [[nodiscard]] const Chain& chain() const { return *chain_; }
  [[nodiscard]] const std::vector<size_t>& scans() const { return scans_; }

  [[nodiscard]] double agreement(std::span<const float> ranges_m, size_t node) const {
    const std::vector<float>& taught_m = chain_->route().nodes[node].ranges_m;
    double best = 0;
    for (const Pairing& pairing : pairings_) {
      std::array<double, kSidesTriedM.size()> sums{};
      double count = 1;
      for (const auto& [own, taught] : pairing.sensors) {
        const double now_m = ranges_m[own] < horizon_m_ ? ranges_m[own] : horizon_m_;
        const double then_m = taught_m[taught] < horizon_m_ ? taught_m[taught] : horizon_m_;
        const double nearer_m = std::min(now_m, then_m);
        // Two silences agree, but say little.
        const double weight = nearer_m < horizon_m_ ? 1 : 0.2;
        const double leftward = nearer_m < horizon_m_ ? leftward_[taught] : 0;
        for (size_t i = 0; i < sums.size(); ++i) {
          sums[i] += weight * locate::closeness(now_m - then_m + kSidesTriedM[i] * leftward,
                                                kProfileToleranceM + kProfileToleranceShare * nearer_m);
        }
        count += weight;
      }
      for (size_t i = 0; i < sums.size(); ++i) {
        best = std::max(best, sums[i] / count - pairing.cost - kCostPerSideM * std::abs(kSidesTriedM[i]));
      }
    }
    return best;
  }

 private:
  const Chain* chain_;
  double lookalike_agreement_;
  double horizon_m_;
  std::vector<Pairing> pairings_;
  std::vector<size_t> scans_;
  /// For each taught sensor: how much shorter it reads for a step to the left, between walls that run along the route.
  std::vector<double> leftward_;
};

class ProfileEvidence final : public locate::SampledEvidence {
 public:
  ProfileEvidence(const ProfileModel& model, std::span<const float> ranges_m)
      : model_(&model), ranges_m_(ranges_m.begin(), ranges_m.end()) {}

  void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const override {
    for (size_t i = 0; i < poses.size(); ++i) scores[i] += kProfileScore * (agreementAt(node, poses[i]) - kChance);
  }

  [[nodiscard]] locate::Likelihood judge(size_t node, const Pose& pose) const override {
    const double agreement = agreementAt(node, pose);
    return {kProfileLogRatioPerM * (agreement - model_->lookalikeAgreement()), agreement};
  }

  [[nodiscard]] std::vector<locate::Difference> differences(size_t node, const Pose& pose) const override {
    if (agreementAt(node, pose) >= 0.8 * kChance) return {};
    return {{pose.position, locate::Difference::Kind::kLooksDifferent}};
  }

  [[nodiscard]] std::vector<locate::Candidate> propose() const override {
    const Chain& chain = model_->chain();
    std::vector<locate::Candidate> candidates;
    for (const size_t node : model_->scans()) {
      candidates.push_back({node, chain.pose(node), model_->agreement(ranges_m_, node)});
    }
    keepBest(candidates, kProfileCandidates);
    return candidates;
  }

 private:
  [[nodiscard]] double agreementAt(size_t node, const Pose& pose) const {
    const Chain& chain = model_->chain();
    const size_t scan = model_->scans()[chain.nearestOf(model_->scans(), chain.nearestNode(pose, node))];
    const double nearness = 1 - std::pow(length(pose.position - chain.pose(scan).position) / kScanReachM, 2);
    if (nearness <= 0) return kChance;
    const auto [known, is_new] = agreements_.try_emplace(scan);
    if (is_new) known->second = model_->agreement(ranges_m_, scan);
    return std::lerp(kChance, known->second, nearness);
  }

  const ProfileModel* model_;
  std::vector<float> ranges_m_;
  mutable std::map<size_t, double> agreements_;
};

std::unique_ptr<locate::Evidence> ProfileModel::see(const locate::Readings& readings) {
  if (std::ranges::all_of(readings.ranges_m, [](float range_m) { return std::isnan(range_m); })) return nullptr;
  return std::make_unique<ProfileEvidence>(*this, readings.ranges_m);
}

/// Where the route's own places resemble each other by more than kChance, so will those of a building like it.
double lookalikeAgreementOn(const Chain& chain) {
  constexpr double kOtherPlaceM = 2;
  constexpr double kAskedPerExcess = 1.6;
  constexpr double kMostAgreementAsked = 0.65;
  const ProfileModel taught(chain, chain.route().rig);
  if (static_cast<double>(taught.scans().size()) < 2 * chain.route().lengthM() / kScanReachM) return kChance;
  const std::vector<size_t> others = matching::evenlyChosen(taught.scans(), 400);
  std::vector<double> likenesses;
  for (const size_t node : matching::evenlyChosen(taught.scans(), 32)) {
    double& best = likenesses.emplace_back(0);
    for (const size_t other : others) {
      if (std::abs(chain.routeM(other) - chain.routeM(node)) < kOtherPlaceM) continue;
      best = std::max(best, taught.agreement(chain.route().nodes[node].ranges_m, other));
    }
  }
  const double excess = quantile(likenesses, 0.5) - kChance;
  return std::clamp(kChance + kAskedPerExcess * excess, kChance, kMostAgreementAsked);
}

}  // namespace

std::unique_ptr<locate::SensorModel> profileModel(const Chain& chain, const Rig& rig) {
  auto model = std::make_unique<ProfileModel>(chain, rig, lookalikeAgreementOn(chain));
  return model->canCompare() ? std::move(model) : nullptr;
}

}  // namespace cairn::route
