#include <algorithm>

#include "core/common/statistics.h"
#include "core/route/senses/senses.h"

namespace cairn::route {
namespace {

// The agreement that a wrong place which resembles the right one reaches.
constexpr double kChance = 0.42;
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
constexpr double kProfileSupportPerM = 80;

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

class ProfileSense final : public Sense {
 public:
  ProfileSense(const Chain& chain, const Rig& rig, std::optional<double> agreement_to_prove = {})
      : chain_(&chain),
        agreement_to_prove_(agreement_to_prove),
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

  std::unique_ptr<Evidence> see(const Observation& observation) override;

  [[nodiscard]] bool canCompare() const { return !pairings_.empty(); }
  [[nodiscard]] std::optional<double> agreementToProve() const { return agreement_to_prove_; }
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
          sums[i] += weight * closeness(now_m - then_m + kSidesTriedM[i] * leftward,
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
  std::optional<double> agreement_to_prove_;
  double horizon_m_;
  std::vector<Pairing> pairings_;
  std::vector<size_t> scans_;
  /// For each taught sensor: how much shorter it reads for a step to the left, between walls that run along the route.
  std::vector<double> leftward_;
};

class ProfileEvidence final : public Evidence {
 public:
  ProfileEvidence(const ProfileSense& sense, std::span<const float> ranges_m)
      : sense_(&sense), ranges_m_(ranges_m.begin(), ranges_m.end()) {}

  void weigh(size_t node, std::span<const Pose> poses, std::span<double> scores) const override {
    for (size_t i = 0; i < poses.size(); ++i) scores[i] += kProfileScore * (agreementAt(node, poses[i]) - kChance);
  }

  [[nodiscard]] Verdict judge(size_t node, const Pose& pose) const override {
    const double agreement = agreementAt(node, pose);
    Verdict verdict{.support_per_m = kProfileSupportPerM * (agreement - kChance), .agreement = agreement};
    if (const auto needed = sense_->agreementToProve()) {
      verdict.proof = {kProfileSupportPerM * (agreement - *needed), kScanReachM};
    }
    if (agreement < 0.8 * kChance) verdict.differences.push_back({pose.position, Difference::Kind::kLooksDifferent});
    return verdict;
  }

  [[nodiscard]] std::vector<Candidate> propose(double from_m, double to_m) const override {
    const Chain& chain = sense_->chain();
    std::vector<Candidate> candidates;
    for (const size_t node : sense_->scans()) {
      if (chain.routeM(node) < from_m || chain.routeM(node) > to_m) continue;
      candidates.push_back({node, chain.pose(node), sense_->agreement(ranges_m_, node)});
    }
    return candidates;
  }

 private:
  [[nodiscard]] double agreementAt(size_t node, const Pose& pose) const {
    const Chain& chain = sense_->chain();
    const size_t scan = sense_->scans()[chain.nearestOf(sense_->scans(), chain.nearestNode(pose, node))];
    const double nearness = 1 - std::pow(length(pose.position - chain.pose(scan).position) / kScanReachM, 2);
    if (nearness <= 0) return kChance;
    const auto [known, is_new] = agreements_.try_emplace(scan);
    if (is_new) known->second = sense_->agreement(ranges_m_, scan);
    return std::lerp(kChance, known->second, nearness);
  }

  const ProfileSense* sense_;
  std::vector<float> ranges_m_;
  mutable std::map<size_t, double> agreements_;
};

std::unique_ptr<Evidence> ProfileSense::see(const Observation& observation) {
  if (std::ranges::all_of(observation.ranges_m, [](float range_m) { return std::isnan(range_m); })) return nullptr;
  return std::make_unique<ProfileEvidence>(*this, observation.ranges_m);
}

/// Where the route's own places resemble each other by more than kChance, so will those of a building like it. None if
/// they do not, or if the scans lie too far apart to tell.
std::optional<double> agreementToProveOn(const Chain& chain) {
  constexpr double kOtherPlaceM = 2;
  constexpr double kAskedPerExcess = 1.6;
  constexpr double kMostAgreementAsked = 0.65;
  const ProfileSense taught(chain, chain.route().rig);
  if (static_cast<double>(taught.scans().size()) < 2 * chain.route().lengthM() / kScanReachM) return std::nullopt;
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
  return excess > 0 ? std::optional(std::min(kChance + kAskedPerExcess * excess, kMostAgreementAsked)) : std::nullopt;
}

}  // namespace

std::unique_ptr<Sense> profileSense(const Chain& chain, const Rig& rig) {
  auto sense = std::make_unique<ProfileSense>(chain, rig, agreementToProveOn(chain));
  return sense->canCompare() ? std::move(sense) : nullptr;
}

}  // namespace cairn::route
