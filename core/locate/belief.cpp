#include "core/locate/belief.h"

#include <algorithm>
#include <limits>

namespace cairn::locate {
namespace {

constexpr double kLogOddsOfHint = 9;
constexpr double kLogOddsWithinHint = 2.5;

constexpr double kRecentM = 2;
constexpr size_t kLookalikesRated = 4;
/// That nothing else on the map fits at all does not make a poor fit a good one.
constexpr double kLeastLookalikeRatePerM = -3;

constexpr double kSamePlaceM = 0.6;
constexpr double kWidestSigmaToLocateM = 0.3;
constexpr double kWidestSigmaM = 0.6;
constexpr int kRechecksToLose = 3;
constexpr double kAgreementToSpare = 0.8;

// How much work is spent.
constexpr double kMemoryM = 10;
constexpr size_t kMostMemories = 100;
constexpr size_t kMostModes = 24;
constexpr size_t kMostBirths = 10;
constexpr double kSearchEveryM = 0.5;
constexpr double kLongestUnsearchedM = 4;
constexpr double kHopelessLag = 14;
constexpr double kDropToEndTrace = 3;

constexpr double kNoWeight = -std::numeric_limits<double>::infinity();

double logSum(double a, double b) { return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b))); }

bool isWithin(const Pose& a, const Pose& b, double distance_m, double turn_rad) {
  return length(a.position - b.position) < distance_m && std::abs(wrapped(a.heading_rad - b.heading_rad)) < turn_rad;
}

double worthOf(const Observation& observation) { return std::ranges::max(observation.worth_m); }

double fading(const Observation& from, const Observation& to) {
  return std::exp((from.progress_m - to.progress_m) / kRecentM);
}

/// Whether following both would be the same work twice.
bool isTwin(const Map& map, const Hypothesis& a, const Hypothesis& b) {
  return isWithin(a.pose(), b.pose(), 0.25, radians(8)) && map.driftBetween(a.node(), b.node()).along_m < 0.25;
}

}  // namespace

double lookalikeRate(std::vector<double> rates_per_m) {
  std::ranges::sort(rates_per_m, std::greater());
  rates_per_m.resize(kLookalikesRated + 1, kLeastLookalikeRatePerM);
  double sum = 0;
  for (const double rate : std::span(rates_per_m).subspan(1)) sum += std::max(rate, kLeastLookalikeRatePerM);
  return sum / kLookalikesRated;
}

bool isSamePlace(const Map& map, const Hypothesis& a, const Hypothesis& b) {
  const Spread drift = map.driftBetween(a.node(), b.node());
  return isWithin(map.carried(a.pose(), a.node(), b.node()), b.pose(), kSamePlaceM + drift.along_m,
                  radians(25) + drift.turn_rad);
}

double Belief::logTotal() const {
  double total = log_elsewhere_;
  for (const Mode& mode : modes_) total = logSum(total, mode.log_weight);
  return total;
}

double Belief::logOdds() const {
  double here = kNoWeight;
  double others = log_elsewhere_;
  for (const Mode& mode : modes_) {
    double& sum = isSamePlace(*map_, mode.hypothesis, modes_.front().hypothesis) ? here : others;
    sum = logSum(sum, mode.log_weight);
  }
  return here - others;
}

cv::Matx33d Belief::scatter() const {
  const Hypothesis& leader = modes_.front().hypothesis;
  cv::Matx33d sum;
  double total = 0;
  for (const Mode& mode : modes_) {
    if (!isWithin(mode.hypothesis.pose(), leader.pose(), kSamePlaceM, radians(25))) continue;
    if (map_->driftBetween(mode.hypothesis.node(), leader.node()).along_m > 0.25) continue;
    const double weight = std::exp(mode.log_weight - modes_.front().log_weight);
    const cv::Vec3d offset = leader.gaussian().offsetOf(mode.hypothesis.pose());
    sum += (weight * offset) * offset.t();
    total += weight;
  }
  return sum * (1 / total);
}

void Belief::carry(Mode& mode, const Observation& from, const Memory& to) const {
  mode.log_ratio = mode.hypothesis.follow(from, *to.observation);
  const double log_entry = to.log_entry - map_->priorOf(mode.hypothesis.node(), mode.hypothesis.pose()).at_once;
  mode.log_weight = std::max(mode.log_weight, log_entry) + mode.log_ratio;
  mode.recent_log_ratio = fading(from, *to.observation) * mode.recent_log_ratio + mode.log_ratio;
}

void Belief::advance(const ObservationPointer& observation, std::span<const Candidate> hinted) {
  const std::optional<Hypothesis> trusted = [&]() -> std::optional<Hypothesis> {
    Memory memory{observation, log_elsewhere_ + priors_.at_start};
    if (!memories_.empty()) {
      const Observation& last = *memories_.back().observation;
      const double step_m = observation->progress_m - last.progress_m + 1e-3;
      log_elsewhere_ = logSum(log_elsewhere_, logTotal() - kMostLogOdds + std::log(step_m));
      memory.log_entry = log_elsewhere_ + priors_.on_arrival;
      recent_worth_m_ *= fading(last, *observation);
      for (Mode& mode : modes_) carry(mode, last, memory);
      if (status_ == Status::kLocated) spareFix(*observation);
    }
    recent_worth_m_ += worthOf(*observation);
    log_elsewhere_ += elsewhere_rate_per_m_ * worthOf(*observation);
    memories_.push_back(std::move(memory));
    return status_ == Status::kLocated ? std::optional(modes_.front().hypothesis) : std::nullopt;
  }();
  while (memories_.size() > kMostMemories ||
         memories_.front().observation->progress_m < observation->progress_m - kMemoryM) {
    memories_.pop_front();
  }
  for (const Candidate& candidate : hinted) {
    Mode& mode = modes_.emplace_back(Mode{{*map_, candidate, calibration_, settings_.slip}});
    mode.recent_log_ratio = mode.log_ratio = mode.hypothesis.absorb(*observation);
    mode.log_weight = log_elsewhere_ + kLogOddsOfHint + candidate.merit + mode.log_ratio;
  }
  failed_rechecks_ = 0;
  prune();
  const bool is_where_told = !hinted.empty() && bearsOutHint();
  if (is_where_told) {
    searched_at_m_ = observation->progress_m;
  } else if (isSearchDue()) {
    search();
  }

  if (trusted) {
    // Never straight from one place to another: whoever acted on the first must hear that it was wrong.
    const bool holds = !modes_.empty() && isSamePlace(*map_, *trusted, modes_.front().hypothesis) &&
                       logOdds() >= settings_.caution * priors_.to_stay &&
                       modes_.front().hypothesis.gaussian().sigmaM() < kWidestSigmaM;
    if (!holds) status_ = Status::kLost;
  } else if (is_where_told || deservesFix()) {
    status_ = Status::kLocated;
  }
  // Even a wrong corridor tells how the wheels veer.
  if (modes_.empty() || modes_.front().log_weight < log_elsewhere_ + Priors().at_start) return;
  const Calibration& learned = modes_.front().hypothesis.calibration();
  calibration_ = {status_ == Status::kLocated ? learned.stretch : calibration_.stretch, learned.veer_rad_per_m};
}

// In an open hall, sonars hear little. That is no reason to make a fix, but neither is it one to give a fix up.
void Belief::spareFix(const Observation& observation) {
  Mode& leader = modes_.front();
  if (leader.hypothesis.likelihoods()[kRanges].agreement < kAgreementToSpare) return;
  const double worth_m = worthOf(observation);
  leader.log_weight +=
      std::clamp(elsewhere_rate_per_m_ * worth_m - leader.log_ratio, 0.0, priors_.spared_per_m * worth_m);
}

bool Belief::deservesFix() const {
  return !modes_.empty() && logOdds() >= settings_.caution * priors_.to_locate &&
         modes_.front().hypothesis.gaussian().sigmaM() < kWidestSigmaToLocateM;
}

// The only rivals are the fringes of the hint itself, which one sweep of a standing robot cannot rule out.
bool Belief::bearsOutHint() const {
  return !modes_.empty() && modes_.front().log_weight - log_elsewhere_ >= settings_.caution * priors_.to_locate &&
         logOdds() >= settings_.caution * std::max(kLogOddsWithinHint, priors_.to_stay) &&
         modes_.front().hypothesis.gaussian().sigmaM() < kWidestSigmaToLocateM;
}

// A large map is searched more seldom, so that a metre costs the same on any. Nothing is lost by that but time, since
// what is found is judged on all that is remembered.
bool Belief::isSearchDue() const {
  if (!searched_at_m_) return true;
  const double since_m = memories_.back().observation->progress_m - *searched_at_m_;
  if (status_ != Status::kLocated && deservesFix()) return since_m > 0;
  const bool is_sure = !modes_.empty() && logOdds() > kLogOddsOfHint - 1;
  const double cost = map_->searchCost();
  return !is_sure && (cost == 0 || since_m >= std::clamp(kSearchEveryM * cost, kSearchEveryM, kLongestUnsearchedM));
}

std::optional<Belief::Origin> Belief::traceBack(const Candidate& candidate, std::vector<Hypothesis>& tried) const {
  Hypothesis probe(*map_, candidate, calibration_, settings_.slip);
  const auto is_tried = [&](const Hypothesis& other) { return isTwin(*map_, probe, other); };
  double sum = probe.absorb(*memories_.back().observation);
  if (!map_->holds(probe.node(), probe.pose()) || std::ranges::any_of(tried, is_tried)) return std::nullopt;
  tried.push_back(probe);
  const double log_prior = -map_->priorOf(probe.node(), probe.pose()).at_once;
  Origin best{{probe, memories_.back().log_entry + log_prior + sum}, memories_.size() - 1, probe};
  double recent = sum;
  double unrated_m = recent_worth_m_ - worthOf(*memories_.back().observation);
  double peak = sum;
  for (size_t i = memories_.size() - 1; i-- > 0 && sum > peak - kDropToEndTrace;) {
    const Observation& then = *memories_[i].observation;
    const double log_ratio = probe.follow(*memories_[i + 1].observation, then);
    const double faded = fading(then, *memories_.back().observation);
    sum += log_ratio;
    recent += faded * log_ratio;
    unrated_m -= faded * worthOf(then);
    peak = std::max(peak, sum);
    const double log_weight = memories_[i].log_entry + log_prior + sum;
    if (log_weight > best.mode.log_weight) best = {{probe, log_weight}, i, best.now};
  }
  best.mode.recent_log_ratio = recent + unrated_m * kLeastLookalikeRatePerM;
  return best;
}

// So that a newcomer is judged on the same evidence, in the same way, as the modes that were there all along.
Mode Belief::traceForward(Origin origin) const {
  Mode& mode = origin.mode;
  const double recent = mode.recent_log_ratio;
  mode.log_weight = kNoWeight;
  for (size_t i = origin.memory; i < memories_.size(); ++i)
    carry(mode, *memories_[std::max(i, origin.memory + 1) - 1].observation, memories_[i]);
  mode.recent_log_ratio = recent;
  return mode;
}

void Belief::search() {
  const Observation& now = *memories_.back().observation;
  searched_at_m_ = now.progress_m;
  std::vector<Hypothesis> tried;
  tried.reserve(modes_.size());
  for (const Mode& mode : modes_) tried.push_back(mode.hypothesis);
  std::vector<Origin> origins;
  for (const auto& evidence : now.evidence) {
    if (!evidence) continue;
    for (const Candidate& candidate : evidence->propose()) {
      if (auto origin = traceBack(candidate, tried)) origins.push_back(std::move(*origin));
    }
  }
  rateLookalikes(origins);
  std::ranges::stable_sort(origins, std::greater(), [](const Origin& origin) { return origin.mode.log_weight; });
  double best = modes_.empty() ? kNoWeight : modes_.front().log_weight;
  for (size_t i = 0; i < std::min(origins.size(), kMostBirths) && origins[i].mode.log_weight > best - kHopelessLag;
       ++i) {
    modes_.push_back(traceForward(origins[i]));
    best = std::max(best, modes_.back().log_weight);
  }
  prune();
}

// Elsewhere is mostly the rest of the same building. The map is a sample of that, so readings that fit many of its
// places are likely elsewhere too, and those that fit no other are rare.
void Belief::rateLookalikes(const std::vector<Origin>& origins) {
  const Observation& now = *memories_.back().observation;
  std::vector<std::pair<double, const Hypothesis*>> rated;
  rated.reserve(modes_.size() + origins.size());
  for (const Mode& mode : modes_) rated.emplace_back(mode.recent_log_ratio, &mode.hypothesis);
  for (const Origin& origin : origins) rated.emplace_back(origin.mode.recent_log_ratio, &origin.now);
  std::ranges::stable_sort(rated, std::greater(), [](const auto& one) { return one.first; });
  std::vector<double> rates_per_m;
  for (auto one = rated.begin(); one != rated.end() && rates_per_m.size() <= kLookalikesRated; ++one) {
    const auto is_same = [&](const auto& better) { return isSamePlace(*map_, *one->second, *better.second); };
    if (std::none_of(rated.begin(), one, is_same)) rates_per_m.push_back(one->first / (recent_worth_m_ + 1e-6));
  }
  const double lookalike_rate_per_m = lookalikeRate(std::move(rates_per_m));
  double rate_per_m = kNoWeight;
  for (const auto& evidence : now.evidence) {
    if (evidence) rate_per_m = std::max(rate_per_m, evidence->elsewhereRatePerM(lookalike_rate_per_m));
  }
  if (rate_per_m == kNoWeight) return;
  log_elsewhere_ += (rate_per_m - elsewhere_rate_per_m_) * worthOf(now);
  elsewhere_rate_per_m_ = rate_per_m;
}

void Belief::prune() {
  std::ranges::stable_sort(modes_, std::greater(), &Mode::log_weight);
  std::vector<Mode> kept;
  for (Mode& mode : modes_) {
    if (kept.size() == kMostModes || (!kept.empty() && mode.log_weight < kept.front().log_weight - kHopelessLag)) break;
    const Hypothesis& hypothesis = mode.hypothesis;
    const auto is_twin = [&](const Mode& other) { return isTwin(*map_, hypothesis, other.hypothesis); };
    if (map_->holds(hypothesis.node(), hypothesis.pose()) && std::ranges::none_of(kept, is_twin))
      kept.push_back(std::move(mode));
  }
  modes_ = std::move(kept);
}

bool Belief::recheck(const Observation& look) {
  bool agrees = false;
  if (!modes_.empty()) {
    const Hypothesis& leader = modes_.front().hypothesis;
    Hypothesis probe = leader;
    probe.follow(*memories_.back().observation, look);
    for (size_t channel = 0; channel < kChannelCount; ++channel) {
      agrees = agrees || (look.evidence[channel] &&
                          probe.likelihoods()[channel].agreement >= leader.likelihoods()[channel].agreement / 2.5);
    }
  }
  failed_rechecks_ = agrees ? 0 : failed_rechecks_ + 1;
  if (failed_rechecks_ < kRechecksToLose) return false;
  restart();
  return true;
}

void Belief::restart() {
  if (status_ == Status::kLocated) status_ = Status::kLost;
  modes_.clear();
  memories_.clear();
  log_elsewhere_ = elsewhere_rate_per_m_ = recent_worth_m_ = 0;
  searched_at_m_.reset();
  failed_rechecks_ = 0;
}

}  // namespace cairn::locate
