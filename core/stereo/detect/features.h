#pragma once

#include <array>
#include <string>

#include "core/stereo/settings.h"

namespace cairn::stereo {

enum Channel { kRed, kGreen, kBlue, kBrightness, kChannelCount };

/// The paper's feature detectors. An edge is named for the way that it runs.
enum Pattern { kSmallCircle, kLargeCircle, kVerticalEdge, kHorizontalEdge, kRisingEdge, kFallingEdge, kPatternCount };

inline constexpr int kResponseCount = int{kChannelCount} * kPatternCount;
inline constexpr int kMapCount = 2 * kResponseCount;

constexpr int responseOf(int channel, int pattern) { return channel * kPatternCount + pattern; }

/// A number for each feature map.
using MapValues = std::array<float, kMapCount>;

/// Such as "red small circle +".
std::string mapName(int map);

/// The resting weights w_n, with which the maps feed the saliency.
MapValues mapWeights(const Settings& settings);

}  // namespace cairn::stereo
