#include "core/range/evaluate/comparison.h"

#include "core/common/parallel.h"
#include "core/range/evaluate/alignment.h"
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

/// What a run has on the stretch that it shares with another.
struct Overlap {
  std::span<const float> errors;
  std::vector<double> places_m;
};

Overlap overlapOf(const Analysis& run, Shift first, Shift count) {
  const Column<float>& errors = run.prediction().errors;
  if (count <= 0) return {};
  Overlap overlap{std::span(errors).subspan(static_cast<size_t>(first), static_cast<size_t>(count))};
  const double start_m = run.samples().distances_m[static_cast<size_t>(first)];
  for (const Landmark& landmark : run.landmarks()) {
    const auto sample = static_cast<Shift>(landmark.sample);
    if (sample >= first && sample < first + count)
      overlap.places_m.push_back(std::max(landmark.distance_m - start_m, 0.0));
  }
  return overlap;
}

PairScore scorePair(const Analysis& a, const Analysis& b, Shift b_after_a) {
  const Shift first_a = std::max<Shift>(b_after_a, 0);
  const Shift first_b = first_a - b_after_a;
  const Shift count =
      std::min(std::ssize(a.prediction().errors) - first_a, std::ssize(b.prediction().errors) - first_b);
  const double length_m = static_cast<double>(count) * a.method().settings.spacing_m;
  const Overlap in_a = overlapOf(a, first_a, count);
  const Overlap in_b = overlapOf(b, first_b, count);
  return {.sum_of_squares = count > 0 ? sumOfSquares(in_a.errors, in_b.errors) : std::nan(""),
          .lmc = lmc(in_a.places_m, in_b.places_m),
          .lmc_chance = chanceLevel(lmc, in_a.places_m, in_b.places_m, length_m),
          .one_to_one = oneToOneLmc(in_a.places_m, in_b.places_m),
          .one_to_one_chance = chanceLevel(oneToOneLmc, in_a.places_m, in_b.places_m, length_m)};
}

Table::Row summaryRow(const char* name, const std::vector<double>& values, bool higher_is_better,
                      const std::vector<double>* others) {
  const Summary summary = summarise(values);
  Table::Row row = {name,
                    summary.count,
                    rounded(summary.mean, 4),
                    rounded(higher_is_better ? summary.most : summary.least, 4),
                    rounded(higher_is_better ? summary.least : summary.most, 4),
                    rounded(summary.deviation, 4)};
  if (others != nullptr) {
    const TTest test = pairedTTest(values, *others);
    row.insert(row.end(), {rounded(summarise(*others).mean, 4), rounded(test.t, 3), significant(test.p, 3)});
  }
  return row;
}

}  // namespace

std::vector<double> Comparison::each(double PairScore::*measure) const {
  std::vector<double> values(pairs.size());
  std::ranges::transform(pairs, values.begin(), measure);
  return values;
}

bool areComparable(const Analysis& a, const Analysis& b) {
  return a.method().settings.spacing_m == b.method().settings.spacing_m &&
         sameBearings(bearingsOf(a.samples().channels), bearingsOf(b.samples().channels));
}

Result<void> checkComparable(const std::vector<Analysis>& runs) {
  for (size_t i = 1; i < runs.size(); ++i) {
    if (!areComparable(runs.front(), runs[i])) {
      return tl::unexpected(
          Error("run {} has sensors at {}, and the first at {}; only runs of one robot can be compared", i + 1,
                bearingsText(bearingsOf(runs[i].samples().channels)),
                bearingsText(bearingsOf(runs.front().samples().channels))));
    }
  }
  return {};
}

Result<Comparison> compare(const std::vector<Analysis>& runs, const Progress& progress) {
  return guarded([&] {
    orThrow(checkComparable(runs));
    const auto shifts = parallelMap(runs.size(), progress.step(0, 2), [&](size_t i, const Progress&) {
      return i == 0 ? 0 : startShift(runs.front().samples(), runs[i].samples(), runs[i].method().settings);
    });
    Comparison comparison;
    std::vector<std::pair<size_t, size_t>> pairs;
    for (size_t a = 0; a < runs.size(); ++a) {
      comparison.starts_m.push_back(static_cast<double>(shifts[a]) * runs[a].method().settings.spacing_m);
      comparison.counts.push_back(static_cast<double>(runs[a].landmarks().size()));
      comparison.densities.push_back(runs[a].density());
      for (size_t b = a + 1; b < runs.size(); ++b) pairs.emplace_back(a, b);
    }
    comparison.pairs = parallelMap(pairs.size(), progress.step(1, 2), [&](size_t i, const Progress&) {
      const auto [a, b] = pairs[i];
      PairScore score = scorePair(runs[a], runs[b], shifts[b] - shifts[a]);
      score.a = a;
      score.b = b;
      return score;
    });
    return comparison;
  });
}

Table summaryTable(const Comparison& comparison, const Comparison* other) {
  const bool tested = other != nullptr;
  std::vector<std::string> columns = {"measure", "count", "mean", "best", "worst", "deviation"};
  if (tested) columns.insert(columns.end(), {"other_mean", "t", "p"});
  std::vector<Table::Row> rows;
  for (const Measure& measure : kMeasures) {
    const auto others = tested ? other->each(measure.member) : std::vector<double>();
    rows.push_back(summaryRow(measure.name, comparison.each(measure.member), measure.higher_is_better,
                              tested ? &others : nullptr));
  }
  rows.push_back(summaryRow("landmarks", comparison.counts, true, tested ? &other->counts : nullptr));
  rows.push_back(summaryRow("landmarks_per_m", comparison.densities, true, tested ? &other->densities : nullptr));
  return Table::of(std::move(columns), std::move(rows));
}

Table pairTable(const Comparison& comparison, const std::vector<std::string>& names) {
  std::vector<std::string> columns = {"run_a", "run_b", "b_starts_m"};
  for (const Measure& measure : kMeasures) columns.emplace_back(measure.name);
  std::vector<Table::Row> rows;
  for (const PairScore& pair : comparison.pairs) {
    rows.push_back(
        {names[pair.a], names[pair.b], rounded(comparison.starts_m[pair.b] - comparison.starts_m[pair.a], 3)});
    for (const Measure& measure : kMeasures) rows.back().emplace_back(rounded(pair.*measure.member, 4));
  }
  return Table::of(std::move(columns), std::move(rows));
}

}  // namespace cairn::range
