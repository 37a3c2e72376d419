#include "app/workbench/route/route_plots.h"

namespace cairn::route {
namespace {

constexpr size_t kMostPoints = 3000;
constexpr int kBeliefBins = 400;

Markers markersAt(QString name, std::vector<double> places_m, Hue hue, bool stems) {
  const size_t count = places_m.size();
  return {std::move(name), count, [places_m = std::move(places_m)](size_t i) { return places_m[i]; }, hue, stems};
}

template <class Items>
std::vector<double> placesOf(const Items& items) {
  std::vector<double> places_m;
  places_m.reserve(items.size());
  for (const auto& item : items) places_m.push_back(item.route_m);
  return places_m;
}

Series overTravel(const Journey& journey, const std::function<double(const Fix&)>& value) {
  std::vector<QPointF> points;
  for (size_t i = 0; i < journey.fixes.size(); i += strideOf(journey)) {
    points.emplace_back(journey.log.travelM()[i], value(journey.fixes[i]));
  }
  return Series::of(points);
}

PlotContent travelPlot(const Journey& journey, QString y_label) {
  const Column<double>& travel_m = journey.log.travelM();
  std::array<std::vector<Interval>, 3> stretches;
  for (size_t i = 0; i < journey.fixes.size(); ++i) {
    std::vector<Interval>& same = stretches[static_cast<size_t>(journey.fixes[i].status)];
    if (i == 0 || journey.fixes[i].status != journey.fixes[i - 1].status) same.push_back({travel_m[i]});
    same.back().to = travel_m[std::min(i + 1, travel_m.size() - 1)];
  }
  return {.x_label = "Travel (m)",
          .y_label = std::move(y_label),
          .shadings = {Shading::of({}, stretches[static_cast<size_t>(Status::kSearching)], Hue::kGrey),
                       Shading::of({}, stretches[static_cast<size_t>(Status::kLost)], Hue::kRed)},
          .x_range = Interval{travel_m.front(), std::max(travel_m.back(), travel_m.front() + 1)},
          .simulated = journey.log.rig().simulated};
}

/// The hypotheses of the last record, up to this one, that has any.
std::vector<Guess> hypothesesAt(const Journey& journey, size_t record) {
  const Fix& fix = journey.fixes[record];
  if (fix.isLocated()) return {{record, fix.place.route_m, fix.probability}};
  const auto* end = std::ranges::upper_bound(journey.hypotheses, record, {}, &Guess::record);
  if (!fix.has_guess || end == journey.hypotheses.begin()) return {};
  return {std::ranges::lower_bound(journey.hypotheses, (end - 1)->record, {}, &Guess::record), end};
}

}  // namespace

size_t strideOf(const Journey& journey) { return journey.fixes.size() / kMostPoints + 1; }

PlotContent beliefPlot(const Route& route, const Journey* journey, size_t record) {
  const double bin_m = route.lengthM() / kBeliefBins;
  std::vector<QPointF> belief;
  const std::vector<Guess> hypotheses = journey == nullptr ? std::vector<Guess>() : hypothesesAt(*journey, record);
  // No narrower than the plot can show.
  const double width_m = std::max(journey == nullptr ? 0 : journey->fixes[record].spread.along_m, 2 * bin_m);
  for (int bin = 0; bin <= kBeliefBins; ++bin) {
    QPointF& point = belief.emplace_back(bin * bin_m, 0);
    for (const Guess& one : hypotheses) {
      point.ry() += one.probability * std::exp(-0.5 * std::pow((point.x() - one.route_m) / width_m, 2));
    }
  }
  return {.x_label = "Along the route (m)",
          .y_label = "Probability",
          .curves = {{"Belief", Series::of(belief), Hue::kBlue, Curve::Style::kArea}},
          .markers = {markersAt("Marks", placesOf(route.marks), Hue::kGreen, true),
                      markersAt("Range landmarks", placesOf(route.landmarks), Hue::kRed, false),
                      markersAt("Changes", journey == nullptr ? std::vector<double>() : placesOf(journey->changes),
                                Hue::kPurple, true)},
          .y_range = Interval{0, 1.15},
          .simulated = route.rig.simulated};
}

PlotContent historyPlot(const Journey& journey) {
  std::vector<QPointF> guesses;
  for (const Guess& one : journey.hypotheses) {
    if (guesses.size() == kMostPoints || one.probability < 0.01 || journey.fixes[one.record].isLocated()) continue;
    guesses.emplace_back(journey.log.travelM()[one.record], one.route_m);
  }
  PlotContent plot = travelPlot(journey, "Along the route (m)");
  plot.shadings[0].name = "Searching";
  plot.shadings[1].name = "Lost";
  plot.curves = {
      {"Located",
       overTravel(journey, [](const Fix& fix) { return fix.isLocated() ? fix.place.route_m : std::nan(""); })},
      {"Guesses", Series::of(guesses), Hue::kSky, Curve::Style::kDots, 0.6}};
  plot.y_range = Interval{0, journey.atlas->route().lengthM()};
  return plot;
}

PlotContent evidencePlot(const Journey& journey) {
  constexpr std::array kNames = {"Ranges", "Panorama", "Stereo", "Camera ahead"};
  PlotContent plot = travelPlot(journey, "Evidence (log odds/m)");
  for (size_t channel = 0; channel < locate::kChannelCount; ++channel) {
    if (std::isnan(journey.fixes.back().support_per_m[channel])) continue;
    plot.curves.push_back({kNames[channel],
                           overTravel(journey, [&](const Fix& fix) { return fix.support_per_m[channel]; }),
                           nthHue(channel)});
  }
  return plot;
}

}  // namespace cairn::route
