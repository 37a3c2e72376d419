#include "core/range/evaluate/warping.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

namespace cairn::range {
namespace {

enum class Move : uint8_t { kStart, kBoth, kOnlyA, kOnlyB };

Match before(Match match, Move move) {
  return {match.a - (move == Move::kOnlyB ? 0 : 1), match.b - (move == Move::kOnlyA ? 0 : 1)};
}

/// The best warp that ends at a match.
struct WarpEnd {
  float score = 0;
  float best_score = 0;
  /// Of its first match, in the table of moves.
  uint32_t origin = 0;
};

}  // namespace

std::vector<Warp> localWarps(const Signatures& a, const Signatures& b, const Likeness& likeness, const WarpCosts& costs,
                             size_t least_lag, const Progress& progress) {
  std::vector<Move> moves(a.size() * b.size());
  std::vector<WarpEnd> above(b.size() + 1);
  std::vector<WarpEnd> row(b.size() + 1);
  std::map<uint32_t, std::pair<float, Match>> best_by_origin;
  for (size_t i = 0; i < a.size(); ++i) {
    if (i % 256 == 0) progress.report(static_cast<double>(i) / static_cast<double>(a.size()));
    const size_t first = least_lag > 0 ? std::min(i + least_lag, b.size()) : 0;
    row[first] = {};
    for (size_t j = first; j < b.size(); ++j) {
      const float gain = likeness(a[i], b[j]) - costs.toll;
      WarpEnd end = above[j];
      Move move = Move::kBoth;
      if (end.score <= 0) {
        end = {.origin = static_cast<uint32_t>(i * b.size() + j)};
        move = Move::kStart;
      }
      end.score += gain;
      const bool only_a = above[j + 1].score > row[j].score;
      const WarpEnd& beside = only_a ? above[j + 1] : row[j];
      if (const float stretched = beside.score - costs.stretch; stretched > end.score) {
        end = {stretched, beside.best_score, beside.origin};
        move = only_a ? Move::kOnlyA : Move::kOnlyB;
      }
      if (end.score > end.best_score) {
        end.best_score = end.score;
        if (end.score >= costs.least_score) {
          if (auto& best = best_by_origin[end.origin]; end.score > best.first) best = {end.score, {i, j}};
        }
      }
      row[j + 1] = end.score > std::max(0.0F, end.best_score - costs.drop) ? end : WarpEnd();
      moves[i * b.size() + j] = move;
    }
    std::swap(above, row);
  }
  std::vector<Warp> warps;
  for (const auto& [origin, best] : best_by_origin) {
    Warp& warp = warps.emplace_back(Warp{{best.second}, best.first});
    for (Match at = best.second; moves[at.a * b.size() + at.b] != Move::kStart;)
      warp.matches.push_back(at = before(at, moves[at.a * b.size() + at.b]));
    std::ranges::reverse(warp.matches);
  }
  std::ranges::stable_sort(warps, std::greater(), &Warp::score);
  return warps;
}

std::vector<Match> warpNear(const Signatures& a, const Signatures& b, const Likeness& likeness, float stretch_cost,
                            size_t first_a, const std::vector<size_t>& guide, size_t slack) {
  constexpr float kBarred = -std::numeric_limits<float>::infinity();
  const size_t width = 2 * slack + 1;
  std::vector<float> scores(guide.size() * width, kBarred);
  std::vector<Move> moves(scores.size());
  // Here `a` counts from the guide's start. An index outside the band wraps round to a great one.
  const auto offset = [&](Match at) { return at.b + slack - guide[at.a]; };
  const auto score = [&](Match at) { return offset(at) < width ? scores[at.a * width + offset(at)] : kBarred; };
  Match last;
  float best = kBarred;
  for (size_t i = 0; i < guide.size(); ++i) {
    for (size_t j = guide[i] - std::min(guide[i], slack); j <= std::min(guide[i] + slack, b.size() - 1); ++j) {
      const float gain = likeness(a[first_a + i], b[j]);
      std::pair<float, Move> way{gain, Move::kStart};
      // Each way is credited for a step of `a`, so that none gains by its length.
      if (i > 0 && j > 0) {
        way = std::max({std::pair(score({i - 1, j - 1}) + gain, Move::kBoth),
                        std::pair(score({i - 1, j}) + gain - stretch_cost, Move::kOnlyA),
                        std::pair(score({i, j - 1}) - stretch_cost, Move::kOnlyB)});
      } else if (i > 0) {
        way = {score({i - 1, j}) + gain - stretch_cost, Move::kOnlyA};
      }
      std::tie(scores[i * width + offset({i, j})], moves[i * width + offset({i, j})]) = way;
      if (i + 1 == guide.size() && way.first > best) std::tie(best, last) = std::pair(way.first, Match{i, j});
    }
  }
  if (best == kBarred) return {};
  std::vector<Match> matches = {last};
  for (Match at = last; at.a > 0;) matches.push_back(at = before(at, moves[at.a * width + offset(at)]));
  std::ranges::reverse(matches);
  for (Match& match : matches) match.a += first_a;
  return matches;
}

}  // namespace cairn::range
