#pragma once

#include <opencv2/core/mat.hpp>

#include "core/common/progress.h"
#include "core/omni/settings.h"

// Samples are the rows of a matrix of floats. Targets, and everything else that is small, are doubles.
namespace cairn::omni {

/// Equation 1, for several outputs at once, on inputs less their mean.
struct Projection {
  cv::Mat1f mean;
  /// One vector a row.
  cv::Mat1f vectors;

  /// A row of outputs for each sample.
  [[nodiscard]] cv::Mat1d of(const cv::Mat1f& samples) const;
  /// The squared length of what orthonormal vectors leave of one sample.
  [[nodiscard]] double residualOf(const cv::Mat1f& sample) const;
};

/// PCA: up to `count` eigenvectors, by falling variance. Directions without variance are left out.
Projection eigenspaceOf(const cv::Mat1f& samples, int count, const Progress& progress = {});

/// Output Relevant Features: `settings.vectors` rows for the first column of `targets`, then as many for the next.
/// Their outputs are the targets less their mean. Equations 2 and 3, or the closed form that they converge to.
Projection orfOf(const cv::Mat1f& samples, const cv::Mat1d& targets, const Settings& settings,
                 const Progress& progress = {});

/// From samples to targets in one step.
struct Regression {
  Projection projection;
  cv::Mat1d mean_target;

  /// Associates the outputs of `features` with the targets, by least squares.
  static Regression through(const Projection& features, const cv::Mat1f& samples, const cv::Mat1d& targets);
  [[nodiscard]] cv::Mat1d of(const cv::Mat1f& sample) const;
};

/// How far the closed form misses each target when that sample is left out.
cv::Mat1d leaveOneOutMisses(const cv::Mat1f& samples, const cv::Mat1d& targets);

}  // namespace cairn::omni
