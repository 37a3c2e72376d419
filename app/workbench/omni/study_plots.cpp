#include "app/workbench/omni/study_plots.h"

#include "core/formats/text/qt_text.h"

namespace cairn::omni {
namespace {

Interval padded(Interval range) {
  const double margin = 0.03 * range.length() + 1e-3;
  return {range.from - margin, range.to + margin};
}

QString headline(const Study& study, const Trial& trial) {
  const Score score = Score::of(trial.estimates, study.set.places, inverted(study.set.taught));
  return toQt(score.images > 0 ? fmt::format("{}: median error {:.3g} cm", trial.name, 100 * score.median_m)
                               : trial.name);
}

}  // namespace

PlotContent estimatesPlot(const Study& study, const Trial& trial) {
  if (!study.has_places || trial.estimates.empty())
    return {.hint = study.has_places ? "No model" : "No true positions"};
  const bool is_route = !study.along_m.empty();
  std::vector<QPointF> taught;
  std::vector<QPointF> tested;
  std::vector<QPointF> unknown;
  Interval truth{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
  for (size_t i = 0; i < study.set.size(); ++i) {
    if (!trial.estimates[i]) continue;
    const Estimate& estimate = *trial.estimates[i];
    const auto add = [&](double true_m, double estimated_m) {
      (study.set.taught[i] ? taught : estimate.is_located ? tested : unknown).emplace_back(true_m, estimated_m);
      truth = {std::min(truth.from, true_m), std::max(truth.to, true_m)};
    };
    if (is_route) {
      add(study.along_m[i], trial.along_m[i]);
    } else {
      add(study.set.places[i].position.x_m, estimate.pose.position.x_m);
      add(study.set.places[i].position.y_m, estimate.pose.position.y_m);
    }
  }
  if (truth.length() < 0) return {.hint = "No image could be read"};
  return {
      .x_label = QString(is_route ? "True, along route (m) · " : "True x and y (m) · ") + headline(study, trial),
      .y_label = "Estimated (m)",
      .curves = {{{}, Series::of({{truth.from, truth.from}, {truth.to, truth.to}}), Hue::kGrey, Curve::Style::kDashed},
                 {"Tested", Series::of(tested), Hue::kBlue, Curve::Style::kDots},
                 {"Taught", Series::of(taught), Hue::kOrange, Curve::Style::kDots},
                 {"Unknown", Series::of(unknown), Hue::kGrey, Curve::Style::kDots}},
      .x_range = padded(truth),
      .y_range = padded(truth),
      .simulated = study.set.is_simulated};
}

PlotContent overlapPlot(const Study& study) {
  if (study.overlap.radii.empty()) return {.hint = "Overlap is measured on routes taught here, of up to 1,000 images"};
  const std::vector<size_t>& situations = study.own.model->situations().of_view;
  std::vector<QPointF> overlaps;
  std::vector<double> cuts_m;
  double most = 0.1;
  for (size_t view = 0; view < study.taught_images.size(); ++view) {
    const double along_m = study.along_m[study.taught_images[view]];
    most = std::max(most, overlaps.emplace_back(along_m, study.overlap.relative(view)).y());
    if (view > 0 && situations[view] != situations[view - 1]) cuts_m.push_back(along_m);
  }
  return {.x_label = toQt(fmt::format("Along route (m) · total overlap {:.3g}", study.overlap.total())),
          .y_label = "Overlap A / r",
          .curves = {{"Overlap", Series::of(overlaps), Hue::kBlue, Curve::Style::kLineAndDots}},
          .markers = {{"Situation cuts", cuts_m.size(), [cuts_m](size_t cut) { return cuts_m[cut]; }, Hue::kPurple}},
          .x_range = padded({0, study.along_m.back()}),
          .y_range = Interval{-0.05 * most, 1.2 * most},
          .simulated = study.set.is_simulated};
}

std::optional<ScoreReading> scoreOf(const Study& study) {
  if (!study.has_places || study.has_given_model || study.own.estimates.empty()) return std::nullopt;
  const Score score = Score::of(study.own.estimates, study.set.places, inverted(study.set.taught));
  if (score.images == 0) return std::nullopt;
  std::string subject = study.set.path.string();
  for (const auto& [name, value] : study.request.options.values()) subject += name + toText(value);
  return ScoreReading{subject,
                      Settings::schema().valuesOf(study.request.settings),
                      {{"Median error", 100 * score.median_m, "cm"}, {"located", 100 * score.located, "%"}},
                      study.set.is_simulated};
}

// The guesses at unknown places swamp a mean, so the located images are also scored alone.
Table scoresTable(const Study& study) {
  const std::vector<bool> tested = inverted(study.set.taught);
  std::vector<Table::Row> rows;
  for (const Trial* trial : {&study.own, &study.other}) {
    if (!study.has_places || trial->estimates.empty()) continue;
    std::vector<bool> located = tested;
    for (size_t i = 0; i < located.size(); ++i)
      located[i] = tested[i] && trial->estimates[i] && trial->estimates[i]->is_located;
    rows.push_back(Score::of(trial->estimates, study.set.places, tested).cellsAfter({trial->name}));
    if (located != tested)
      rows.push_back(Score::of(trial->estimates, study.set.places, located).cellsAfter({trial->name + ", located"}));
  }
  return Table::of(Score::columnsAfter({"tested images"}), rows);
}

}  // namespace cairn::omni
