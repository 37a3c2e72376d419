#include "core/range/evaluate/comparison.h"
#include "core/range/evaluate/consistency.h"
#include "core/range/evaluate/search.h"

namespace cairn::range {
namespace {

/// For each horizon along a pair, its fold: by where that place was first passed, so that a third pass agrees.
std::vector<size_t> foldsAlong(const PassPair& pair, const Passes& passes, double block_m) {
  constexpr int kMostHops = 64;
  std::vector<size_t> folds(static_cast<size_t>(pair.lengthM() / passes.horizon_m) + 1);
  for (size_t i = 0; i < folds.size(); ++i) {
    size_t run = pair.a;
    double travel_m = std::min(pair.a_m.front() + (static_cast<double>(i) + 0.5) * passes.horizon_m, pair.a_m.back());
    for (int hop = 0; hop < kMostHops; ++hop) {
      const auto earlier = std::ranges::find_if(passes.pairs, [&](const PassPair& other) {
        return other.b == run && travel_m >= other.b_m.front() && travel_m <= other.b_m.back();
      });
      if (earlier == passes.pairs.end()) break;
      run = earlier->a;
      travel_m = earlier->inA(travel_m);
    }
    folds[i] = (run + static_cast<size_t>(std::abs(travel_m) / block_m)) % kFolds;
  }
  return folds;
}

}  // namespace

Judge consistencyJudge(const Passes& passes, std::optional<double> density_per_m) {
  const double block_m =
      std::clamp(passes.lengthM() / static_cast<double>(kFolds * std::max<size_t>(passes.pairs.size(), 1)),
                 2 * passes.horizon_m, 6 * passes.horizon_m);
  std::vector<std::vector<size_t>> folds;
  folds.reserve(passes.pairs.size());
  for (const PassPair& pair : passes.pairs) folds.push_back(foldsAlong(pair, passes, block_m));
  const auto tally = [passes, folds](const std::vector<Analysis>& runs, bool with_chance) {
    FoldTallies tallies;
    for (size_t i = 0; i < folds.size(); ++i) {
      const PairPlaces places = placesOf(runs, passes.pairs[i], passes.horizon_m);
      const auto at = [&](double place) -> Tally& {
        return tallies[folds[i][std::min(static_cast<size_t>(place), folds[i].size() - 1)]];
      };
      const bool a_has_more = places.a.size() >= places.b.size();
      const std::vector<double>& more = a_has_more ? places.a : places.b;
      const std::vector<double>& fewer = a_has_more ? places.b : places.a;
      const double chance =
          with_chance && !more.empty() ? chanceLevel(oneToOneLmc, places.a, places.b, places.length) : 0;
      const std::vector<double> credits = oneToOneCredits(more, fewer);
      for (size_t k = 0; k < more.size(); ++k) at(more[k]) += {credits[k], 1, std::fmax(chance, 0), 0.5};
      for (const double place : fewer) at(place).landmarks += 0.5;
      for (const size_t fold : folds[i])
        tallies[fold].length_m += passes.pairs[i].lengthM() / static_cast<double>(folds[i].size());
    }
    return tallies;
  };
  return {.least_density = density_per_m ? 0.85 * *density_per_m : 0.25 / passes.horizon_m,
          .most_density = density_per_m ? 1.15 * *density_per_m : 0.6 / passes.horizon_m,
          .tally = tally};
}

}  // namespace cairn::range
