#include "app/workbench/range/range_plots.h"

#include "core/formats/text/qt_text.h"

namespace cairn::range {
namespace {

using Style = Curve::Style;

Series along(const Analysis& analysis, const Column<float>& values) { return {analysis.samples().distances_m, values}; }

Series channelOf(const Analysis& analysis, const Column<float>& values) {
  return {analysis.samples().distances_m, values, analysis.samples().channels.size(),
          analysis.prediction().watched_channel};
}

Markers markersOf(const QString& name, const Column<Landmark>& landmarks, Hue hue) {
  return {name, landmarks.size(), [landmarks](size_t i) { return landmarks[i].distance_m; }, hue, hue == Hue::kRed};
}

Shading turningOf(const Analysis& analysis) {
  const auto within = [analysis](Interval view, double resolution_m) {
    const Samples& samples = analysis.samples();
    const double half_m = analysis.method().settings.spacing_m / 2;
    const auto index_of = [&](double distance_m) {
      return std::ranges::lower_bound(samples.distances_m, distance_m) - samples.distances_m.begin();
    };
    const Motion* end = samples.motions.begin() + index_of(view.to + half_m);
    std::vector<Interval> stretches;
    for (const Motion* at = samples.motions.begin() + index_of(view.from - half_m); at < end; ++at) {
      at = std::find_if(at, end, [](Motion motion) { return motion != Motion::kForward; });
      if (at == end) break;
      const double distance_m = samples.distances_m[static_cast<size_t>(at - samples.motions.begin())];
      if (stretches.empty() || distance_m - half_m > stretches.back().to + resolution_m)
        stretches.push_back({distance_m - half_m, 0});
      stretches.back().to = distance_m + half_m;
    }
    return stretches;
  };
  return {"Turning or reversing", within};
}

Markers markersAt(const QString& name, const Column<double>& places_m, Hue hue, bool stems) {
  return {name, places_m.size(), [places_m](size_t i) { return places_m[i]; }, hue, stems};
}

std::span<const Overlay> overlaysOf(const ComparedRuns* compared) {
  return compared != nullptr ? compared->overlays : std::span<const Overlay>();
}

}  // namespace

PlotContent plotAlong(const Analysis& analysis, const QString& y_label) {
  return {.x_label = "Travel (m)",
          .y_label = y_label,
          .markers = {markersOf("Landmarks", analysis.landmarks(), Hue::kRed)},
          .shadings = {turningOf(analysis)},
          .x_range = Interval{analysis.log().travelM().front(), analysis.log().travelM().back()},
          .simulated = analysis.log().rig().simulated};
}

PlotContent overviewPlot(const Analysis& analysis, const ComparedRuns* compared) {
  PlotContent plot = plotAlong(analysis, {});
  plot.markers[0].stems = false;
  plot.curves.push_back({{}, along(analysis, analysis.prediction().errors), Hue::kBlue, Style::kLine, 0.5});
  plot.shadings.clear();
  std::vector<Interval> passed;
  for (const Overlay& overlay : overlaysOf(compared)) {
    for (size_t i = 1; i < overlay.distances_m.size(); ++i) {
      if (!std::isnan(overlay.ranges_m[i - 1])) passed.push_back({overlay.distances_m[i - 1], overlay.distances_m[i]});
    }
  }
  std::ranges::sort(passed, {}, &Interval::from);
  std::vector<Interval> joined;
  for (const Interval step : passed) {
    if (joined.empty() || step.from > joined.back().to) joined.push_back(step);
    joined.back().to = std::max(joined.back().to, step.to);
  }
  if (!joined.empty()) plot.shadings.push_back(Shading::of("Driven twice", joined, Hue::kGreen));
  return plot;
}

void addMarks(PlotContent& plot, const std::vector<plan::Visit>& visits) {
  if (visits.empty() || plot.markers.empty()) return;
  Column<double> hits_m;
  Column<double> misses_m;
  for (const plan::Visit& visit : visits) (visit.isHit() ? hits_m : misses_m).append(visit.travel_m);
  plot.markers.insert(plot.markers.begin() + 1, {markersAt("Marks found", hits_m, Hue::kSky, true),
                                                 markersAt("Marks missed", misses_m, Hue::kInk, true)});
}

PlotContent rangesPlot(const Analysis& analysis, const ComparedRuns* compared, bool with_changes) {
  const Samples& samples = analysis.samples();
  PlotContent plot = plotAlong(analysis, "Range (m)");
  plot.y_range = Interval{0, 1.08 * samples.reach_m};
  for (const Overlay& other : overlaysOf(compared)) {
    plot.curves.push_back({"Other passes", {other.distances_m, other.ranges_m}, Hue::kGrey, Style::kLine, 0.45});
  }
  plot.curves.push_back({"Predicted", along(analysis, analysis.prediction().watched_m), Hue::kOrange});
  plot.curves.push_back({"Read", channelOf(analysis, samples.raw_m)});
  if (analysis.method().settings.median > 1)
    plot.curves.push_back({"Median", channelOf(analysis, samples.ranges_m), Hue::kGreen});
  if (with_changes && compared != nullptr && !compared->novelty.changes.empty()) {
    std::vector<Interval> changed;
    for (const Change& change : compared->novelty.changes) changed.push_back({change.from_m, change.to_m});
    plot.shadings.push_back(Shading::of("Changed", changed, Hue::kPurple));
  }
  return plot;
}

PlotContent errorPlot(const Analysis& analysis, const ComparedRuns* compared, const Analysis* kept) {
  const Detection& found = analysis.detection();
  PlotContent plot = plotAlong(analysis, "Prediction error");
  plot.curves.push_back({"Bound", along(analysis, found.bounds), Hue::kGreen, Style::kArea, 1, false});
  plot.curves.push_back({"Estimate", along(analysis, found.estimates), Hue::kGreen, Style::kDashed, 1, false});
  if (kept != nullptr) {
    plot.curves.push_back({"Kept", along(*kept, kept->prediction().errors), Hue::kPurple, Style::kLine, 0.7, false});
    plot.curves.push_back({"Kept", along(*kept, kept->detection().bounds), Hue::kPurple, Style::kDashed, 1, false});
    plot.markers.push_back(markersOf("Kept", kept->landmarks(), Hue::kPurple));
  }
  for (const Overlay& other : overlaysOf(compared)) {
    plot.curves.push_back({"Other passes", {other.distances_m, other.errors}, Hue::kGrey, Style::kLine, 0.45, false});
    plot.markers.push_back(markersAt("Other passes", other.landmarks_m, Hue::kGrey, false));
  }
  plot.curves.push_back({"Error", along(analysis, analysis.prediction().errors)});
  if (analysis.method().settings.detector == DetectorKind::kPeaks) {
    plot.curves.push_back({"Integrated", along(analysis, found.integrated), Hue::kSky});
    plot.curves.push_back({"Median", along(analysis, found.medians), Hue::kOrange});
    plot.curves.push_back({"Smoothed", along(analysis, found.smoothed), Hue::kInk});
  }
  return plot;
}

PlotContent lossPlot(const Model& model) {
  std::vector<QPointF> training;
  std::vector<QPointF> validation;
  for (double epoch = 1; const Epoch& loss : model.epochs) {
    training.emplace_back(epoch, loss.training);
    validation.emplace_back(epoch++, loss.validation);
  }
  if (training.empty())
    return {.hint = "This predictor learns no weights; the model holds only the spread of its errors."};
  return {.x_label = "Epoch",
          .y_label = "Mean squared error",
          .curves = {{"Training", Series::of(training), Hue::kBlue, Style::kLineAndDots},
                     {"Validation", Series::of(validation), Hue::kOrange, Style::kLineAndDots}},
          .markers = {{"Kept", 1, [kept = model.best_epoch](size_t) { return kept; }, Hue::kGreen}},
          .simulated = model.simulated};
}

double sweepX(const Sweep& sweep, const Value& value) {
  if (sweep.parameter->isNumber()) return toDouble(value);
  return static_cast<double>(std::ranges::find(sweep.points, value, &SweepPoint::value) - sweep.points.begin());
}

PlotContent sweepPlot(const Sweep& sweep) {
  PlotContent plot{.x_label = toQt(sweep.parameter->caption()), .y_label = "Per metre; share"};
  const auto add = [&](const QString& name, double SweepPoint::*measure, Hue hue) {
    std::vector<QPointF> points;
    for (const SweepPoint& point : sweep.points) points.emplace_back(sweepX(sweep, point.value), point.*measure);
    if (std::ranges::all_of(points, [](QPointF point) { return std::isnan(point.y()); })) return;
    plot.curves.push_back(
        {name, Series::of(points), hue, sweep.parameter->isNumber() ? Style::kLineAndDots : Style::kDots});
  };
  add("Density", &SweepPoint::density_per_m, Hue::kRed);
  add("Paper's LMC", &SweepPoint::lmc, Hue::kSky);
  add("Consistency", &SweepPoint::one_to_one, Hue::kBlue);
  add("Chance", &SweepPoint::one_to_one_chance, Hue::kGrey);
  if (plot.curves.size() == 1) plot.y_label = "Landmarks a metre";
  for (size_t i = 0; !sweep.parameter->isNumber() && i < sweep.points.size(); ++i)
    plot.categories << toQt(toText(sweep.points[i].value));
  return plot;
}

}  // namespace cairn::range
