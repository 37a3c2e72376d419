#include "core/range/evaluate/sweep.h"

#include "core/common/parallel.h"
#include "core/range/paper/training.h"

namespace cairn::range {
namespace {

void measurePoint(const std::vector<Run>& runs, const Method& method, const std::vector<Analysis>& earlier,
                  const Passes& passes, const Progress& progress, SweepPoint& point) {
  const auto analyses = orThrow(analyseAll(runs, method, progress, earlier));
  const Comparison comparison = compare(analyses, passes, progress);
  point.density_per_m = summarise(comparison.densities).mean;
  point.lmc = comparison.over(&PairScore::lmc).mean;
  point.one_to_one = comparison.over(&PairScore::one_to_one).mean;
  point.one_to_one_chance = comparison.over(&PairScore::one_to_one_chance).mean;
}

}  // namespace

std::vector<Value> sweepValues(const Parameter& parameter, size_t count, std::optional<double> from,
                               std::optional<double> to) {
  if (std::holds_alternative<bool>(parameter.default_value)) return {false, true};
  if (!parameter.isNumber()) return {parameter.choices.begin(), parameter.choices.end()};
  Parameter part = parameter;
  part.min = from.value_or(parameter.min);
  part.max = to.value_or(parameter.max);
  if (part.min > part.max) std::swap(part.min, part.max);
  std::vector<Value> values;
  for (size_t i = 0; i < count; ++i) {
    const Value value = part.valueAt(static_cast<double>(i) / static_cast<double>(std::max<size_t>(count - 1, 1)));
    if (values.empty() || values.back() != value) values.push_back(value);
  }
  return values;
}

bool changesTheModel(const Settings& before, const Settings& after) {
  // Detection and comparison come after the model, so only the other stages count.
  const Values values = Settings::schema().valuesOf(after);
  const Values old = Settings::schema().valuesOf(before);
  return std::ranges::any_of(Settings::schema().parameters, [&](const Parameter& parameter) {
    return parameter.stage != kDetection && parameter.stage != kComparison &&
           old.at(parameter.name) != values.at(parameter.name);
  });
}

Result<Method> retuned(const std::vector<Run>& runs, const Method& method, const Settings& settings,
                       const Progress& progress) {
  Method next{settings, method.model, method.watched_channel};
  if (!settings.needsModel() || (method.model && !changesTheModel(method.settings, settings))) return next;
  return train({.runs = runs}, settings, progress).map([&](Model model) {
    next.model = std::make_shared<const Model>(std::move(model));
    return next;
  });
}

Result<Sweep> sweep(const std::vector<Run>& runs, const Passes& passes, const Method& method,
                    const Parameter& parameter, const std::vector<Value>& values, const Progress& progress) {
  return guarded([&] {
    if (values.empty()) throw Error("{} has no list of values to sweep over", parameter.name);
    // Each value goes on from these, and so reruns only the stages that it changes.
    const auto earlier = analyseAll(runs, method, progress.step(0, 10)).value_or(std::vector<Analysis>());
    Sweep result{
        &parameter, parallelMap(values.size(), progress, [&](size_t i, const Progress& own) {
          SweepPoint point{values[i]};
          const auto measured = guarded([&] {
            const auto settings = orThrow(Settings::schema().changed(method.settings, {{parameter.name, values[i]}}));
            measurePoint(runs, orThrow(retuned(runs, method, settings, own)), earlier,
                         parameter.name == "align" ? orThrow(findPasses(runs, settings, own)) : passes, own, point);
          });
          if (!measured) point.failure = measured.error().what();
          return point;
        })};
    if (std::ranges::none_of(result.points, &std::string::empty, &SweepPoint::failure))
      throw Error("{}", result.points[0].failure);
    return result;
  });
}

Table sweepTable(const Sweep& sweep) {
  std::vector<Table::Row> rows;
  for (const SweepPoint& point : sweep.points) {
    rows.push_back({sweep.parameter->isNumber() ? Cell(toDouble(point.value)) : Cell(toText(point.value)),
                    rounded(point.density_per_m, 4), rounded(point.lmc, 4), rounded(point.one_to_one, 4),
                    rounded(point.one_to_one_chance, 4), point.failure});
  }
  return Table::of({sweep.parameter->name, "landmarks_per_m", "lmc", "one_to_one", "one_to_one_chance", "failure"},
                   std::move(rows));
}

}  // namespace cairn::range
