#include "core/stereo/pair_check.h"

#include "core/common/statistics.h"

namespace cairn::stereo {
namespace {

/// A pair is plainly sound if this many of its strongest places match in their own rows.
constexpr size_t kGlancedAt = 24;
constexpr ptrdiff_t kPlainlySound = 10;
constexpr size_t kStudied = 300;
constexpr size_t kSearchedInAllRows = 100;
/// Chance gives fewer matches than this that agree with a neighbour.
constexpr ptrdiff_t kBeyondChance = 5;
constexpr Settings kBeyondDoubt{.correlation = 0.8, .uniqueness = 0.6};
constexpr int kMostRowsPx = 64;
constexpr double kPeakRowsPx = 4;
constexpr double kAlignedPx = 0.7;
constexpr double kMisalignedPx = 1.25;

/// The matches that pass `test` and have a neighbour that moves as they do. Those of a real surface do; chance ones do
/// not.
template <class Test>
ptrdiff_t coherent(const std::vector<Landmark>& found, const GreyPair& pair, const Test& test) {
  const double reach_px = std::max(3 * spacingPx(pair.left->width(), pair.left->height(), {}), 40.0);
  return std::ranges::count_if(found, [&](const Landmark& one) {
    return test(one.match) && std::ranges::any_of(found, [&](const Landmark& other) {
             const double apart_px = distance(one.pixel, other.pixel);
             return apart_px >= 12 && apart_px <= reach_px &&
                    std::abs(one.match.disparity_px - other.match.disparity_px) <= 2 &&
                    std::abs(one.match.row_offset_px - other.match.row_offset_px) <= 1 + 0.03 * apart_px;
           });
  });
}

}  // namespace

Match PairCheck::searchRows(const GreyPair& pair, Spot pixel, int rows_px) {
  std::array<Match, 2 * kMostRowsPx + 1> room;
  const auto matches = std::span(room).first(2 * static_cast<size_t>(rows_px) + 1);
  for (int rows = -rows_px; rows <= rows_px; ++rows)
    matches[static_cast<size_t>(rows + rows_px)] = matcher_.search(pair, pixel, kBeyondDoubt, rows);
  Match best =
      *std::ranges::max_element(matches, {}, [](const Match& match) { return std::fmax(match.correlation, -1); });
  // A pattern that repeats from row to row says nothing about which rows correspond.
  for (const Match& other : matches) {
    if (std::abs(other.row_offset_px - best.row_offset_px) > kPeakRowsPx)
      best.rival = std::fmax(best.rival, other.correlation);
  }
  if (best.accepted() && best.ambiguity() > kBeyondDoubt.uniqueness) best.verdict = Verdict::kAmbiguous;
  return best;
}

void PairCheck::survey(std::span<const Maximum> maxima, const GreyPair& pair, int rows_px) {
  found_.clear();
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
  survey(strongest(kGlancedAt), pair, 0);
  const auto aligned = std::ranges::count_if(found_, [&](const Landmark& one) {
    return std::abs(one.match.row_offset_px) < kAlignedPx && hasParallax(one.match, pair.range);
  });
  if (aligned < kPlainlySound || 4 * aligned < 3 * std::ssize(found_)) diagnose(strongest(kStudied), pair);
}

void PairCheck::diagnose(std::span<const Maximum> maxima, const GreyPair& pair) {
  const double far_px = pair.range.least_px;
  const double span_px = pair.range.most_px - far_px;
  const auto off_row = [](const Match& match) { return std::abs(match.row_offset_px) > kMisalignedPx; };

  const GreyPair both_ways{pair.left, pair.right, {far_px - span_px, far_px + span_px}, pair.level};
  survey(maxima.first(std::min(maxima.size(), kSearchedInAllRows)), both_ways,
         std::min(pair.left->height() / 12, kMostRowsPx));
  const ptrdiff_t misaligned = coherent(found_, pair, off_row);
  if (misaligned >= kBeyondChance && 2 * misaligned > coherent(found_, pair, std::not_fn(off_row))) {
    std::vector<double> offsets_px;
    for (const Landmark& one : found_) offsets_px.push_back(std::abs(one.match.row_offset_px));
    throw Error(
        "the pair is not rectified: matching places lie up to {:.1f} px apart in height. It needs a calibration "
        "of these cameras",
        quantile(offsets_px, 0.75));
  }

  survey(maxima, pair, 0);
  const ptrdiff_t forwards = coherent(found_, pair, [&](const Match& match) { return hasParallax(match, pair.range); });
  const ptrdiff_t still = coherent(found_, pair, [&](const Match& match) { return !hasParallax(match, pair.range); });
  survey(maxima, {pair.left, pair.right, {far_px - span_px, far_px}, pair.level}, 0);
  const ptrdiff_t backwards =
      coherent(found_, pair, [&](const Match& match) { return match.disparity_px < far_px - kLeastParallaxPx; });
  if (backwards >= kBeyondChance && backwards > 2 * forwards) {
    throw Error("the left and right pictures are swapped: {} places match the wrong way round, and {} the right way",
                backwards, forwards);
  }
  if (forwards >= kBeyondChance && backwards > std::max(forwards / 2, 2 * kBeyondChance)) {
    throw Error(
        "the pair is not rectified, or it is swapped: {} places are shifted one way and {} the other, as when "
        "the cameras converge",
        forwards, backwards);
  }
  if (forwards >= kBeyondChance) return;
  if (still >= kBeyondChance)
    throw Error("the pair has no parallax: it is the same picture twice, or all is too far away");
  throw Error("the two pictures have too little in common to be a rectified pair");
}

}  // namespace cairn::stereo
