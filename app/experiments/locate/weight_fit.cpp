#include "app/experiments/locate/weight_fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/common/parallel.h"
#include "core/common/random.h"
#include "core/locate/belief.h"

namespace cairn::locate {
namespace {

constexpr size_t kEpochs = 18;
constexpr size_t kContestsPerBatch = 16;
constexpr double kFirstLearningRate = 0.01;
constexpr double kWeightDecay = 0.05;
// Most look-alikes are hopeless, and are not worth a backward pass.
constexpr double kLeastPull = 0.01;

double scoreOf(const Trace& trace, const Weights& weights) {
  double score = 0;
  trace.forEach(
      [&](const Comparison& comparison, float worth_m) { score += worth_m * weights.logRatioPerM(comparison); });
  return score;
}

/// A contest under some weights. The odds are against being somewhere off the map.
struct Standing {
  Standing(const Contest& contest, const Weights& weights) {
    for (const Trace& trace : contest.lookalikes) rates_per_m.push_back(scoreOf(trace, weights) / contest.length_m);
    common_rate_per_m = lookalikeRate(rates_per_m);
    const auto odds_of = [&](double rate_per_m) {
      const double lead = (rate_per_m - weights.lookalike_discount * common_rate_per_m) * contest.length_m;
      return std::exp(std::clamp(lead + Priors().at_start, -200.0, 200.0));
    };
    std::ranges::transform(rates_per_m, std::back_inserter(lookalikes), odds_of);
    others = std::accumulate(lookalikes.begin(), lookalikes.end(), 1.0);
    if (contest.truth) truth = odds_of(scoreOf(*contest.truth, weights) / contest.length_m);
  }

  /// How the common rate changes with that of one look-alike.
  [[nodiscard]] double shareInCommon(size_t lookalike) const {
    constexpr double kNudge = 1e-6;
    std::vector<double> nudged = rates_per_m;
    nudged[lookalike] += kNudge;
    return (lookalikeRate(std::move(nudged)) - common_rate_per_m) / kNudge;
  }

  std::vector<double> rates_per_m;
  double common_rate_per_m = 0;
  std::vector<double> lookalikes;
  /// Of being at a look-alike or off the map.
  double others = 1;
  std::optional<double> truth;
};

/// The loss is log(others) + log(1 + others / truth): the answer without the true place on the map, and with it.
void addSlopeOfLoss(const Contest& contest, const Weights& weights, Weights& slope) {
  const auto pull = [&](const Trace& trace, double factor) {
    if (std::abs(factor) < kLeastPull) return;
    trace.forEach([&](const Comparison& comparison, float worth_m) {
      weights.addSlope(comparison, static_cast<float>(factor) * worth_m, slope);
    });
  };
  const Standing standing(contest, weights);
  const double miss = standing.truth ? standing.others / (standing.others + *standing.truth) : 0;
  const double by_odds = (1 + miss) / standing.others;
  const double by_all = by_odds * (standing.others - 1) - miss;
  if (contest.truth) pull(*contest.truth, -miss);
  for (size_t i = 0; i < contest.lookalikes.size(); ++i) {
    pull(contest.lookalikes[i],
         by_odds * standing.lookalikes[i] - by_all * weights.lookalike_discount * standing.shareInCommon(i));
  }
  slope.lookalike_discount -= static_cast<float>(by_all * standing.common_rate_per_m * contest.length_m);
}

class Adam {
 public:
  void step(Weights& weights, const Weights& slope, double rate) {
    constexpr double kMeanKept = 0.9;
    constexpr double kSquareKept = 0.99;
    ++steps_;
    const double unbias = std::sqrt(1 - std::pow(kSquareKept, steps_)) / (1 - std::pow(kMeanKept, steps_));
    auto values = std::bit_cast<Weights::Flat>(weights);
    const auto slopes = std::bit_cast<Weights::Flat>(slope);
    for (size_t i = 0; i < values.size(); ++i) {
      means_[i] = std::lerp(slopes[i], means_[i], kMeanKept);
      squares_[i] = std::lerp(slopes[i] * slopes[i], squares_[i], kSquareKept);
      // The last is the discount, which is no more likely to be small than large.
      const double decay = i + 1 < values.size() ? kWeightDecay * values[i] : 0;
      values[i] -= static_cast<float>(rate * (unbias * means_[i] / (std::sqrt(squares_[i]) + 1e-6) + decay));
    }
    weights = std::bit_cast<Weights>(values);
    weights.lookalike_discount = std::clamp(weights.lookalike_discount, 0.0F, 1.0F);
  }

 private:
  std::array<double, Weights::Flat().size()> means_{};
  std::array<double, Weights::Flat().size()> squares_{};
  int steps_ = 0;
};

/// One set of weights. A plan that was drawn from the very drive flatters it, so a laser's weights for plans also learn
/// from some routes.
struct WeightSet {
  std::string_view name;
  bool is_laser = false;
  bool is_for_routes = false;

  [[nodiscard]] bool isFor(const Contest& contest) const {
    return contest.is_laser == is_laser && isRoute(contest.source) == is_for_routes;
  }
};

constexpr std::array kWeightSets = {WeightSet{"LaserOnPlan", true, false}, WeightSet{"SonarOnPlan", false, false},
                                    WeightSet{"LaserOnRoute", true, true}, WeightSet{"SonarOnRoute", false, true}};

std::vector<const Contest*> lessonsFor(const WeightSet& set, const Buildings& buildings,
                                       std::optional<size_t> left_out) {
  std::vector<const Contest*> lessons;
  for (size_t building = 0; building < buildings.size(); ++building) {
    for (size_t i = 0; i < buildings[building].size() && building != left_out; ++i) {
      const Contest& contest = buildings[building][i];
      const bool is_borrowed = set.is_laser && contest.source == MapSource::kLaserRoute && i % 3 == 0;
      if (set.isFor(contest) || is_borrowed) lessons.push_back(&contest);
    }
  }
  return lessons;
}

}  // namespace

Weights randomWeights(Random& random) {
  Weights weights{.lookalike_discount = 0.8F};
  const auto draw = [&](Weights::Units& units, double deviation) {
    std::ranges::generate(units, [&] { return static_cast<float>(random.normal(deviation)); });
  };
  for (Weights::Units& units : weights.beam) draw(units, 0.3);
  for (Weights::Units& units : weights.reading) draw(units, 0.25);
  draw(weights.of_reading, 0.05);
  weights.beam.back().fill(0.1F);
  weights.reading.back().fill(0.1F);
  return weights;
}

Weights fitWeights(std::vector<const Contest*> contests, uint64_t seed, const Progress& progress) {
  Random random(seed);
  Weights weights = randomWeights(random);
  Weights slope;
  Adam adam;
  const size_t visits = kEpochs * contests.size();
  for (size_t visit = 0; visit < visits; ++visit) {
    // Fisher and Yates's shuffle, one draw at a time.
    const size_t next = visit % contests.size();
    std::swap(contests[next], contests[next + random.below(contests.size() - next)]);
    addSlopeOfLoss(*contests[next], weights, slope);
    if ((visit + 1) % kContestsPerBatch != 0) continue;
    const double done = static_cast<double>(visit) / static_cast<double>(visits);
    adam.step(weights, std::exchange(slope, {}), kFirstLearningRate * (1 - done));
    progress.report(done);
  }
  return weights;
}

std::string fittedSource(const Buildings& buildings, uint64_t seed, const Progress& progress) {
  const auto definitions = parallelMap(kWeightSets.size(), progress, [&](size_t i, const Progress& own) {
    const Weights weights = fitWeights(lessonsFor(kWeightSets[i], buildings, std::nullopt), seed, own);
    return fmt::format("const Weights k{} = std::bit_cast<Weights>(Weights::Flat{{{:.3f}F}});\n", kWeightSets[i].name,
                       fmt::join(std::bit_cast<Weights::Flat>(weights), "F, "));
  });
  return fmt::format(
      "// Written by `cairn-cli experiment weights --source`.\n#include <bit>\n\n#include \"core/locate/weights.h\"\n\n"
      "namespace cairn::locate {{\n\n{}\n}}  // namespace cairn::locate\n",
      fmt::join(definitions, "\n"));
}

Table scoresLeftOut(const Buildings& buildings, uint64_t seed, const Progress& progress) {
  const double fix_odds = std::exp(Priors().to_locate);
  const auto score = [&](size_t task, const Progress& own) -> Table::Row {
    const WeightSet& set = kWeightSets[task / buildings.size()];
    const size_t building = task % buildings.size();
    const Weights weights = fitWeights(lessonsFor(set, buildings, building), seed, own);
    double count = 0;
    double on_map = 0;
    double found = 0;
    double misled = 0;
    for (const Contest& contest : buildings[building]) {
      if (!set.isFor(contest) || contest.is_simulated) continue;
      const Standing standing(contest, weights);
      const double best = standing.lookalikes.empty() ? 0 : std::ranges::max(standing.lookalikes);
      ++count;
      misled += best > fix_odds * std::max(standing.others - best, 1.0) ? 1 : 0;
      on_map += standing.truth ? 1 : 0;
      found += standing.truth > fix_odds * standing.others ? 1 : 0;
    }
    return {std::string(set.name), building, count, rounded(found / on_map, 3), rounded(misled / count, 3)};
  };
  return Table::of({"weights", "left_out", "contests", "found", "misled"},
                   parallelMap(kWeightSets.size() * buildings.size(), progress, score));
}

}  // namespace cairn::locate
