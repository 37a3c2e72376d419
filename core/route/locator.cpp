#include "core/route/locator.h"

#include <algorithm>

namespace cairn::route {
namespace {

constexpr double kMarkReachM = 0.1;
// How carefully a person sets a robot down on a route.
constexpr double kHintSigmaM = 0.2;
constexpr double kHintSigmaRad = radians(10);
// A robot that has driven this far past the end of a loop has begun it again.
constexpr double kPastSeamM = 0.5;

}  // namespace

Locator::Locator(AtlasPointer atlas, const Rig& rig, const Settings& settings)
    : atlas_(std::move(atlas)),
      localiser_(mapOf(atlas_, settings.route_width_m), atlas_->sensorModels(rig, settings), rig,
                 {settings.caution, settings.slip}),
      changes_(atlas_->chain()) {}

void Locator::hint(double route_m) {
  const Chain& chain = atlas_->chain();
  localiser_.hint(chain.poseAt(route_m), kHintSigmaM, kHintSigmaRad, chain.nodeAt(route_m));
}

const Fix& Locator::takeNext(const RangeLog& log, const Views* views) {
  const bool was_located = fix_.isLocated();
  static_cast<locate::Estimate&>(fix_) = localiser_.takeNext(log, views);
  if (const auto& observation = localiser_.observation()) note(*observation, was_located);
  updatePlace();
  passMarks();
  return fix_;
}

void Locator::note(const locate::Observation& observation, bool was_located) {
  const locate::Belief& belief = localiser_.belief();
  guesses_.clear();
  for (const locate::Mode& mode : belief.modes()) {
    const double route_m = atlas_->chain().positionOf(mode.hypothesis.pose(), mode.hypothesis.node()).route_m;
    guesses_.push_back({observation.record, route_m, belief.probabilityOf(mode)});
    if (fix_.isLocated()) break;
  }
  if (was_located && !fix_.isLocated()) changes_.retract(last_sure_m_);
  if (belief.modes().empty()) return;
  const locate::Hypothesis& leader = belief.modes().front().hypothesis;
  if (belief.modes().front().log_ratio > 0) last_sure_m_ = observation.progress_m;
  for (size_t channel = 0; channel < locate::kChannelCount; ++channel) {
    if (!observation.evidence[channel]) continue;
    fix_.support_per_m[channel] = leader.likelihoods()[channel].log_ratio_per_m;
    if (!fix_.isLocated()) continue;
    changes_.note(observation.evidence[channel]->differences(leader.node(), leader.pose()), leader.node(),
                  observation.progress_m);
  }
}

void Locator::updatePlace() {
  if (!fix_.has_guess) return;
  const Chain& chain = atlas_->chain();
  const size_t node = chain.nearestNode(fix_.pose, localiser_.belief().modes().front().hypothesis.node());
  fix_.place = chain.positionOf(fix_.pose, node);
  fix_.spread = localiser_.gaussian().spread();
  if (!atlas_->isLoop() || !fix_.isLocated()) return;
  const size_t last = chain.size() - 1;
  if (node == last && chain.pose(last).toInner(fix_.pose.position).x_m > kPastSeamM) localiser_.carryTo(0);
  if (node == 0 && chain.pose(0).toInner(fix_.pose.position).x_m < -kPastSeamM) localiser_.carryTo(last);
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
  const std::vector<RouteMark>& marks = atlas_->route().marks;
  const auto index_at = [&](double route_m) {
    return static_cast<size_t>(std::ranges::lower_bound(marks, route_m, {}, &RouteMark::route_m) - marks.begin());
  };
  fix_.first_mark = index_at(high_m > to_m ? to_m : std::min(low_m, from_m));
  fix_.end_mark = index_at(high_m > to_m ? high_m : from_m);
  passed_m_ = {std::clamp(from_m, low_m - kRearmM, low_m), std::clamp(to_m, high_m, high_m + kRearmM)};
}

}  // namespace cairn::route
