#include "core/route/track.h"

#include <Eigen/Cholesky>

#include "core/common/random.h"

namespace cairn::route {
namespace {

constexpr int kSamples = 48;
constexpr int kMostRounds = 4;
constexpr double kFewestEffectiveSamples = 0.4 * kSamples;

constexpr double kOffPathCostPerM2 = 4;
constexpr double kFacingBackCostPerM = 1.5;
constexpr double kWeavingMPerRootM = 0.25;
constexpr double kSlipAlongMPerRootM = 0.07;
constexpr double kSlipSideMPerRootM = 0.03;
constexpr double kSlipRadPerRootM = 0.05;

using Offsets = Eigen::Matrix<double, 3, kSamples>;
using Weights = Eigen::Matrix<double, kSamples, 1>;
using Covariance = Eigen::Map<Eigen::Matrix3d>;

/// Their mean is exactly zero and their covariance exactly one, so evidence that says nothing changes nothing.
const Offsets& unitOffsets() {
  static const Offsets kOffsets = [] {
    Random random(1);
    Offsets offsets;
    // Mirrored in each axis, so that evidence about one axis does not leak into another.
    for (int first = 0; first < kSamples; first += 8) {
      const Eigen::Vector3d corner{random.normal(1), random.normal(1), random.normal(1)};
      for (int signs = 0; signs < 8; ++signs) {
        for (int axis = 0; axis < 3; ++axis) {
          offsets(axis, first + signs) = ((signs >> axis) & 1) != 0 ? corner[axis] : -corner[axis];
        }
      }
    }
    for (int axis = 0; axis < 3; ++axis) offsets.row(axis) *= std::sqrt(kSamples) / offsets.row(axis).norm();
    return offsets;
  }();
  return kOffsets;
}

Eigen::Matrix3d axesOf(const Pose& pose) {
  const Point ahead = unitVector(pose.heading_rad);
  return Eigen::Matrix3d{{ahead.x_m, -ahead.y_m, 0}, {ahead.y_m, ahead.x_m, 0}, {0, 0, 1}};
}

Pose shifted(const Pose& pose, const Eigen::Vector3d& offset) {
  return {pose.position + Point{offset.x(), offset.y()}, wrapped(pose.heading_rad + offset.z())};
}

/// Robots mostly keep near the taught path and face along it.
double strayingCostPerM(const Place& place) {
  const double off_m = std::max(0.0, place.distance_m - 0.5);
  return kOffPathCostPerM2 * off_m + kFacingBackCostPerM * std::clamp(std::abs(place.turned_rad) - 0.7, 0.0, 1.0);
}

}  // namespace

Track::Track(const Chain& chain, size_t node, const Pose& pose, const Spread& spread)
    : chain_(&chain), node_(node), pose_(pose) {
  widen(spread);
}

void Track::widen(const Spread& spread) {
  const Eigen::Matrix3d root =
      axesOf(pose_) * Eigen::Vector3d(spread.along_m, spread.side_m, spread.turn_rad).asDiagonal();
  Covariance(covariance_.data()) += root * root.transpose();
}

void Track::move(const Pose& step, double slip) {
  const Point shift = rotated(step.position, pose_.heading_rad);
  const Eigen::Matrix3d lever{{1, 0, -shift.y_m}, {0, 1, shift.x_m}, {0, 0, 1}};
  Covariance covariance(covariance_.data());
  covariance = lever * covariance * lever.transpose();
  pose_ = pose_.toOuter(step);
  const double step_m = length(step.position);
  const double turn_rad = std::abs(step.heading_rad);
  const auto deviation = [&](double per_root_m, double per_root_rad) {
    return slip * std::sqrt(per_root_m * per_root_m * step_m + per_root_rad * per_root_rad * turn_rad);
  };
  // Without headings, a robot that weaves covers the route more slowly than its wheels tell.
  widen(chain_->isStraight() ? Spread{deviation(kWeavingMPerRootM, 0)}
                             : Spread{deviation(kSlipAlongMPerRootM, 0.04), deviation(kSlipSideMPerRootM, 0.04),
                                      deviation(kSlipRadPerRootM, 0.07)});
  node_ = chain_->nearestNode(pose_, node_);
}

Spread Track::spread() const {
  const Eigen::Matrix3d axes = axesOf(pose_);
  const Eigen::Vector3d variances = (axes.transpose() * Eigen::Matrix3d(covariance_.data()) * axes).diagonal();
  return {std::sqrt(variances.x()), std::sqrt(variances.y()), std::sqrt(variances.z())};
}

// Weighs a fixed set of samples and fits a Gaussian to them. Evidence too sharp for so few samples is taken in parts.
void Track::correct(const Moment& moment) {
  Covariance covariance(covariance_.data());
  double left = 1;
  for (int round = 0; round < kMostRounds && left > 0; ++round) {
    const Eigen::Matrix3d axes = axesOf(pose_);
    const Eigen::Matrix3d own = axes.transpose() * covariance * axes + 1e-12 * Eigen::Matrix3d::Identity();
    const Offsets offsets = axes * Eigen::Matrix3d(own.llt().matrixL()) * unitOffsets();
    std::array<Pose, kSamples> poses;
    for (int i = 0; i < kSamples; ++i) poses[static_cast<size_t>(i)] = shifted(pose_, offsets.col(i));
    Weights scores = Weights::Zero();
    for (const auto& evidence : moment.evidence) {
      if (evidence) evidence->weigh(node_, poses, {scores.data(), kSamples});
    }
    scores.array() -= scores.maxCoeff();
    double part = 2 * left;
    Weights weights;
    do {
      part /= 2;
      weights = (part * scores).array().exp();
      weights /= weights.sum();
    } while (weights.squaredNorm() * kFewestEffectiveSamples > 1);
    left -= part;
    const Eigen::Vector3d mean = offsets * weights;
    const Offsets centred = offsets.colwise() - mean;
    covariance = (centred * weights.asDiagonal()).lazyProduct(centred.transpose());
    pose_ = shifted(pose_, mean);
  }
}

Backing Track::absorb(const Moment& moment) {
  correct(moment);
  node_ = chain_->nearestNode(pose_, node_);
  const double straying = strayingCostPerM(place()) * std::ranges::max(moment.weights_m);
  Backing backing{-straying, -straying};
  for (size_t channel = 0; channel < kChannelCount; ++channel) {
    if (!moment.evidence[channel]) continue;
    verdicts_[channel] = moment.evidence[channel]->judge(node_, pose_);
    const double support = verdicts_[channel].support_per_m * moment.weights_m[channel];
    backing.support += support;
    const std::optional<Proof>& proof = verdicts_[channel].proof;
    backing.proof += proof ? proof->per_m * std::min(moment.weights_m[channel], proof->most_m) : support;
  }
  return backing;
}

}  // namespace cairn::route
