#include "app/experiments/locate/weight_fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/locate/belief.h"

namespace cairn::locate {
namespace {

/// The features, and then the look-alikes' log ratio with its sign turned, whose weight is the discount.
constexpr int kTerms = static_cast<int>(Features().size()) + 1;
using Terms = cv::Vec<double, kTerms>;
using Curvature = cv::Matx<double, kTerms, kTerms>;

constexpr double kRidge = 0.02;
constexpr int kFittingRounds = 4;
constexpr int kMostNewtonSteps = 40;
// In the order of the features: + and - keep a sign, and a dot leaves it free.
constexpr std::string_view kLaserSigns = ".++------.-+-+.....";
constexpr std::string_view kSonarSigns = ".+++-----.-+--+.-+-";

/// A contest under some weights.
struct Standing {
  std::optional<Terms> truth;
  std::vector<Terms> lookalikes;
};

Standing standingOf(const Contest& contest, const Terms& weights) {
  const auto terms_of = [](const Features& features) {
    Terms terms;
    std::ranges::copy(features, terms.val);
    return terms;
  };
  Standing standing;
  std::vector<double> rates_per_m;
  for (const Features& features : contest.lookalikes)
    rates_per_m.push_back(standing.lookalikes.emplace_back(terms_of(features)).dot(weights) / contest.length_m);
  const double common = lookalikeRate(std::move(rates_per_m)) * contest.length_m;
  for (Terms& terms : standing.lookalikes) terms[kTerms - 1] = -common;
  if (contest.truth) standing.truth.emplace(terms_of(*contest.truth))[kTerms - 1] = -common;
  return standing;
}

double oddsOf(const Terms& terms, const Terms& weights) {
  return std::exp(std::clamp(terms.dot(weights) + Priors().at_start, -200.0, 200.0));
}

/// Of being at a look-alike or elsewhere.
double oddsOfOthers(const Standing& standing, const Terms& weights) {
  double others = 1;
  for (const Terms& terms : standing.lookalikes) others += oddsOf(terms, weights);
  return others;
}

/// Minus the log probability of the right answers: without the true place on the map, and with it.
double lossOf(const std::vector<Standing>& standings, const Terms& weights) {
  double loss = kRidge * weights.dot(weights) / 2;
  for (const Standing& standing : standings) {
    const double others = oddsOfOthers(standing, weights);
    loss += std::log(others) + (standing.truth ? std::log1p(others / oddsOf(*standing.truth, weights)) : 0);
  }
  return loss;
}

void addDerivatives(const Standing& standing, const Terms& weights, Terms& gradient, Curvature& curvature) {
  const double others = oddsOfOthers(standing, weights);
  Terms mean;
  Curvature spread;
  for (const Terms& terms : standing.lookalikes) {
    const double probability = oddsOf(terms, weights) / others;
    if (probability < 1e-6) continue;
    const Terms share = probability * terms;
    mean += share;
    spread += share * terms.t();
  }
  spread -= mean * mean.t();
  gradient += mean;
  curvature += spread;
  if (!standing.truth) return;
  const double miss = others / (others + oddsOf(*standing.truth, weights));
  const Terms lead = mean - *standing.truth;
  gradient += miss * lead;
  curvature += miss * spread + (miss * (1 - miss) * lead) * lead.t();
}

/// One step of Newton's method within the bounds. Returns whether that gained anything.
bool descend(const std::vector<Standing>& standings, std::string_view signs, Terms& weights) {
  const auto bounded = [&](int i, double weight) {
    if (i == kTerms - 1) return std::clamp(weight, 0.0, 1.0);
    const char sign = signs[static_cast<size_t>(i)];
    return (sign == '+' && weight < 0) || (sign == '-' && weight > 0) ? 0 : weight;
  };
  Terms gradient = kRidge * weights;
  Curvature curvature = kRidge * Curvature::eye();
  for (const Standing& standing : standings) addDerivatives(standing, weights, gradient, curvature);
  for (int i = 0; i < kTerms; ++i) {
    const double nudged = weights[i] - std::copysign(1e-3, gradient[i]);
    if (bounded(i, nudged) != nudged) curvature(i, i) = 1e12;
  }
  const Terms change = curvature.solve(gradient, cv::DECOMP_LU);
  const double loss = lossOf(standings, weights);
  for (int halvings = 0; halvings < 20; ++halvings) {
    Terms tried;
    for (int i = 0; i < kTerms; ++i) tried[i] = bounded(i, weights[i] - std::ldexp(change[i], -halvings));
    const double gain = loss - lossOf(standings, tried);
    if (!(gain > 0)) continue;
    weights = tried;
    return gain > 1e-4 || halvings > 0;
  }
  return false;
}

// The look-alikes' own ratio moves with the weights, so the fit is repeated.
Terms fittedTerms(const std::vector<const Contest*>& contests) {
  Terms weights;
  for (int round = 0; round < kFittingRounds && !contests.empty(); ++round) {
    std::vector<Standing> standings;
    standings.reserve(contests.size());
    for (const Contest* contest : contests) standings.push_back(standingOf(*contest, weights));
    const std::string_view signs = contests.front()->is_laser ? kLaserSigns : kSonarSigns;
    int steps = 0;
    while (steps < kMostNewtonSteps && descend(standings, signs, weights)) ++steps;
  }
  return weights;
}

/// One set of weights. A plan that was drawn from the very drive flatters it, and there are few drawings, so some sets
/// also learn from a second kind of map.
struct WeightSet {
  std::string_view name;
  bool is_laser = false;
  MapSource source;
  MapSource also;
};

constexpr std::array kWeightSets = {WeightSet{"LaserOnSurvey", true, MapSource::kSurvey, MapSource::kLaserRoute},
                                    WeightSet{"LaserOnDrawing", true, MapSource::kDrawing, MapSource::kDrawing},
                                    WeightSet{"LaserOnRoute", true, MapSource::kLaserRoute, MapSource::kLaserRoute},
                                    WeightSet{"SonarOnSurvey", false, MapSource::kSurvey, MapSource::kSurvey},
                                    WeightSet{"SonarOnDrawing", false, MapSource::kDrawing, MapSource::kSurvey},
                                    WeightSet{"SonarOnRoute", false, MapSource::kSonarRoute, MapSource::kSonarRoute}};

std::vector<const Contest*> lessonsFor(const WeightSet& set, const std::vector<std::vector<Contest>>& buildings,
                                       std::optional<size_t> left_out) {
  std::vector<const Contest*> lessons;
  for (size_t building = 0; building < buildings.size(); ++building) {
    for (const Contest& contest : buildings[building]) {
      const bool suits =
          contest.is_laser == set.is_laser && (contest.source == set.source || contest.source == set.also);
      if (suits && building != left_out) lessons.push_back(&contest);
    }
  }
  return lessons;
}

}  // namespace

Weights fitWeights(const std::vector<const Contest*>& contests) {
  const Terms terms = fittedTerms(contests);
  Weights weights{.lookalike_discount = terms[kTerms - 1]};
  std::transform(terms.val, terms.val + kTerms - 1, weights.of.begin(),
                 [](double term) { return static_cast<float>(term); });
  return weights;
}

WeightReport reportWeights(const std::vector<std::vector<Contest>>& buildings) {
  const double fix_odds = std::exp(Priors().to_locate);
  std::string source;
  std::vector<Table::Row> rows;
  for (const WeightSet& set : kWeightSets) {
    const Weights all = fitWeights(lessonsFor(set, buildings, std::nullopt));
    source += fmt::format("constexpr Weights k{}{{{{{:.2f}F}}, {:.2f}}};\n", set.name, fmt::join(all.of, "F, "),
                          all.lookalike_discount);
    for (size_t building = 0; building < buildings.size(); ++building) {
      const std::vector<const Contest*> lessons = lessonsFor(set, buildings, building);
      const Terms weights = fittedTerms(lessons);
      double count = 0;
      double on_map = 0;
      double right = 0;
      double misled = 0;
      for (const Contest& contest : buildings[building]) {
        if (contest.is_laser != set.is_laser || contest.source != set.source || contest.is_simulated) continue;
        const Standing standing = standingOf(contest, weights);
        const double others = oddsOfOthers(standing, weights);
        double best = 0;
        for (const Terms& terms : standing.lookalikes) best = std::max(best, oddsOf(terms, weights));
        ++count;
        misled += best > fix_odds * std::max(others - best, 1.0) ? 1 : 0;
        on_map += standing.truth ? 1 : 0;
        right += standing.truth && oddsOf(*standing.truth, weights) > fix_odds * others ? 1 : 0;
      }
      if (count > 0 && !lessons.empty())
        rows.push_back(
            {std::string(set.name), building, count, rounded(right / on_map, 3), rounded(misled / count, 3)});
    }
  }
  return {source, Table::of({"weights", "left_out", "contests", "found", "misled"}, std::move(rows))};
}

}  // namespace cairn::locate
