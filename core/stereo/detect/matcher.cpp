#include "core/stereo/detect/matcher.h"

#include <optional>

namespace cairn::stereo {
namespace {

/// The search runs this far past its range, so that a peak at the end of the range is seen to be one.
constexpr int kOvershootPx = 2;

/// The two views of a slanted surface differ, so a repeat of a pattern can come this near the true match or beat it.
constexpr double kViewpointLoss = 0.15;
constexpr double kContextMargin = 0.1;
/// The surroundings reach this share of the width to each side.
constexpr double kContextShare = 0.05;
constexpr double kWorstQuarter = -0.3;
constexpr double kMostRowOffsetPx = 1.75;

/// The columns of the other picture where a window from column `x` may be found.
struct Columns {
  int first;
  int last;

  Columns(int x, DisparityRange range, int width)
      : first(std::max(x - static_cast<int>(std::ceil(range.most_px)) - kOvershootPx, 0)),
        last(std::min(x - static_cast<int>(std::floor(range.least_px)) + kOvershootPx, width - 1)) {}
  [[nodiscard]] int count() const { return last - first + 1; }
};

/// The correlation of the wide surroundings of two places in one row, from sparse samples.
double contextLikeness(const GreyPicture& own, const GreyPicture& other, int x, int y, int other_x) {
  constexpr int kReach = 10;
  const int step = std::max(static_cast<int>(kContextShare * own.width() / kReach), 2);
  const int first = -std::min(kReach, std::min(x, other_x) / step);
  const int last = std::min(kReach, (own.width() - 1 - std::max(x, other_x)) / step);
  std::array<double, 2> sums{};
  std::array<double, 3> products{};
  double count = 0;
  for (int row = y - std::min(kReach, y / step) * step; row <= std::min(y + kReach * step, own.height() - 1);
       row += step) {
    for (int i = first; i <= last; ++i) {
      const double a = own(x + i * step, row);
      const double b = other(other_x + i * step, row);
      sums = {sums[0] + a, sums[1] + b};
      products = {products[0] + a * a, products[1] + b * b, products[2] + a * b};
      ++count;
    }
  }
  const auto centred = [&](size_t product, size_t a, size_t b) {
    return products[product] - sums[a] * sums[b] / count;
  };
  return centred(2, 0, 1) / std::sqrt(centred(0, 0, 0) * centred(1, 1, 1) + 1);
}

}  // namespace

RivalPeaks Matcher::bestPeaks(const float* own, const float* other, int count) {
  float* scores = scores_.row(0);
  correlate(own, other, left_.stride(), Window::kWhole, count, scores);
  RivalPeaks peaks;
  for (int i = 1; i + 1 < count; ++i) peaks.offer(i, scores[i - 1], scores[i], scores[i + 1]);
  return peaks;
}

// On a depth edge, part of the window belongs to another surface and matches better at another disparity.
bool Matcher::quartersAgree(int x, int right_x) {
  constexpr int kOffset = 3;
  constexpr int kReach = 4;
  float* scores = scores_.row(0);
  for (const int down : {-kOffset, kOffset}) {
    for (const int along : {-kOffset, kOffset}) {
      correlate(left_.at(x + along, down), right_.at(right_x + along - kReach, down), left_.stride(), Window::kQuarter,
                2 * kReach + 1, scores);
      const double near = *std::max_element(scores + kReach - 1, scores + kReach + 2);
      const double best = *std::max_element(scores, scores + 2 * kReach + 1);
      if (near - 2 * (best - near) < kWorstQuarter) return false;
    }
  }
  return true;
}

// The scores are those of the columns from `first_x` on. Where the window cannot decide, the surroundings must.
bool Matcher::isRivalled(const GreyPicture& own, const GreyPicture& other, int x, int y, int first_x, int count,
                         int matched_x) const {
  const float* scores = scores_.row(0);
  const int matched = std::clamp(matched_x - first_x, 0, count - 1);
  const float height = *std::max_element(scores + std::max(matched - 1, 0), scores + std::min(matched + 2, count));
  std::optional<double> support;
  for (int i = 1; i + 1 < count; ++i) {
    if (scores[i] < height - kViewpointLoss || std::abs(i - matched) <= 2) continue;
    if (scores[i] < scores[i - 1] || scores[i] <= scores[i + 1]) continue;
    if (!support) support = contextLikeness(own, other, x, y, matched_x);
    if (scores[i] > height + kViewpointLoss ||
        contextLikeness(own, other, x, y, first_x + i) > *support - kContextMargin)
      return true;
  }
  return false;
}

Match Matcher::search(const GreyPair& pair, Spot pixel, const Settings& settings, int rows_down) {
  const int width = pair.left->width();
  const int height = pair.left->height();
  const auto x = static_cast<int>(std::lround(pixel.x));
  const auto y = static_cast<int>(std::lround(pixel.y));
  const Columns there(x, pair.range, width);
  Match match;
  if (std::min({x, y, width - 1 - x, height - 1 - y}) < kBorderPx || there.count() < 3) return match;
  if (std::min(y + rows_down, height - 1 - y - rows_down) < kBorderPx) return match;

  scores_.resize(width + 2 * kLanes, 1);
  left_.cut(*pair.left, y, x, x);
  right_.cut(*pair.right, y + rows_down, there.first, there.last);
  const RivalPeaks peaks = bestPeaks(left_.at(x, 0), right_.at(there.first, 0), there.count());
  const double right_x = there.first + peaks.place;
  match.disparity_px = x - right_x;
  match.row_offset_px = rows_down;
  match.correlation = peaks.best;
  match.rival = peaks.rival;
  if (peaks.best < settings.correlation) {
    match.status = MatchStatus::kNoLikeness;
  } else if (match.ambiguity() > settings.uniqueness) {
    match.status = MatchStatus::kAmbiguous;
  } else if (std::min(right_x, width - 1 - right_x) >= kBorderPx / 2.0) {
    match.status = MatchStatus::kAccepted;
  }
  return match;
}

Match Matcher::measure(const GreyPair& pair, Spot pixel, const Settings& settings) {
  Match match = search(pair, pixel, settings);
  if (!match.accepted()) return match;
  polish(pair, pixel, match);
  if (std::abs(match.row_offset_px) > kMostRowOffsetPx) match.status = MatchStatus::kOffRow;
  if (!hasParallax(match, pair.range)) match.status = MatchStatus::kTooFar;
  return match;
}

MatchStatus Matcher::verify(const GreyPair& pair, Spot pixel, const Match& match) {
  const int width = pair.left->width();
  const auto x = static_cast<int>(std::lround(pixel.x));
  const auto y = static_cast<int>(std::lround(pixel.y));
  const int right_x = x - static_cast<int>(std::lround(match.disparity_px));
  // Both searches ignore the largest disparity: a pattern that lies nearer than that also repeats within the range.
  const DisparityRange unlimited{pair.range.least_px, static_cast<double>(width)};
  const Columns there(x, unlimited, width);
  const Columns back(right_x, unlimited.reversed(), width);
  left_.cut(*pair.left, y, back.first - kStripRadius, back.last + kStripRadius);
  right_.cut(*pair.right, y, there.first - kStripRadius, there.last + kStripRadius);
  if (!quartersAgree(x, right_x)) return MatchStatus::kDepthEdge;

  correlate(right_.at(right_x, 0), left_.at(back.first, 0), left_.stride(), Window::kWhole, back.count(),
            scores_.row(0));
  if (isRivalled(*pair.right, *pair.left, right_x, y, back.first, back.count(), x)) return MatchStatus::kOneSided;
  correlate(left_.at(x, 0), right_.at(there.first, 0), left_.stride(), Window::kWhole, there.count(), scores_.row(0));
  if (isRivalled(*pair.left, *pair.right, x, y, there.first, there.count(), right_x)) return MatchStatus::kRepeated;
  return MatchStatus::kAccepted;
}

}  // namespace cairn::stereo
