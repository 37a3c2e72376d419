#include "core/stereo/detect/features.h"

namespace cairn::stereo {

std::string mapName(int map) {
  constexpr std::array kChannels = {"red", "green", "blue", "brightness"};
  constexpr std::array kPatterns = {"small circle",    "large circle", "vertical edge",
                                    "horizontal edge", "rising edge",  "falling edge"};
  const auto response = static_cast<size_t>(map / 2);
  return fmt::format("{} {} {}", kChannels.at(response / kPatternCount), kPatterns.at(response % kPatternCount),
                     map % 2 == 0 ? '+' : '-');
}

MapValues mapWeights(const Settings& settings) {
  const std::array patterns = {settings.small_circle_weight, settings.large_circle_weight, settings.vertical_weight,
                               settings.horizontal_weight,   settings.diagonal_weight,     settings.diagonal_weight};
  MapValues weights{};
  for (size_t map = 0; map < weights.size(); ++map) {
    const size_t response = map / 2;
    const double channel =
        response / kPatternCount == kBrightness ? settings.brightness_weight : settings.colour_weight;
    const double polarity = map % 2 == 0 ? 1 : settings.negative_weight;
    weights[map] = static_cast<float>(channel * patterns.at(response % kPatternCount) * polarity);
  }
  return weights;
}

}  // namespace cairn::stereo
