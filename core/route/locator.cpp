#include "core/route/locator.h"

#include <algorithm>
#include <utility>

#include "core/route/senses/senses.h"
#include "core/route/steps.h"

namespace cairn::route {
namespace {

constexpr double kMomentSpacingM = 0.14;
// What one reading can stand for, however far the robot has come since the one before.
constexpr double kMostWeightM = 0.5;
constexpr size_t kRecordsBetweenRechecks = 5;
constexpr double kLongestBlindM = 2;
constexpr double kMarkReachM = 0.1;

}  // namespace

AtlasPointer Atlas::of(RoutePointer route, bool straight, const Progress& progress) {
  return std::make_shared<const Atlas>(std::move(route), straight, progress);
}

Atlas::Atlas(RoutePointer route, bool straight, const Progress& progress) : chain_(std::move(route), straight) {
  if (!chain_.isStraight() && chain_.route().scanCount() > 0) maps_ = std::make_unique<RangeMaps>(chain_, progress);
}

Atlas::~Atlas() = default;

Locator::Locator(AtlasPointer atlas, const Rig& rig, const Settings& settings)
    : atlas_(std::move(atlas)), settings_(settings), belief_(atlas_->chain(), settings), changes_(atlas_->chain()) {
  if (settings.use_ranges && !rig.sensors.empty() && atlas_->route().scanCount() > 0) {
    if (const RangeMaps* maps = atlas_->maps()) {
      senses_[kRanges] = rig.isLaser() ? laserSense(*maps, rig) : ringSense(*maps, rig);
    } else {
      senses_[kRanges] = profileSense(atlas_->chain(), rig);
    }
  }
  if (atlas_->chain().isStraight()) return;
  if (settings.use_panoramas && atlas_->route().skylineCount() > 0) senses_[kPanorama] = panoramaSense(atlas_->chain());
  if (settings.use_stereo && atlas_->route().beaconCount() > 0) senses_[kStereo] = stereoSense(atlas_->chain());
}

const Fix& Locator::takeNext(const RangeLog& log, const Views* views) {
  const size_t record = records_++;
  Pose step = stepTo(log, record);
  if (atlas_->chain().isStraight()) step = {{step.position.x_m, 0}, 0};
  odometry_ = odometry_.toOuter(step);
  if (log.motions()[record] == Motion::kJump) belief_.loosen();
  consult({odometry_, log.rangesM(record), views});
  updateFix();
  passMarks();
  return fix_;
}

double Locator::blindM() const { return length(odometry_.position - moment_odometry_.position); }

Moment Locator::perceive(const Observation& observation, bool standing) {
  Moment moment{.odometry = odometry_, .progress_m = progress_m_ + progressOf(moment_odometry_.toInner(odometry_))};
  for (size_t channel = 0; channel < kChannelCount; ++channel) {
    std::optional<Pose>& last = last_seen_[channel];
    if (!senses_[channel]) continue;
    const double since_m =
        last ? std::min(progressOf(last->toInner(odometry_)), kMostWeightM) : senses_[channel]->firstWorthM();
    if (since_m < kMomentSpacingM && !standing) continue;
    moment.evidence[channel] = senses_[channel]->see(observation);
    if (!moment.evidence[channel] || standing) continue;
    moment.weights_m[channel] = since_m;
    last = odometry_;
  }
  return moment;
}

void Locator::consult(const Observation& observation) {
  const auto has_evidence = [](const Moment& moment) {
    return std::ranges::any_of(moment.evidence, [](const auto& evidence) { return evidence != nullptr; });
  };
  if (Moment moment = perceive(observation, false); has_evidence(moment)) {
    advance(std::move(moment));
  } else if (blindM() > kLongestBlindM) {
    belief_.restart();
    return;
  } else if (records_ < last_look_record_ + kRecordsBetweenRechecks) {  // NOLINT(bugprone-branch-clone): order matters
    return;
  } else if (progressOf(std::exchange(look_odometry_, odometry_).toInner(odometry_)) > Odometer::kJitterM / 4) {
    last_look_record_ = records_;
    return;
  } else if (const Moment look = perceive(observation, true); !has_evidence(look)) {
    return;
  } else if (belief_.recheck(look)) {
    last_seen_ = {};
    for (const auto& sense : senses_) {
      if (sense) sense->forget();
    }
  }
  last_look_record_ = records_;
  look_odometry_ = odometry_;
  hypotheses_.clear();
  const std::vector<double> probabilities = belief_.probabilities();
  for (size_t i = 0; i < probabilities.size(); ++i) {
    hypotheses_.push_back({records_ - 1, belief_.tracks()[i].place().route_m, probabilities[i]});
  }
}

void Locator::advance(Moment moment) {
  const bool was_located = belief_.status() == Status::kLocated;
  const auto weights_m = moment.weights_m;
  moment_odometry_ = moment.odometry;
  progress_m_ = moment.progress_m;
  belief_.advance(std::move(moment));
  if (was_located && belief_.status() != Status::kLocated) changes_.retract(last_sure_m_);
  if (belief_.tracks().empty()) return;
  const Track& leader = belief_.tracks().front();
  if (leader.backings.back().support > 0) last_sure_m_ = progress_m_;
  for (size_t channel = 0; channel < kChannelCount; ++channel) {
    if (weights_m[channel] == 0) continue;
    const Verdict& verdict = leader.verdicts()[channel];
    fix_.support_per_m[channel] = verdict.support_per_m;
    if (belief_.status() == Status::kLocated) changes_.note(verdict.differences, leader.node(), progress_m_);
  }
}

void Locator::updateFix() {
  fix_.status = belief_.status();
  fix_.has_guess = !belief_.tracks().empty();
  if (!fix_.has_guess) return;
  const Track& leader = belief_.tracks().front();
  const Chain& chain = atlas_->chain();
  fix_.pose = leader.pose().toOuter(moment_odometry_.toInner(odometry_));
  fix_.place = chain.placeOf(fix_.pose, chain.nearestNode(fix_.pose, leader.node()));
  fix_.spread = leader.spread();
  fix_.probability = hypotheses_.front().probability;
}

void Locator::passMarks() {
  fix_.first_mark = fix_.end_mark = 0;
  if (!fix_.isLocated()) {
    passed_m_.reset();
    return;
  }
  // The marks within reach of the span driven so far are announced; the span lets go of what lies well behind.
  constexpr double kRearmM = 0.5;
  const double low_m = fix_.place.route_m - kMarkReachM;
  const double high_m = fix_.place.route_m + kMarkReachM;
  const auto [from_m, to_m] = passed_m_.value_or(std::pair(low_m, low_m));
  const std::vector<Mark>& marks = atlas_->route().marks;
  const auto index_at = [&](double route_m) {
    return static_cast<size_t>(std::ranges::lower_bound(marks, route_m, {}, &Mark::route_m) - marks.begin());
  };
  fix_.first_mark = index_at(high_m > to_m ? to_m : std::min(low_m, from_m));
  fix_.end_mark = index_at(high_m > to_m ? high_m : from_m);
  passed_m_ = {std::clamp(from_m, low_m - kRearmM, low_m), std::clamp(to_m, high_m, high_m + kRearmM)};
}

}  // namespace cairn::route
