#include "core/stereo/detect/pair_check.h"

#include "core/common/statistics.h"

namespace cairn::stereo {
namespace {

/// A pair is plainly sound if this many of its strongest places match in their own rows.
constexpr size_t kGlancedAt = 24;
constexpr ptrdiff_t kPlainlySound = 10;
constexpr size_t kStudied = 300;
constexpr size_t kStudiedAtOnce = 50;
constexpr ptrdiff_t kConclusive = 20;
/// Chance gives fewer matches than this that agree with a neighbour.
constexpr ptrdiff_t kBeyondChance = 5;
constexpr Settings kBeyondDoubt{.correlation = 0.8, .uniqueness = 0.6};
constexpr int kMostRowsPx = 64;
constexpr double kClearlyBetter = 0.1;
constexpr double kAlignedPx = 0.7;
constexpr double kMisalignedPx = 1.25;

/// What one match says about the pair.
enum Finding { kSound, kBackwards, kOffItsRow, kStill, kBeyondRange, kFindingCount };

Finding findingOf(const Match& match, DisparityRange range) {
  if (std::abs(match.row_offset_px) > kMisalignedPx) return kOffItsRow;
  if (match.disparity_px > range.most_px) return kBeyondRange;
  if (hasParallax(match, range)) return kSound;
  return match.disparity_px < range.least_px - kLeastParallaxPx ? kBackwards : kStill;
}

/// Whether a neighbour moves as this match does. On a real surface one does; by chance, hardly ever.
bool isCoherent(const Landmark& one, const std::vector<Landmark>& found, const GreyPair& pair) {
  const double reach_px = std::max(3 * spacingPx(pair.left->width(), pair.left->height(), {}), 40.0);
  return std::ranges::any_of(found, [&](const Landmark& other) {
    const double apart_px = distance(one.pixel, other.pixel);
    const double tolerance_px = 1.5 + 0.03 * apart_px;
    return apart_px >= 12 && apart_px <= reach_px &&
           std::abs(one.match.disparity_px - other.match.disparity_px) <= tolerance_px &&
           std::abs(one.match.row_offset_px - other.match.row_offset_px) <= tolerance_px;
  });
}

}  // namespace

// A pattern that repeats matches in many rows, so a place counts as off its row only if its own row is clearly worse.
Match PairCheck::searchRows(const GreyPair& pair, Spot pixel, int rows_px) {
  const Match level = matcher_.search(pair, pixel, kBeyondDoubt);
  Match best = level;
  for (int rows = -rows_px; rows <= rows_px; ++rows) {
    const Match other = matcher_.search(pair, pixel, kBeyondDoubt, rows);
    if (other.correlation > best.correlation) best = other;
  }
  return best.correlation > level.correlation + kClearlyBetter ? best : level;
}

void PairCheck::survey(std::span<const Maximum> maxima, const GreyPair& pair, int rows_px) {
  for (const Maximum& maximum : maxima) {
    const Spot pixel = anchorNear(*pair.left, maximum.pixel);
    Match best = rows_px == 0 ? matcher_.search(pair, pixel, kBeyondDoubt) : searchRows(pair, pixel, rows_px);
    if (!best.accepted()) continue;
    polish(pair, pixel, best);
    if (best.mismatch < 0.3) found_.push_back({pixel, best});
  }
}

void PairCheck::judge(std::span<Maximum> maxima, const GreyPair& pair) {
  const auto strongest = [&](size_t count) {
    const auto end = maxima.begin() + static_cast<ptrdiff_t>(std::min(count, maxima.size()));
    std::ranges::partial_sort(maxima, end, std::greater(), &Maximum::saliency);
    return std::span(maxima.begin(), end);
  };
  found_.clear();
  survey(strongest(kGlancedAt), pair, 0);
  const auto aligned = std::ranges::count_if(found_, [&](const Landmark& one) {
    return std::abs(one.match.row_offset_px) < kAlignedPx && hasParallax(one.match, pair.range);
  });
  if (aligned < kPlainlySound || 4 * aligned < 3 * std::ssize(found_)) diagnose(strongest(kStudied), pair);
}

// Each place is sought on both sides and in many rows, and the pair is what most of the evidence says it is.
void PairCheck::diagnose(std::span<const Maximum> maxima, const GreyPair& pair) {
  const double reach_px = std::max(0.6 * pair.left->width(), pair.range.most_px);
  const GreyPair anywhere{pair.left, pair.right, {pair.range.least_px - reach_px, reach_px}, pair.level};
  std::array<ptrdiff_t, kFindingCount> counts{};
  found_.clear();
  for (size_t first = 0; first < maxima.size() && std::max({counts[kSound], counts[kBackwards], counts[kOffItsRow],
                                                            counts[kStill]}) < kConclusive;
       first += kStudiedAtOnce) {
    survey(maxima.subspan(first, std::min(kStudiedAtOnce, maxima.size() - first)), anywhere,
           std::min(pair.left->height() / 12, kMostRowsPx));
    counts = {};
    for (const Landmark& one : found_)
      counts[findingOf(one.match, pair.range)] += isCoherent(one, found_, pair) ? 1 : 0;
  }

  const auto [sound, backwards, off_row, still, too_near] = counts;
  if (off_row >= kBeyondChance && 2 * off_row > sound + backwards + still + too_near) {
    std::vector<double> offsets_px;
    offsets_px.reserve(found_.size());
    for (const Landmark& one : found_) offsets_px.push_back(std::abs(one.match.row_offset_px));
    throw Error(
        "the pair is not rectified: matching places lie up to {:.1f} px apart in height. It needs a calibration of "
        "these cameras",
        quantile(offsets_px, 0.75));
  }
  if (backwards >= kBeyondChance && backwards > 2 * sound) {
    throw Error("the left and right pictures are swapped: {} places match the wrong way round, and {} the right way",
                backwards, sound);
  }
  if (backwards >= kBeyondChance && 2 * backwards > sound) {
    throw Error(
        "the pair is not rectified, or it is swapped: {} places are shifted one way and {} the other, as when the "
        "cameras converge",
        sound, backwards);
  }
  if (sound >= kBeyondChance) return;
  if (too_near >= kBeyondChance)
    throw Error("the scene is too near: its disparities pass the largest that is searched, {:.0f} px",
                pair.range.most_px);
  if (still >= kBeyondChance)
    throw Error("the pair has no parallax: it is the same picture twice, or all is too far away");
  throw Error("the two pictures have too little in common to be a rectified pair");
}

}  // namespace cairn::stereo
