#include "core/route/scan_alignment.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/route/evidence.h"
#include "core/route/steps.h"

namespace cairn::route {
namespace {

constexpr double kAnchorEveryM = 0.4;
constexpr double kFacetSpacingM = 0.08;
constexpr double kFarthestPairM = 0.35;
constexpr double kEchoSigmaM = 0.04;
constexpr double kStepSigmaM = 0.02;
constexpr double kStepSigmaRad = 0.03;
constexpr int kAlignmentRounds = 6;

}  // namespace

void ScanAligner::anchorOn(const std::vector<matching::Ray>& rays) {
  facets_.clear();
  for (size_t i = 1; i + 1 < rays.size(); ++i) {
    const Point span = rays[i + 1].end() - rays[i - 1].end();
    const Point normal = (1 / length(span)) * Point{-span.y_m, span.x_m};
    const bool is_flat = length(span) < 0.6 && std::abs(dot(normal, rays[i].end() - rays[i - 1].end())) < 0.03;
    if (rays[i].echoes && is_flat) facets_.push_back({rays[i].end(), normal, directionOf(rays[i].end())});
  }
  std::ranges::sort(facets_, {}, &Facet::bearing_rad);
  pose_ = {};
}

const ScanAligner::Facet* ScanAligner::facetNear(Point echo) const {
  constexpr ptrdiff_t kNeighbours = 5;
  const ptrdiff_t middle =
      std::ranges::lower_bound(facets_, directionOf(echo), {}, &Facet::bearing_rad) - facets_.begin();
  const Facet* nearest = nullptr;
  double least = kFarthestPairM * kFarthestPairM;
  for (ptrdiff_t i = std::max<ptrdiff_t>(middle - kNeighbours, 0);
       i < std::min(middle + kNeighbours, std::ssize(facets_)); ++i) {
    const Facet& facet = facets_[static_cast<size_t>(i)];
    const double square = dot(facet.place - echo, facet.place - echo);
    if (square < least) {
      least = square;
      nearest = &facet;
    }
  }
  return nearest;
}

// Point-to-line ICP, with odometry as its prior.
Pose ScanAligner::align(const std::vector<matching::Ray>& rays, const Pose& guess) const {
  const Eigen::Vector3d prior = Eigen::Vector3d(kStepSigmaM, kStepSigmaM, kStepSigmaRad).cwiseAbs2().cwiseInverse();
  Eigen::Vector3d change = Eigen::Vector3d::Zero();
  Pose pose = guess;
  for (int round = 0; round < kAlignmentRounds; ++round) {
    Eigen::Matrix3d information = prior.asDiagonal();
    Eigen::Vector3d gradient = prior.cwiseProduct(change);
    const matching::Transform robot(pose);
    for (const matching::Ray& ray : rays) {
      const Point echo = robot.toOuter(ray.end());
      const Facet* facet = ray.echoes ? facetNear(echo) : nullptr;
      if (facet == nullptr) continue;
      const double error_m = dot(facet->normal, echo - facet->place);
      const Eigen::Vector3d slope{facet->normal.x_m, facet->normal.y_m, cross(echo - pose.position, facet->normal)};
      const double weight = closeness(error_m, kEchoSigmaM) / (kEchoSigmaM * kEchoSigmaM);
      information += weight * slope * slope.transpose();
      gradient += weight * error_m * slope;
    }
    change -= information.llt().solve(gradient);
    pose = {guess.position + Point{change.x(), change.y()}, wrapped(guess.heading_rad + change.z())};
  }
  return pose;
}

Pose ScanAligner::correct(const std::vector<matching::Ray>& rays, const Pose& step) {
  const std::vector<matching::Ray> spaced = thinned(rays, kFacetSpacingM);
  const Pose pose = align(spaced, pose_.toOuter(step));
  const Pose corrected = pose_.toInner(pose);
  pose_ = pose;
  if (facets_.empty() || progressOf(pose_) >= kAnchorEveryM) anchorOn(spaced);
  return corrected;
}

}  // namespace cairn::route
