#include "core/locate/hypothesis.h"

#include <algorithm>
#include <utility>

namespace cairn::locate {
namespace {

/// Standard deviations of wheel odometry: about the worst of the Intel, Freiburg 079, ACES and Wean Hall logs against
/// their reference poses. They grow with the root of the travel and of the turn, so the size of a step does not matter.
struct OdometryNoise {
  Spread per_root_m{0.07, 0.035, 0.05};
  Spread per_root_rad{0.06, 0.06, 0.08};
  /// Without headings, a robot that weaves covers the route more slowly than its wheels tell.
  double weaving_per_root_m = 0.25;
  Calibration at_first{0.02, 0.035};
  Calibration drift_per_root_m{0.0015, 0.003};
  /// No wheels are worse than this. It keeps a wrong hypothesis from bending the way to suit itself.
  Calibration most{0.08, 0.15};
};
constexpr OdometryNoise kOdometryNoise;

// A step to a node with more drift than this has gone over to another pass of a route.
constexpr double kDriftOfOtherPassM = 0.1;

// However badly a reading fits, a crowd may be standing round the robot.
constexpr double kLeastLogRatioPerM = -12;

}  // namespace

Hypothesis::Hypothesis(const Map& map, const Candidate& candidate, const Calibration& calibration, double slip)
    : map_(&map), slip_(slip), node_(candidate.node), pose_(candidate.pose), calibration_(calibration) {
  widen(candidate.spread);
  covariance_(3, 3) = std::pow(slip * kOdometryNoise.at_first.stretch, 2);
  if (!map.isStraight()) covariance_(4, 4) = std::pow(slip * kOdometryNoise.at_first.veer_rad_per_m, 2);
}

void Hypothesis::widen(const Spread& spread) {
  covariance_(0, 0) += spread.along_m * spread.along_m;
  if (map_->isStraight()) return;
  covariance_(1, 1) += spread.side_m * spread.side_m;
  covariance_(2, 2) += spread.turn_rad * spread.turn_rad;
}

void Hypothesis::move(const Pose& step) {
  const Pose mended = calibration_.mended(step);
  const Point turn = unitVector(mended.heading_rad);
  const Point shift = rotated(mended.position, -mended.heading_rad);
  const double ahead_m = step.position.x_m;
  Covariance slope = Covariance::eye();
  slope(0, 0) = slope(1, 1) = turn.x_m;
  slope(0, 1) = turn.y_m;
  slope(1, 0) = -turn.y_m;
  slope(0, 2) = -shift.y_m;
  slope(1, 2) = shift.x_m;
  slope(0, 3) = shift.x_m;
  slope(1, 3) = shift.y_m;
  slope(1, 4) = shift.x_m * ahead_m / 2;
  slope(2, 4) = ahead_m;
  covariance_ = slope * covariance_ * slope.t();
  pose_ = pose_.toOuter(mended);

  const OdometryNoise& noise = kOdometryNoise;
  const double root_m = slip_ * std::sqrt(length(step.position));
  const double root_rad = slip_ * std::sqrt(std::abs(step.heading_rad));
  const auto times = [](double factor, const Spread& spread) {
    return Spread{factor * spread.along_m, factor * spread.side_m, factor * spread.turn_rad};
  };
  widen(map_->isStraight() ? Spread{root_m * noise.weaving_per_root_m} : times(root_m, noise.per_root_m));
  widen(times(root_rad, noise.per_root_rad));
  covariance_(3, 3) += std::pow(root_m * noise.drift_per_root_m.stretch, 2);
  if (!map_->isStraight()) covariance_(4, 4) += std::pow(root_m * noise.drift_per_root_m.veer_rad_per_m, 2);
  const size_t before = std::exchange(node_, map_->nodeNear(pose_, node_));
  if (map_->driftBetween(before, node_).along_m > kDriftOfOtherPassM) widen(Candidate::kUsualSpread);
}

void Hypothesis::carryTo(size_t node) {
  pose_ = map_->carried(pose_, node_, node);
  node_ = map_->nodeNear(pose_, node);
  widen(Candidate::kUsualSpread);
}

// Evidence speaks of the pose alone. The calibration follows by its regression on the pose.
double Hypothesis::adopt(const PoseGaussian& posterior) {
  const PoseGaussian prior = gaussian();
  const cv::Matx33d information = informationOf(prior.covariance);
  const cv::Vec3d offset = prior.offsetOf(posterior.mean);
  const cv::Matx<double, 5, 3> gain = covariance_.get_minor<5, 3>(0, 0) * information;
  const cv::Vec<double, 5> change = gain * offset;
  covariance_ += gain * (posterior.covariance - prior.covariance) * gain.t();
  covariance_ = 0.5 * (covariance_ + covariance_.t());
  pose_ = posterior.mean;
  const Calibration& most = kOdometryNoise.most;
  calibration_ = {std::clamp(calibration_.stretch + change[3], -most.stretch, most.stretch),
                  std::clamp(calibration_.veer_rad_per_m + change[4], -most.veer_rad_per_m, most.veer_rad_per_m)};
  return offset.dot(information * offset);
}

double Hypothesis::absorb(const Observation& observation) {
  PoseGaussian posterior = gaussian();
  double log_ratio = 0;
  for (size_t channel = 0; channel < kChannelCount; ++channel) {
    if (!observation.evidence[channel]) continue;
    likelihoods_[channel] = observation.evidence[channel]->absorb(node_, posterior);
    const Likelihood& likelihood = likelihoods_[channel];
    log_ratio += (std::max(likelihood.log_ratio_per_m, kLeastLogRatioPerM) + likelihood.veto_per_m) *
                 observation.worth_m[channel];
  }
  fit_ = log_ratio / std::max(std::ranges::max(observation.worth_m), 0.01) - adopt(posterior);
  return log_ratio - map_->priorOf(node_, pose_).per_m * std::ranges::max(observation.worth_m);
}

// Someone who walks away ahead also makes ranges grow, so a step is only turned round if the map bears that out.
double Hypothesis::follow(const Observation& from, const Observation& to) {
  constexpr double kFitToTurnRound = 1;
  if ((from.record < to.record ? to : from).follows_jump) widen(Candidate::kUsualSpread);
  const Pose logged = from.odometry.toInner(to.odometry);
  const Pose suggested = from.suggested_odometry.toInner(to.suggested_odometry);
  const double doubt_m = length(suggested.position - logged.position);
  if (doubt_m < 0.01) {
    move(logged);
    return absorb(to);
  }
  widen({doubt_m / 3});
  Hypothesis turned = *this;
  turned.move(suggested);
  const double turned_log_ratio = turned.absorb(to);
  move(logged);
  const double log_ratio = absorb(to);
  if (turned.fit_ < fit_ + kFitToTurnRound) return log_ratio;
  *this = turned;
  return turned_log_ratio;
}

}  // namespace cairn::locate
