#include "core/matching/scan_matcher.h"

#include <algorithm>
#include <optional>

namespace cairn::matching {
namespace {

// More than a laser's noise, since neighbouring surfels err together.
constexpr double kSurfelSigmaM = 0.04;
constexpr double kPairWithinM = 0.4;
// The scale of the robust loss halves from the first to the last.
constexpr double kFirstLossScaleM = 0.2;
constexpr double kLastLossScaleM = 0.05;
constexpr double kRoughSurfelWeight = 0.2;
constexpr double kNormalSigmaRad = 0.06;
constexpr int kMostMatchRounds = 12;

struct SurfelPair {
  Point own;
  Surfel known;
};

/// Geman and McClure's weight.
double closeness(double miss_m2, double scale_m) {
  const double root = scale_m * scale_m / (scale_m * scale_m + miss_m2);
  return root * root;
}

double squaredMiss(Point place, const Surfel& known) {
  const Point miss = place - known.place;
  return known.is_flat ? dot(miss, known.normal) * dot(miss, known.normal) : dot(miss, miss);
}

struct PoseEquations {
  Matrix3 information;
  cv::Vec3d gradient;

  /// `place` and `normal` are in the frame of the pose.
  void add(Point place, Point normal, double miss_m, double weight) {
    const cv::Vec3d slope(normal.x_m, normal.y_m, cross(place, normal));
    const cv::Vec3d weighted = slope * (weight / (kSurfelSigmaM * kSurfelSigmaM));
    information += weighted * slope.t();
    gradient += weighted * miss_m;
  }
};

/// Noisy normals seem to fix a place along a bare wall. This takes out as much information as their noise puts in.
Matrix3 withoutNormalNoise(const Matrix3& information) {
  const Matrix3& h = information;
  const double angle_rad = std::atan2(2 * h(0, 1), h(0, 0) - h(1, 1)) / 2;
  const cv::Vec3d weakest(-std::sin(angle_rad), std::cos(angle_rad), 0);
  const cv::Vec3d column = h * weakest;
  const double least = weakest.dot(column);
  if (least <= 0) return h;
  const double noise_share = std::min(0.999, kNormalSigmaRad * kNormalSigmaRad * (h(0, 0) + h(1, 1)) / least);
  return h - (noise_share / least) * (column * column.t());
}

void pairUp(const Scan& scan, const SurfaceMap& map, const Pose& pose, std::vector<SurfelPair>& pairs) {
  const Transform frame(pose);
  pairs.clear();
  for (const Surfel& own : scan) {
    const Surfel seen = own.movedBy(frame);
    const Surfel* const known = map.nearest(seen, kPairWithinM);
    if (!known) continue;
    pairs.push_back({own.place, known->is_flat || !seen.is_flat ? *known : Surfel{known->place, seen.normal, true}});
  }
}

PoseEquations linearise(const std::vector<SurfelPair>& pairs, const Pose& pose, double scale_m, double& fitting) {
  const Transform frame(pose);
  const Transform back(Pose{{}, -pose.heading_rad});
  PoseEquations equations;
  fitting = 0;
  for (const auto& [own, known] : pairs) {
    const Point place = frame.toOuter(own);
    const Point miss = place - known.place;
    const double miss_m2 = squaredMiss(place, known);
    const double weight = closeness(miss_m2, 2 * scale_m);
    fitting += weight;
    if (known.is_flat) {
      equations.add(own, back.turn(known.normal), dot(miss, known.normal), weight);
    } else {
      equations.add(own, back.turn({1, 0}), miss.x_m, kRoughSurfelWeight * weight);
      equations.add(own, back.turn({0, 1}), miss.y_m, kRoughSurfelWeight * weight);
    }
  }
  return equations;
}

}  // namespace

Match matchScan(const Scan& scan, const SurfaceMap& map, const UncertainPose& prior) {
  const Matrix3 prior_information = prior.covariance.inv();
  Match match{prior.pose};
  std::vector<SurfelPair> pairs;
  pairs.reserve(scan.size());
  std::optional<Pose> paired_at;
  double scale_m = kFirstLossScaleM;
  for (int round = 0; round < kMostMatchRounds && !match.has_converged; ++round) {
    // Finding the pairs is most of the cost, and they hardly change while the pose stays within a surfel.
    const Pose moved = paired_at.value_or(match.pose).toInner(match.pose);
    if (!paired_at || length(moved.position) + 4 * std::abs(moved.heading_rad) > 0.04) {
      pairUp(scan, map, match.pose, pairs);
      paired_at = match.pose;
    }
    const PoseEquations equations = linearise(pairs, match.pose, scale_m, match.fitting);
    const cv::Vec3d off = vectorOf(prior.pose.toInner(match.pose));
    // A prior with heavy tails, since wheels slip.
    const Matrix3 pull = prior_information * (1 / (1 + off.dot(prior_information * off) / 9));
    const cv::Vec3d step = (equations.information + pull).solve(-(equations.gradient + pull * off), cv::DECOMP_LU);
    match.pose = match.pose.toOuter(Pose{{step[0], step[1]}, step[2]});
    match.information = equations.information;
    const double step_m = length({step[0], step[1]}) + 4 * std::abs(step[2]);
    match.has_converged = scale_m <= kLastLossScaleM && step_m < 0.002;
    if (step_m < scale_m / 4) scale_m = std::max(scale_m / 2, kLastLossScaleM);
  }
  if (scale_m > kLastLossScaleM) match.fitting = fittingAt(scan, map, match.pose);
  match.information = withoutNormalNoise(match.information);
  return match;
}

double fittingAt(const Scan& scan, const SurfaceMap& map, const Pose& pose, size_t stride) {
  const Transform frame(pose);
  double fitting = 0;
  for (size_t i = 0; i < scan.size(); i += stride) {
    const Surfel seen = scan[i].movedBy(frame);
    if (const Surfel* const known = map.nearest(seen, kPairWithinM / 2)) {
      fitting += closeness(squaredMiss(seen.place, *known), 2 * kLastLossScaleM);
    }
  }
  return fitting * static_cast<double>(stride);
}

Matrix3 informationIn(const Scan& scan) {
  PoseEquations equations;
  for (const Surfel& surfel : scan) {
    if (surfel.is_flat) equations.add(surfel.place, surfel.normal, 0, 1);
  }
  return withoutNormalNoise(equations.information);
}

}  // namespace cairn::matching
