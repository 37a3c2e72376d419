#include <Eigen/Core>
#include <Eigen/LU>

#include "core/stereo/detect/matcher.h"
#include "core/stereo/kernels/alignment.h"

namespace cairn::stereo {
namespace {

constexpr int kIterations = 2;
// Priors, as shares of the window's own contrast: rows are nearly aligned, and surfaces mostly face the cameras.
constexpr double kRowPrior = 0.2;
constexpr double kStretchPrior = 2.5;
constexpr double kShearPrior = 0.3;
// The noise that every match is assumed to have, as a share of the grey level, which is partly the place's own.
constexpr double kNoiseShare = 0.04;
constexpr double kOwnLevelShare = 0.2;
constexpr double kFaintShare = 0.2;
/// The fit's own variance is that of one pixel. This scales it to the errors seen on real pairs.
constexpr double kSigmaScale = 0.4;

}  // namespace

void polish(const GreyPair& pair, Spot pixel, Match& match) {
  using enum TileDifference::Unknown;
  const Tile left(*pair.left, pixel);
  const Spot start{match.disparity_px, match.row_offset_px};
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const Tile right(*pair.right, {pixel.x - match.disparity_px, pixel.y + match.row_offset_px});
    const TileDifference difference(left, right);
    Eigen::Matrix4d normal;
    Eigen::Vector4d pull;
    for (int i = 0; i < kUnknownCount; ++i) {
      const auto row = static_cast<size_t>(i);
      pull(i) = difference.pull[row];
      for (int j = 0; j <= i; ++j) normal(i, j) = normal(j, i) = difference.normal[row][static_cast<size_t>(j)];
    }
    const double contrast = std::max(normal(kAlong, kAlong), 1e-3);
    normal.diagonal() += contrast * Eigen::Vector4d(1e-3, kRowPrior, kStretchPrior, kShearPrior);
    pull(kDown) -= kRowPrior * contrast * (match.row_offset_px - start.y);
    const Eigen::Matrix4d inverse = normal.inverse();
    const Eigen::Vector4d step = inverse * pull;

    match.disparity_px = std::clamp(match.disparity_px - step(kAlong), start.x - 1, start.x + 1);
    match.row_offset_px = std::clamp(match.row_offset_px + step(kDown), start.y - 3, start.y + 3);
    const double unexplained = std::max(difference.squared_miss - step.dot(pull), 0.0);
    const double noise = kNoiseShare * ((1 - kOwnLevelShare) * pair.level + kOwnLevelShare * left.mean);
    match.sigma_px = kSigmaScale * std::sqrt((unexplained + noise * noise) * inverse(kAlong, kAlong));
    match.mismatch = mismatchOf(left, right, static_cast<float>(kFaintShare * pair.level));
  }
}

}  // namespace cairn::stereo
