#include "core/range/evaluate/comparison.h"

#include "core/common/parallel.h"
#include "core/range/evaluate/consistency.h"

namespace cairn::range {
namespace {

struct Measure {
  const char* name;
  double PairScore::*member;
  bool higher_is_better;
};

constexpr std::array<Measure, 5> kMeasures = {{{"lmc", &PairScore::lmc, true},
                                               {"lmc_chance", &PairScore::lmc_chance, false},
                                               {"one_to_one", &PairScore::one_to_one, true},
                                               {"one_to_one_chance", &PairScore::one_to_one_chance, false},
                                               {"sum_of_squares", &PairScore::sum_of_squares, false}}};

/// Section 5.1, with the other pass's error read at the same places.
double squaredGaps(const Analysis& a, const Analysis& b, const PassPair& pair) {
  const Column<double>& distances_m = a.samples().distances_m;
  std::vector<float> own;
  std::vector<float> other;
  for (auto sample = static_cast<size_t>(std::ranges::lower_bound(distances_m, pair.a_m.front()) - distances_m.begin());
       sample < a.prediction().errors.size() && distances_m[sample] <= pair.a_m.back() && b.samples().size() > 0;
       ++sample) {
    const size_t there = nearestIndex(b.samples().distances_m, pair.inB(distances_m[sample]));
    if (there >= b.prediction().errors.size()) break;
    own.push_back(a.prediction().errors[sample]);
    other.push_back(b.prediction().errors[there]);
  }
  return own.empty() ? std::nan("") : sumOfSquares(own, other);
}

PairScore scorePair(const std::vector<Analysis>& runs, const PassPair& pair, double horizon_m) {
  const auto [a, b, length] = placesOf(runs, pair, horizon_m);
  return {.landmarks = static_cast<double>(std::max(a.size(), b.size())),
          .sum_of_squares = squaredGaps(runs[pair.a], runs[pair.b], pair),
          .lmc = lmc(a, b),
          .lmc_chance = chanceLevel(lmc, a, b, length),
          .one_to_one = oneToOneLmc(a, b),
          .one_to_one_chance = chanceLevel(oneToOneLmc, a, b, length)};
}

Table::Row summaryRow(const char* name, const Summary& summary, bool higher_is_better) {
  return {name,
          summary.count,
          rounded(summary.mean, 4),
          rounded(higher_is_better ? summary.most : summary.least, 4),
          rounded(higher_is_better ? summary.least : summary.most, 4),
          rounded(summary.deviation, 4)};
}

void addTest(Table::Row& row, const std::vector<double>& own, const std::vector<double>& others, double other_mean) {
  const TTest test = pairedTTest(own, others);
  row.insert(row.end(), {rounded(other_mean, 4), rounded(test.t, 3), significant(test.p, 3)});
}

}  // namespace

std::vector<double> Comparison::each(double PairScore::*measure) const {
  std::vector<double> values(pairs.size());
  std::ranges::transform(pairs, values.begin(), measure);
  return values;
}

Summary Comparison::over(double PairScore::*measure) const {
  Summary summary = summarise(each(measure));
  if (measure != &PairScore::one_to_one && measure != &PairScore::one_to_one_chance) return summary;
  double earned = 0;
  double landmarks = 0;
  for (const PairScore& pair : pairs) {
    if (std::isnan(pair.*measure)) continue;
    earned += pair.landmarks * pair.*measure;
    landmarks += pair.landmarks;
  }
  summary.mean = earned / landmarks;
  return summary;
}

PairPlaces placesOf(const std::vector<Analysis>& runs, const PassPair& pair, double horizon_m) {
  // A landmark at an end of the stretch may have its twin just outside it.
  constexpr double kSlack = 0.3;
  // Whole steps, so that samples stay in the middle of the steps that eq. 10 rounds to.
  constexpr double kMargin = 2 * kLmcStepM;
  const double length = pair.lengthM() / horizon_m;
  const auto on = [&](size_t run, const std::vector<double>& travel_m, bool is_b) {
    const auto& landmarks = runs[run].landmarks();
    std::vector<double> places;
    for (const auto* landmark =
             std::ranges::lower_bound(landmarks, travel_m.front() - kSlack * horizon_m, {}, &Landmark::distance_m);
         landmark != landmarks.end() && landmark->distance_m <= travel_m.back() + kSlack * horizon_m; ++landmark) {
      const double inside_m = std::clamp(landmark->distance_m, travel_m.front(), travel_m.back());
      places.push_back(((is_b ? pair.inA(inside_m) : inside_m) + (landmark->distance_m - inside_m) - pair.a_m.front()) /
                       horizon_m);
    }
    return places;
  };
  const auto is_inside = [&](double place) { return place >= 0 && place <= length; };
  const auto counted = [&](const std::vector<double>& own, const std::vector<double>& others) {
    std::vector<double> places;
    for (const double place : own) {
      const auto is_twin = [&](double other) { return is_inside(other) && std::abs(other - place) <= kSlack; };
      if (is_inside(place) || std::ranges::any_of(others, is_twin)) places.push_back(place + kMargin);
    }
    return places;
  };
  const std::vector<double> a = on(pair.a, pair.a_m, false);
  const std::vector<double> b = on(pair.b, pair.b_m, true);
  return {counted(a, b), counted(b, a), length + 2 * kMargin};
}

Comparison compare(const std::vector<Analysis>& runs, const Passes& passes, const Progress& progress) {
  Comparison comparison{passes};
  for (const Analysis& run : runs) {
    comparison.counts.push_back(static_cast<double>(run.landmarks().size()));
    comparison.densities.push_back(run.density());
  }
  comparison.pairs = parallelMap(passes.pairs.size(), progress, [&](size_t i, const Progress&) {
    return scorePair(runs, passes.pairs[i], passes.horizon_m);
  });
  return comparison;
}

Table summaryTable(const Comparison& comparison, const Comparison* other) {
  std::vector<std::string> columns = {"measure", "count", "mean", "best", "worst", "deviation"};
  if (other != nullptr) columns.insert(columns.end(), {"other_mean", "t", "p"});
  std::vector<Table::Row> rows;
  for (const auto& [name, member, higher_is_better] : kMeasures) {
    rows.push_back(summaryRow(name, comparison.over(member), higher_is_better));
    if (other != nullptr) addTest(rows.back(), comparison.each(member), other->each(member), other->over(member).mean);
  }
  for (const auto& [name, member] :
       {std::pair("landmarks", &Comparison::counts), std::pair("landmarks_per_m", &Comparison::densities)}) {
    rows.push_back(summaryRow(name, summarise(comparison.*member), true));
    if (other != nullptr) addTest(rows.back(), comparison.*member, other->*member, summarise(other->*member).mean);
  }
  rows.push_back({"compared_m", comparison.pairs.size(), rounded(comparison.passes.lengthM(), 2)});
  rows.back().resize(columns.size());
  return Table::of(std::move(columns), std::move(rows));
}

Table pairTable(const Comparison& comparison, const std::vector<Run>& runs) {
  std::vector<std::string> columns = {"run_a", "run_b", "b_starts_m"};
  for (const Measure& measure : kMeasures) columns.emplace_back(measure.name);
  columns.insert(columns.end(), {"length_m", "records_a", "records_b"});
  const auto records = [&](size_t run, const std::vector<double>& travel_m) {
    const RangeLog& log = runs[run].log;
    return fmt::format("{}:{}", log.firstRecord() + nearestIndex(log.travelM(), travel_m.front()),
                       log.firstRecord() + nearestIndex(log.travelM(), travel_m.back()) + 1);
  };
  const auto into = [&](size_t run, double travel_m) { return travel_m - runs[run].log.travelM().front(); };
  std::vector<Table::Row> rows;
  for (const PassPair& pair : comparison.passes.pairs) {
    const PairScore& score = comparison.pairs[rows.size()];
    rows.push_back({runs[pair.a].name, runs[pair.b].name,
                    rounded(into(pair.a, pair.a_m.front()) - into(pair.b, pair.b_m.front()), 3)});
    for (const Measure& measure : kMeasures) rows.back().emplace_back(rounded(score.*measure.member, 4));
    rows.back().insert(rows.back().end(),
                       {rounded(pair.lengthM(), 2), records(pair.a, pair.a_m), records(pair.b, pair.b_m)});
  }
  return Table::of(std::move(columns), std::move(rows));
}

}  // namespace cairn::range
