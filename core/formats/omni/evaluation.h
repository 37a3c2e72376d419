#pragma once

#include "core/common/table.h"
#include "core/formats/omni/image_set.h"
#include "core/omni/model.h"

namespace cairn::omni {

/// One for each image, in order. A failure names its file.
using Estimates = std::vector<Result<Estimate>>;

/// Each image is judged alone.
Estimates locateAll(const Model& model, std::span<const ImageFile> files, const Progress& progress = {});
Estimates locateAll(const Model& model, std::span<const Result<cv::Mat>> panoramas, const Progress& progress = {});

/// The set's poses are taken as odometry. Throws Error if it has no headings.
Estimates trackAll(const Model& model, const ImageSet& sequence, const Progress& progress = {});

/// Which rows of a set are at a position that the model was taught.
std::vector<bool> taughtIn(const Model& model, const ImageSet& set);

/// NaN where there is nothing to measure.
struct Score {
  size_t images = 0;
  double mean_m = 0;
  double median_m = 0;
  double p95_m = 0;
  double worst_m = 0;
  double heading_deg = 0;
  double located = 0;
  double mean_sigma_m = 0;
  double in_two_sigma = 0;

  /// Over the chosen images that could be read, with the best guess counted where the place is unknown.
  static Score of(const Estimates& estimates, std::span<const Viewpoint> places, const std::vector<bool>& chosen);

  /// `before`, followed by this score's column names or its cells.
  static std::vector<std::string> columnsAfter(std::vector<std::string> before);
  [[nodiscard]] Table::Row cellsAfter(Table::Row before) const;
};

std::vector<bool> inverted(std::vector<bool> flags);

/// As `omni locate` prints it.
Table toTable(std::span<const ImageFile> files, const Estimates& estimates);
/// The same, with the truth and the error of each image of the set.
Table comparisonTable(const ImageSet& set, const Estimates& estimates);
/// A row for the tested images, and one for the taught ones if there are any.
Table scoreTable(const ImageSet& set, const Estimates& estimates);

}  // namespace cairn::omni
