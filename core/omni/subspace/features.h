#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/omni/settings.h"
#include "core/omni/view.h"

namespace cairn::omni {

enum class Feature { kIntensity, kColour, kRegions, kEdges, kHistogram, kPca, kOrf };

/// Whether it is learned from the taught views, and so is a Describer's to give.
constexpr bool isProjection(Feature feature) { return feature == Feature::kPca || feature == Feature::kOrf; }

/// In the order of Feature.
const std::vector<std::string>& featureNames();

/// Throws Error unless the text is a list such as "intensity+edges".
std::vector<Feature> parseFeatures(std::string_view text);

/// The paper's sectors, centred on forward, with the blocking gaps between them.
std::vector<Sector> layOutSectors(const Settings& settings, int width);

/// The features of an image or a sector of one but the projections, end to end. Each has length 1, unless the image is
/// blank.
std::vector<float> featuresOf(const cv::Mat& image, const std::vector<Feature>& features);

/// A panorama-like picture of a vector in the space of featuresOf(), from its first feature that has a shape; empty if
/// none has. One float a pixel.
cv::Mat pictureOf(std::span<const float> vector, const std::vector<Feature>& features, cv::Size size);

}  // namespace cairn::omni
