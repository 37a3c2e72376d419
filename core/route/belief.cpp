#include "core/route/belief.h"

#include <algorithm>
#include <numeric>

namespace cairn::route {
namespace {

constexpr double kMemoryM = 8;
constexpr size_t kMostMoments = 100;
constexpr size_t kMostTracks = 16;
constexpr size_t kBirthsPerSensor = 16;
constexpr double kSearchEveryM = 0.4;
constexpr double kProbationM = 3;
constexpr double kSearchAtOnceM = 400;
constexpr Spread kBirthSpread{0.15, 0.12, radians(4)};

constexpr double kSamePlaceM = 0.6;

// All in the logarithm of odds.
constexpr double kSupportToLocate = 14;
constexpr double kSupportBesideProof = 10;
constexpr double kProofToLocate = 14;
constexpr double kLeadToLocate = 5;
constexpr double kUneaseToSearch = 1.5;
constexpr double kDoubtToLose = 8;
constexpr double kCostOfBeingCarried = 6;
// In another building each step is a new chance of a likeness, so proof does not lightly disown what came before.
constexpr double kCostOfFreshProof = 12;
constexpr double kCostOfBeingAtEnd = 3;
constexpr double kHopelessLag = 12;

constexpr double kWidestSpreadToLocateM = 0.3;
constexpr double kWidestSpreadM = 0.7;
constexpr double kLeastAgreement = 0.3;
constexpr int kRechecksToLose = 3;

bool isNear(const Pose& a, const Pose& b, double distance_m, double turn_rad) {
  return length(a.position - b.position) < distance_m && std::abs(wrapped(a.heading_rad - b.heading_rad)) < turn_rad;
}

/// Two passes over the same ground count as one place, as far as the chain's drift lets that be seen.
bool isSamePlace(const Track& a, const Track& b) { return isNear(a.pose(), b.pose(), kSamePlaceM, radians(30)); }

}  // namespace

std::string nameOf(Status status) {
  constexpr std::array kNames = {"searching", "located", "lost"};
  return kNames.at(static_cast<size_t>(status));
}

void Belief::advance(Moment moment) {
  for (Track& track : tracks_) {
    if (!moments_.empty()) track.move(moments_.back().odometry.toInner(moment.odometry), settings_.slip);
    track.backings.push_back(track.absorb(moment));
  }
  moments_.push_back(std::move(moment));
  const auto first = std::ranges::lower_bound(moments_, moments_.back().progress_m - kMemoryM, {}, &Moment::progress_m);
  keepMoments(std::min(static_cast<size_t>(moments_.end() - first), kMostMoments));
  failed_rechecks_ = 0;

  const bool was_located = status_ == Status::kLocated;
  if (was_located) watchLeader();
  if (status_ == Status::kLocated && moments_.back().progress_m > search_ends_m_) {
    tracks_.erase(tracks_.begin() + 1, tracks_.end());
    tracks_.front().credit = 0;
    return;
  }
  const bool due = !last_search_m_ || moments_.back().progress_m >= *last_search_m_ + kSearchEveryM;
  const std::optional<Track> trusted = status_ == Status::kLocated ? std::optional(tracks_.front()) : std::nullopt;
  if (due || chain_->route().lengthM() > kSearchAtOnceM) search();
  prune();
  if (trusted && (tracks_.empty() || !isSamePlace(*trusted, tracks_.front()))) {
    status_ = Status::kLost;
    for (Track& track : tracks_) track.credit = 0;
  }
  // Never straight from one place to another: whoever acted on the first must hear that it was wrong.
  if (!was_located) decide();
}

bool Belief::recheck(const Moment& moment) {
  double agreement = 0;
  if (!tracks_.empty()) {
    const Track& leader = tracks_.front();
    const Pose pose = leader.pose().toOuter(moments_.back().odometry.toInner(moment.odometry));
    for (const auto& evidence : moment.evidence) {
      if (evidence) agreement = std::max(agreement, evidence->judge(leader.node(), pose).agreement);
    }
  }
  failed_rechecks_ = agreement < kLeastAgreement ? failed_rechecks_ + 1 : 0;
  if (failed_rechecks_ >= kRechecksToLose) {
    restart();
    return true;
  }
  if (status_ != Status::kLocated && !moments_.empty() && searched_m_ < chain_->route().lengthM()) {
    search();
    prune();
    decide();
  }
  return false;
}

void Belief::restart() {
  if (status_ == Status::kLocated) status_ = Status::kLost;
  tracks_.clear();
  moments_.clear();
  searched_m_ = 0;
  last_search_m_.reset();
}

void Belief::loosen() {
  for (Track& track : tracks_) track.widen(chain_->isStraight() ? Spread{kBirthSpread.along_m} : kBirthSpread);
}

void Belief::keepMoments(size_t count) {
  while (moments_.size() > count) moments_.pop_front();
  for (Track& track : tracks_) {
    while (track.backings.size() > count) track.backings.pop_front();
  }
}

bool Belief::isOnRoute(const Track& track) const { return track.place().distance_m <= settings_.route_width_m; }

// A robot that has long been where it thought it was more likely sees a changed place than another one.
double Belief::mostDoubt() const {
  return moments_.back().progress_m > probation_ends_m_ ? 2 * kDoubtToLose : kDoubtToLose;
}

// Page's test: the robot is lost once support has fallen far enough from its peak, which is also when it went astray.
void Belief::watchLeader() {
  Track& leader = tracks_.front();
  doubt_ = std::max(0.0, doubt_ - leader.backings.back().support);
  doubtful_moments_ = doubt_ > 0 ? doubtful_moments_ + 1 : 0;
  double usual = 0;
  for (const Backing& backing : leader.backings) usual += backing.support / static_cast<double>(leader.backings.size());
  unease_ = std::max(0.0, unease_ + std::max(usual, 0.0) / 2 - leader.backings.back().support);
  uneasy_moments_ = unease_ > 0 ? uneasy_moments_ + 1 : 0;
  if (doubt_ < mostDoubt() && isOnRoute(leader) && leader.spread().along_m < kWidestSpreadM) {
    if (unease_ < kUneaseToSearch || leader.credit > 0) return;
    // A lookalike place may never bring enough doubt, so rivals are sought, which must do far better from here on.
    leader.credit = kSupportToLocate;
    search_ends_m_ = moments_.back().progress_m + kProbationM;
    keepMoments(uneasy_moments_);
    return;
  }
  status_ = Status::kLost;
  leader.credit = 0;
  keepMoments(std::max<size_t>(doubtful_moments_, 1));
  searched_m_ = 0;
  last_search_m_.reset();
}

// The sum since the start of memory, or since whichever later moment the robot is best taken to have come here.
double Belief::bestSumOf(const Track& track, double Backing::*kind, double cost_of_being_carried) const {
  double sum = 0;
  double best = -cost_of_being_carried;
  for (auto backing = track.backings.rbegin(); backing != track.backings.rend(); ++backing) {
    sum += (*backing).*kind;
    best = std::max(best, sum - cost_of_being_carried);
  }
  return track.backings.size() == moments_.size() ? std::max(best, sum) : best;
}

double Belief::scoreOf(const Track& track) const {
  // Where a route ends at its own start, the robot is more likely about to drive it than just done.
  const bool is_at_end = chain_->routeM(track.node()) > chain_->route().lengthM() - 1;
  return bestSumOf(track, &Backing::support, kCostOfBeingCarried) + track.credit - (is_at_end ? kCostOfBeingAtEnd : 0);
}

// Over every other place.
double Belief::leadOfBest() const {
  const Track& leader = tracks_.front();
  const auto rival = std::ranges::find_if(tracks_, [&](const Track& track) { return !isSamePlace(track, leader); });
  return rival == tracks_.end() ? std::numeric_limits<double>::infinity() : scoreOf(leader) - scoreOf(*rival);
}

// How much more than enough speaks for the best track against the robot being in some place that was never taught.
double Belief::marginOfBest() const {
  const Track& leader = tracks_.front();
  const auto gives_proof = [](const Verdict& verdict) { return verdict.proof.has_value(); };
  if (std::ranges::none_of(leader.verdicts(), gives_proof))
    return scoreOf(leader) - settings_.caution * kSupportToLocate;
  // A near rival shows that places like this one are common, in other buildings too.
  const double needed = settings_.caution * kProofToLocate + std::max(kHopelessLag - leadOfBest(), 0.0);
  return std::min(scoreOf(leader) - settings_.caution * kSupportBesideProof,
                  bestSumOf(leader, &Backing::proof, kCostOfFreshProof) - needed);
}

// Follows a candidate back through memory while that bears it out, then forward again, so that it is judged on the
// same evidence as the tracks that were there all along.
std::optional<Track> Belief::trace(const Candidate& candidate, double score_to_beat) const {
  const Spread spread = chain_->isStraight() ? Spread{kBirthSpread.along_m} : kBirthSpread;
  Track probe(*chain_, candidate.node, candidate.pose, spread);
  Track track = probe;
  size_t first = moments_.size() - 1;
  double sum = 0;
  double peak = -std::numeric_limits<double>::infinity();
  for (size_t i = moments_.size(); i-- > 0 && sum > peak - kCostOfBeingCarried;) {
    if (i + 1 < moments_.size()) probe.move(moments_[i + 1].odometry.toInner(moments_[i].odometry), settings_.slip);
    sum += probe.absorb(moments_[i]).support;
    peak = std::max(peak, sum);
    if (sum == peak || (i == 0 && sum > peak - kCostOfBeingCarried)) {
      first = i;
      track = probe;
    }
  }
  if (peak < score_to_beat) return std::nullopt;
  for (size_t i = first; i < moments_.size(); ++i) {
    if (i > first) track.move(moments_[i - 1].odometry.toInner(moments_[i].odometry), settings_.slip);
    track.backings.push_back(track.absorb(moments_[i]));
  }
  return track;
}

void Belief::search() {
  const Moment& now = moments_.back();
  const double to_m = search_from_m_ + kSearchAtOnceM;
  double best_score = 0;
  std::vector<Pose> tried;
  for (const Track& track : tracks_) {
    best_score = std::max(best_score, scoreOf(track));
    tried.push_back(track.pose());
  }
  for (const auto& evidence : now.evidence) {
    if (!evidence) continue;
    std::vector<Candidate> candidates = evidence->propose(search_from_m_, to_m);
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::merit);
    const size_t enough = tried.size() + kBirthsPerSensor;
    for (const Candidate& candidate : candidates) {
      if (tried.size() == enough) break;
      const auto is_tried = [&](const Pose& pose) { return isNear(pose, candidate.pose, 0.3, radians(10)); };
      if (std::ranges::any_of(tried, is_tried)) continue;
      tried.push_back(candidate.pose);
      if (auto track = trace(candidate, best_score - kHopelessLag)) {
        best_score = std::max(best_score, scoreOf(*track));
        tracks_.push_back(std::move(*track));
      }
    }
  }
  searched_m_ += std::min(to_m, chain_->route().lengthM()) - search_from_m_;
  search_from_m_ = to_m < chain_->route().lengthM() ? to_m : 0;
  last_search_m_ = now.progress_m;
}

void Belief::prune() {
  std::ranges::stable_sort(tracks_, std::greater(), [&](const Track& track) { return scoreOf(track); });
  std::vector<Track> kept;
  for (Track& track : tracks_) {
    if (kept.size() == kMostTracks || (!kept.empty() && scoreOf(track) < scoreOf(kept.front()) - kHopelessLag)) break;
    const auto is_same = [&](const Track& other) { return isNear(track.pose(), other.pose(), 0.25, radians(8)); };
    if (isOnRoute(track) && std::ranges::none_of(kept, is_same)) kept.push_back(std::move(track));
  }
  tracks_ = std::move(kept);
}

void Belief::decide() {
  if (tracks_.empty() || searched_m_ < chain_->route().lengthM()) return;
  const Track& leader = tracks_.front();
  if (marginOfBest() < 0 || leader.backings.back().support <= 0) return;
  if (leadOfBest() < settings_.caution * kLeadToLocate) return;
  if (leader.spread().along_m > kWidestSpreadToLocateM) return;
  status_ = Status::kLocated;
  probation_ends_m_ = search_ends_m_ = moments_.back().progress_m + kProbationM;
  doubt_ = unease_ = 0;
  doubtful_moments_ = uneasy_moments_ = 0;
}

std::vector<double> Belief::probabilities() const {
  if (status_ == Status::kLocated) return {1 / (1 + std::exp(doubt_ - mostDoubt()))};
  std::vector<double> odds;
  if (tracks_.empty()) return odds;
  const double top = std::max(scoreOf(tracks_.front()), 0.0);
  for (const Track& track : tracks_) odds.push_back(std::exp(scoreOf(track) - top));
  const double elsewhere =
      std::exp(scoreOf(tracks_.front()) - marginOfBest() - settings_.caution * kLeadToLocate - top);
  const double total = std::accumulate(odds.begin(), odds.end(), elsewhere);
  for (double& value : odds) value /= total;
  return odds;
}

}  // namespace cairn::route
