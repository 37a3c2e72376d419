#pragma once

#include <algorithm>
#include <cstddef>

namespace cairn::range {

/// The robust method gives its lengths in horizons. A horizon is a metre, or for a tiny robot as far as it can see.
/// Each landmark is reported within one horizon of travel.
class Scale {
 public:
  Scale(double spacing_m, double reach_m)
      : spacing_m_(spacing_m), horizon_m_(std::min(1.0, std::max(reach_m, kFewestSamples * spacing_m))) {}

  [[nodiscard]] double spacingM() const { return spacing_m_; }
  [[nodiscard]] double metres(double horizons) const { return horizons * horizon_m_; }
  [[nodiscard]] double samples(double horizons) const { return metres(horizons) / spacing_m_; }
  /// At least one.
  [[nodiscard]] size_t wholeSamples(double horizons) const {
    return std::max<size_t>(1, static_cast<size_t>(samples(horizons) + 0.5 + kRounding));
  }

  /// How many later samples the predictor waits for. A laser has seen a place before the robot comes to it, and so
  /// leaves nearly all of the horizon to the detector.
  [[nodiscard]] size_t predictorWait(bool from_outlines) const {
    return from_outlines ? patience() / 4 : patience() - wholeSamples(0.1);
  }
  /// How many later errors the detector waits for.
  [[nodiscard]] size_t detectorWait(bool from_outlines) const { return patience() - predictorWait(from_outlines); }

 private:
  static constexpr double kFewestSamples = 10;
  static constexpr double kRounding = 1e-6;

  // Half a sample goes to settling the newest one, and half to placing the landmark between two.
  [[nodiscard]] size_t patience() const { return std::max<size_t>(2, static_cast<size_t>(samples(1) + kRounding)) - 1; }

  double spacing_m_;
  double horizon_m_;
};

}  // namespace cairn::range
