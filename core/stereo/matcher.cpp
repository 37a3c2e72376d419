#include "core/stereo/matcher.h"

namespace cairn::stereo {
namespace {

/// The search runs this far past its range, so that a peak at the end of the range is seen to be one.
constexpr int kOvershootPx = 2;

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
    match.verdict = Verdict::kNoLikeness;
  } else if (match.ambiguity() > settings.uniqueness) {
    match.verdict = Verdict::kAmbiguous;
  } else if (std::min(right_x, width - 1 - right_x) >= kBorderPx / 2.0) {
    match.verdict = Verdict::kAccepted;
  }
  return match;
}

Match Matcher::measure(const GreyPair& pair, Spot pixel, const Settings& settings) {
  Match match = search(pair, pixel, settings);
  if (!match.accepted()) return match;
  polish(pair, pixel, match);
  if (std::abs(match.row_offset_px) > kMostRowOffsetPx) match.verdict = Verdict::kOffRow;
  if (!hasParallax(match, pair.range)) match.verdict = Verdict::kTooFar;
  return match;
}

Verdict Matcher::verify(const GreyPair& pair, Spot pixel, const Match& match) {
  const auto x = static_cast<int>(std::lround(pixel.x));
  const auto y = static_cast<int>(std::lround(pixel.y));
  const int right_x = x - static_cast<int>(std::lround(match.disparity_px));
  const Columns back(right_x, pair.range.reversed(), pair.left->width());
  left_.cut(*pair.left, y, back.first - kStripRadius, back.last + kStripRadius);
  right_.cut(*pair.right, y, right_x - kStripRadius, right_x + kStripRadius);
  if (!quartersAgree(x, right_x)) return Verdict::kDepthEdge;
  const RivalPeaks returned = bestPeaks(right_.at(right_x, 0), left_.at(back.first, 0), back.count());
  if (std::abs(back.first + returned.place - x) > 1.5) return Verdict::kOneSided;

  const Columns nearer(x, {pair.range.most_px, 2 * pair.range.most_px - pair.range.least_px}, pair.left->width());
  if (nearer.count() < 3 || nearer.last >= right_x) return Verdict::kAccepted;
  right_.cut(*pair.right, y, nearer.first, nearer.last);
  const bool rivalled = bestPeaks(left_.at(x, 0), right_.at(nearer.first, 0), nearer.count()).best > match.correlation;
  return rivalled ? Verdict::kTooNear : Verdict::kAccepted;
}

}  // namespace cairn::stereo
