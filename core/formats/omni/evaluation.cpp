#include "core/formats/omni/evaluation.h"

#include <set>

#include "core/common/parallel.h"
#include "core/common/statistics.h"
#include "core/formats/omni/teaching.h"
#include "core/omni/tracker.h"

namespace cairn::omni {
namespace {

/// To a hundredth of a millimetre, which is far finer than any estimate.
double tidyM(double length_m) { return rounded(length_m, 5); }

double headingErrorDeg(const Estimate& estimate, const Viewpoint& place) {
  return place.heading_rad ? degrees(wrapped(estimate.pose.heading_rad - *place.heading_rad)) : std::nan("");
}

std::vector<std::string> estimateColumns() {
  return {"file",      "x_m",    "y_m",      "heading_deg",     "sigma_m",
          "situation", "status", "mismatch", "dropped_sectors", "frame"};
}

Table::Row estimateRow(const ImageFile& file, const Result<Estimate>& estimate) {
  const auto frame = [&] { return file.frame ? Cell(*file.frame) : Cell(); };
  if (!estimate) return {file.path.string(), {}, {}, {}, {}, {}, "error", {}, {}, frame()};
  return {file.path.string(),
          tidyM(estimate->pose.position.x_m),
          tidyM(estimate->pose.position.y_m),
          rounded(degrees(estimate->pose.heading_rad), 2),
          tidyM(estimate->sigma_m),
          estimate->situation,
          estimate->is_located ? "located" : "unknown",
          rounded(estimate->mismatch, 3),
          std::ranges::count_if(estimate->sectors, &Sector::is_dropped),
          frame()};
}

}  // namespace

Estimates locateAll(const Model& model, std::span<const ImageFile> files, const Progress& progress) {
  Estimates estimates(files.size());
  readImages(files, progress, [&](size_t i, const Result<cv::Mat>& image) {
    estimates[i] = guarded([&] { return orThrow(model.locate(orThrow(image)), files[i].name()); });
  });
  return estimates;
}

Estimates locateAll(const Model& model, std::span<const Result<cv::Mat>> panoramas, const Progress& progress) {
  return parallelMap(panoramas.size(), progress, [&](size_t i, const Progress&) {
    return panoramas[i].and_then([&](const cv::Mat& panorama) { return model.locatePanorama(panorama); });
  });
}

Estimates trackAll(const Model& model, const ImageSet& sequence, const Progress& progress) {
  if (!std::ranges::all_of(sequence.places, [](const Viewpoint& place) { return place.heading_rad.has_value(); })) {
    throw Error("{}: tracking needs the odometry's heading_deg in every row", sequence.path.string());
  }
  const auto panoramas = unwrapAll(sequence.files, model.unwrapper(), progress.step(0, 2));
  Tracker tracker(model);
  Estimates estimates;
  for (size_t i = 0; i < sequence.size(); ++i) {
    progress.step(1, 2).step(i, sequence.size()).report(0);
    const Viewpoint& odometry = sequence.places[i];
    estimates.push_back(tracker.step(panoramas[i].value_or(cv::Mat()), {odometry.position, *odometry.heading_rad}));
    if (!panoramas[i]) estimates.back() = tl::unexpected(panoramas[i].error());
  }
  return estimates;
}

std::vector<bool> taughtIn(const Model& model, const ImageSet& set) {
  std::set<std::pair<double, double>> positions;
  for (const View& view : model.views()) positions.emplace(view.place.position.x_m, view.place.position.y_m);
  std::vector<bool> taught;
  taught.reserve(set.size());
  for (const Viewpoint& place : set.places)
    taught.push_back(positions.contains({place.position.x_m, place.position.y_m}));
  return taught;
}

Score Score::of(const Estimates& estimates, std::span<const Viewpoint> places, const std::vector<bool>& chosen) {
  std::vector<double> errors_m;
  std::vector<double> headings_deg;
  std::vector<double> sigmas_m;
  std::vector<double> located;
  std::vector<double> covered;
  for (size_t i = 0; i < estimates.size(); ++i) {
    if (!chosen[i] || !estimates[i]) continue;
    const Estimate& estimate = *estimates[i];
    errors_m.push_back(length(estimate.pose.position - places[i].position));
    headings_deg.push_back(std::abs(headingErrorDeg(estimate, places[i])));
    sigmas_m.push_back(estimate.sigma_m);
    located.push_back(estimate.is_located ? 1 : 0);
    covered.push_back(errors_m.back() <= 2 * estimate.sigma_m ? 1 : 0);
  }
  return {errors_m.size(),          summarise(errors_m).mean, quantile(errors_m, 0.5),
          quantile(errors_m, 0.95), summarise(errors_m).most, summarise(headings_deg).mean,
          summarise(located).mean,  summarise(sigmas_m).mean, summarise(covered).mean};
}

std::vector<std::string> Score::columnsAfter(std::vector<std::string> before) {
  before.insert(before.end(), {"count", "mean_error_m", "median_error_m", "p95_error_m", "worst_error_m",
                               "mean_heading_error_deg", "located", "mean_sigma_m", "in_2_sigma"});
  return before;
}

Table::Row Score::cellsAfter(Table::Row before) const {
  before.insert(before.end(),
                {images, tidyM(mean_m), tidyM(median_m), tidyM(p95_m), tidyM(worst_m), rounded(heading_deg, 2),
                 rounded(located, 3), tidyM(mean_sigma_m), rounded(in_two_sigma, 3)});
  return before;
}

std::vector<bool> inverted(std::vector<bool> flags) {
  flags.flip();
  return flags;
}

Table toTable(std::span<const ImageFile> files, const Estimates& estimates) {
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < files.size(); ++i) rows.push_back(estimateRow(files[i], estimates[i]));
  return Table::of(estimateColumns(), std::move(rows));
}

Table comparisonTable(const ImageSet& set, const Estimates& estimates) {
  std::vector<std::string> columns = estimateColumns();
  columns.insert(columns.end(), {"taught", "true_x_m", "true_y_m", "error_m", "heading_error_deg"});
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < set.size(); ++i) {
    const Viewpoint& place = set.places[i];
    const auto& estimate = estimates[i];
    Table::Row& row = rows.emplace_back(estimateRow(set.files[i], estimate));
    row.insert(row.end(), {set.taught[i] ? 1 : 0, place.position.x_m, place.position.y_m,
                           estimate ? Cell(tidyM(length(estimate->pose.position - place.position))) : Cell(),
                           estimate ? Cell(rounded(headingErrorDeg(*estimate, place), 2)) : Cell()});
  }
  return Table::of(std::move(columns), std::move(rows));
}

Table scoreTable(const ImageSet& set, const Estimates& estimates) {
  std::vector<Table::Row> rows{Score::of(estimates, set.places, inverted(set.taught)).cellsAfter({"tested"})};
  if (const Score taught = Score::of(estimates, set.places, set.taught); taught.images > 0)
    rows.push_back(taught.cellsAfter({"taught"}));
  return Table::of(Score::columnsAfter({"images"}), std::move(rows));
}

}  // namespace cairn::omni
