#include "core/matching/surface_map.h"

#include <algorithm>

namespace cairn::matching {
namespace {

constexpr double kBucketsPerM = 4;
constexpr uint64_t kBucketsASide = 128;
// Past this many sightings a surfel is a running mean, and so follows slow drift.
constexpr double kMostSightings = 20;

uint64_t bucketAlong(double place_m) {
  constexpr double kAboveZero = 0x1p36;
  return static_cast<uint64_t>(static_cast<int64_t>(place_m * kBucketsPerM + kAboveZero));
}

size_t bucketAt(uint64_t column, uint64_t row) { return row % kBucketsASide * kBucketsASide + column % kBucketsASide; }

}  // namespace

SurfaceMap::SurfaceMap(double spacing_m) : spacing_m_(spacing_m), first_(kBucketsASide * kBucketsASide, -1) {}

void SurfaceMap::link(size_t index) {
  const Point place = surfels_[index].place;
  int32_t& first = first_[bucketAt(bucketAlong(place.x_m), bucketAlong(place.y_m))];
  next_.push_back(first);
  first = static_cast<int32_t>(index);
}

void SurfaceMap::add(const Scan& scan, const Pose& pose, double stamp) {
  const Transform frame(pose);
  for (const Surfel& own : scan) {
    const Surfel seen = own.movedBy(frame);
    const Surfel* const known = nearest(seen, spacing_m_);
    if (!known) {
      surfels_.push_back(seen);
      tallies_.push_back({stamp});
      link(surfels_.size() - 1);
      continue;
    }
    const auto index = static_cast<size_t>(known - surfels_.data());
    Surfel& mean = surfels_[index];
    Tally& tally = tallies_[index];
    tally = {stamp, std::min(tally.count + 1, kMostSightings)};
    mean.place = mean.place + (1 / tally.count) * (seen.place - mean.place);
    if (seen.is_flat) {
      const Point normal = mean.is_flat ? (tally.count - 1) * mean.normal + seen.normal : seen.normal;
      mean.normal = (1 / length(normal)) * normal;
      mean.is_flat = true;
    }
  }
}

void SurfaceMap::forgetBefore(double stamp) {
  std::ranges::fill(first_, -1);
  next_.clear();
  size_t kept = 0;
  for (size_t i = 0; i < surfels_.size(); ++i) {
    if (tallies_[i].stamp < stamp) continue;
    surfels_[kept] = surfels_[i];
    tallies_[kept] = tallies_[i];
    link(kept++);
  }
  surfels_.resize(kept);
  tallies_.resize(kept);
}

const Surfel* SurfaceMap::nearest(const Surfel& to, double within_m) const {
  // Most searches end close by, in a quarter of the squares.
  constexpr double kCloseM = 0.08;
  if (within_m > 1.5 * kCloseM) {
    if (const Surfel* const close = nearest(to, kCloseM)) return close;
  }
  const Surfel* best = nullptr;
  double best_m2 = within_m * within_m;
  const uint64_t left = bucketAlong(to.place.x_m - within_m);
  const uint64_t right = bucketAlong(to.place.x_m + within_m);
  const uint64_t top = bucketAlong(to.place.y_m + within_m);
  for (uint64_t row = bucketAlong(to.place.y_m - within_m); row <= top; ++row) {
    for (uint64_t column = left; column <= right; ++column) {
      for (int32_t i = first_[bucketAt(column, row)]; i >= 0; i = next_[static_cast<size_t>(i)]) {
        const Surfel& surfel = surfels_[static_cast<size_t>(i)];
        const double apart_m2 = dot(surfel.place - to.place, surfel.place - to.place);
        if (apart_m2 < best_m2 && surfel.facesLike(to)) {
          best_m2 = apart_m2;
          best = &surfel;
        }
      }
    }
  }
  return best;
}

}  // namespace cairn::matching
