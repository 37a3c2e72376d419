#include "core/stereo/detect/maxima.h"

#include "core/stereo/detect/gaussian.h"

namespace cairn::stereo {
namespace {

// These were chosen on the Middlebury and KITTI pairs.
constexpr float kFaintest = 0.005F;
/// Of the width and the height.
constexpr double kFadeShare = 0.2;
/// Below this share of the most ambiguity, a rival costs nothing.
constexpr double kClearShare = 0.5;
// Each of these three halves its factor.
constexpr double kTolerableSigmaPx = 0.25;
constexpr double kTolerableMismatch = 0.2;
constexpr double kTolerableCalibrationShare = 0.015;
constexpr double kPrecisionPower = 0.72;
// Distances from a landmark, in spacings.
constexpr double kSpreadSpacings = 2.7;
constexpr double kNoRoomSpacings = 0.65;
constexpr double kFullRoomSpacings = 1.95;
/// For a place that was a landmark in the frame before.
constexpr double kHeadStart = 2;

double ramp(double value, double zero, double one) { return std::clamp((value - zero) / (one - zero), 0.0, 1.0); }

/// The peak of the quadratic through the logarithms of 3 x 3 cells, which does not depend on how the cells fall.
Maximum interpolated(const Plane& saliency, int x, int y) {
  const float centre = saliency(x, y);
  const auto at = [&](int dx, int dy) { return std::log(std::max(saliency(x + dx, y + dy) / centre, 0.1F)); };
  const double left = at(-1, 0);
  const double right = at(1, 0);
  const double above = at(0, -1);
  const double below = at(0, 1);
  const Spot slope{(right - left) / 2, (below - above) / 2};
  const double xx = left + right - 1e-6;
  const double yy = above + below - 1e-6;
  const double limit = 0.8 * std::sqrt(xx * yy);
  const double xy = std::clamp((at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4.0, -limit, limit);
  const double determinant = xx * yy - xy * xy;
  const Spot offset{std::clamp((xy * slope.y - yy * slope.x) / determinant, -0.8, 0.8),
                    std::clamp((xy * slope.x - xx * slope.y) / determinant, -0.8, 0.8)};
  return {toPixels({x + offset.x, y + offset.y}), centre * std::exp(0.5 * (slope.x * offset.x + slope.y * offset.y))};
}

/// A landmark near the edge is the first to leave the picture when the camera moves.
double borderFactor(Spot pixel, const GreyPicture& picture) {
  const auto fade = [](double place, int size) {
    const double inside = ramp(std::min(place, size - 1 - place), kBorderPx / 2.0, kFadeShare * size);
    return inside * (2 - inside);
  };
  return fade(pixel.x, picture.width()) * fade(pixel.y, picture.height());
}

/// Smooth in everything that noise can change, so that noise seldom reorders the candidates.
double matchFactor(const Match& match, DisparityRange range, const Settings& settings) {
  const auto falling = [](double value, double half) { return 1 / (1 + value * value / (half * half)); };
  const double parallax_px = match.disparity_px - range.least_px;
  return std::pow(ramp(match.ambiguity(), settings.uniqueness, kClearShare * settings.uniqueness) *
                      falling(match.sigma_px, kTolerableSigmaPx),
                  kPrecisionPower) *
         falling(match.mismatch, kTolerableMismatch) *
         falling(settings.calibration_error_px / parallax_px, kTolerableCalibrationShare);
}

/// What a landmark `apart` spacings away leaves of a candidate's score.
double neighbourFactor(double apart, const Settings& settings) {
  if (apart > 3 * kSpreadSpacings) return 1;
  const double room = ramp(apart, kNoRoomSpacings, kFullRoomSpacings);
  return (1 - settings.spread * bell(apart, kSpreadSpacings)) * room * room;
}

}  // namespace

void MaximaFinder::find(const Plane& saliency) {
  findPeakCells(saliency, kFaintest, cells_);
  maxima_.clear();
  for (const MapCell cell : cells_) maxima_.push_back(interpolated(saliency, cell.x, cell.y));
}

double spacingPx(int width, int height, const Settings& settings) {
  return settings.spacing_share * std::sqrt(static_cast<double>(width) * height);
}

bool MaximaSelector::match(Candidate& candidate, const GreyPair& pair, const Settings& settings) {
  const Spot pixel = anchorNear(*pair.left, candidate.maximum.pixel);
  candidate.trial = static_cast<int>(tried_.size());
  tried_.push_back({pixel, matcher_.measure(pair, pixel, settings), std::min(candidate.maximum.saliency, 1.0)});
  Match& found = tried_.back().match;
  if (!found.accepted()) return false;

  candidate.score *= matchFactor(found, pair.range, settings);
  found.sigma_px = std::hypot(found.sigma_px, calibrationErrorPx(pair, pixel, settings));
  found.status = MatchStatus::kOutranked;
  return true;
}

void MaximaSelector::select(std::span<const Maximum> maxima, std::span<const Spot> favoured, const GreyPair& pair,
                            const Settings& settings, std::vector<Landmark>& landmarks) {
  const double spacing_px = spacingPx(pair.left->width(), pair.left->height(), settings);
  tried_.clear();
  queue_.clear();
  for (const Maximum& maximum : maxima) {
    const bool known =
        std::ranges::any_of(favoured, [&](Spot place) { return distance(place, maximum.pixel) < spacing_px / 3; });
    queue_.push_back({(known ? kHeadStart : 1) * maximum.saliency * borderFactor(maximum.pixel, *pair.left), maximum});
  }
  std::make_heap(queue_.begin(), queue_.end());

  while (!queue_.empty() && std::ssize(landmarks) < settings.count) {
    std::pop_heap(queue_.begin(), queue_.end());
    Candidate& best = queue_.back();
    bool stays = true;
    if (best.landmarks_seen < landmarks.size()) {
      for (; best.landmarks_seen < landmarks.size(); ++best.landmarks_seen) {
        const double apart = distance(best.maximum.pixel, landmarks[best.landmarks_seen].pixel) / spacing_px;
        best.score *= neighbourFactor(apart, settings);
      }
      stays = best.score > 0;
    } else if (best.trial < 0) {
      stays = match(best, pair, settings);
    } else {
      Landmark& winner = tried_[static_cast<size_t>(best.trial)];
      const bool crowded = std::ranges::any_of(
          landmarks, [&](const Landmark& other) { return crowds(other.pixel, winner.pixel, spacing_px); });
      winner.match.status = crowded ? MatchStatus::kCrowded : matcher_.verify(pair, winner.pixel, winner.match);
      if (winner.match.accepted()) landmarks.push_back(winner);
      stays = false;
    }
    if (stays) {
      std::push_heap(queue_.begin(), queue_.end());
    } else {
      queue_.pop_back();
    }
  }
}

}  // namespace cairn::stereo
