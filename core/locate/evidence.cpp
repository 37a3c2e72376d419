#include "core/locate/evidence.h"

#include <algorithm>

#include "core/common/random.h"

namespace cairn::locate {
namespace {

constexpr size_t kSamples = 48;
constexpr int kMostSamplingRounds = 4;
constexpr double kFewestEffectiveSamples = 0.4 * kSamples;

using Offsets = std::array<cv::Vec3d, kSamples>;
using SampleWeights = std::array<double, kSamples>;

/// Their mean is exactly zero and their covariance exactly one, so evidence that says nothing changes nothing.
const Offsets& unitOffsets() {
  static const Offsets kOffsets = [] {
    Random random(1);
    Offsets offsets;
    cv::Vec3d corner;
    cv::Vec3d squares;
    // Mirrored in each axis, so that evidence about one axis does not leak into another.
    for (size_t i = 0; i < kSamples; ++i) {
      if (i % 8 == 0) corner = {random.normal(1), random.normal(1), random.normal(1)};
      for (int axis = 0; axis < 3; ++axis) offsets[i][axis] = ((i >> axis) & 1) != 0 ? corner[axis] : -corner[axis];
      squares += corner.mul(corner);
    }
    for (cv::Vec3d& offset : offsets) {
      for (int axis = 0; axis < 3; ++axis) offset[axis] *= std::sqrt(kSamples / squares[axis]);
    }
    return offsets;
  }();
  return kOffsets;
}

/// Cholesky's factor, of a covariance that may be singular.
cv::Matx33d rootOf(const cv::Matx33d& covariance) {
  cv::Matx33d root;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column <= row; ++column) {
      const double rest = covariance(row, column) - root.row(row).dot(root.row(column));
      root(row, column) = row == column ? std::sqrt(std::max(rest, 1e-12)) : rest / root(column, column);
    }
  }
  return root;
}

/// Sets `weights` by the scores to this power, and returns how many samples they are worth.
double temper(const SampleWeights& scores, double power, SampleWeights& weights) {
  const double best = std::ranges::max(scores);
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < kSamples; ++i) sum += weights[i] = std::exp(power * (scores[i] - best));
  for (double& weight : weights) {
    weight /= sum;
    squares += weight * weight;
  }
  return 1 / squares;
}

}  // namespace

void keepBest(std::vector<Candidate>& candidates, size_t count) {
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::merit);
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates) {
    if (kept.size() == count) break;
    const auto is_near = [&](const Candidate& other) {
      return length(other.pose.position - candidate.pose.position) < 0.45 &&
             std::abs(wrapped(other.pose.heading_rad - candidate.pose.heading_rad)) < radians(15);
    };
    if (std::ranges::none_of(kept, is_near)) kept.push_back(candidate);
  }
  candidates = std::move(kept);
}

// Evidence too sharp for so few samples is taken in parts.
Likelihood SampledEvidence::absorb(size_t node, PoseGaussian& pose) const {
  double left = 1;
  for (int round = 0; round < kMostSamplingRounds && left > 0; ++round) {
    const cv::Matx33d root = rootOf(pose.covariance);
    Offsets offsets;
    std::array<Pose, kSamples> poses;
    for (size_t i = 0; i < kSamples; ++i) poses[i] = pose.at(offsets[i] = root * unitOffsets()[i]);
    SampleWeights scores{};
    weigh(node, poses, scores);
    SampleWeights weights;
    double part = left;
    while (temper(scores, part, weights) < kFewestEffectiveSamples) part /= 2;
    left -= part;
    cv::Vec3d mean;
    for (size_t i = 0; i < kSamples; ++i) mean += weights[i] * offsets[i];
    pose = {pose.at(mean), {}};
    for (size_t i = 0; i < kSamples; ++i)
      pose.covariance += (weights[i] * (offsets[i] - mean)) * (offsets[i] - mean).t();
  }
  return judge(node, pose.mean);
}

}  // namespace cairn::locate
