#pragma once

#include <algorithm>

#include "core/common/geometry.h"
#include "core/common/progress.h"
#include "core/common/result.h"

namespace cairn {

/// Where two cameras look, as their heads count it. Pan is zero straight ahead and grows to the left; tilt grows
/// upwards and is the same for both. Each head pans about the vertical, and its tilt axis turns with it.
struct Gaze {
  double left_pan_rad = 0;
  double right_pan_rad = 0;
  double tilt_rad = 0;

  bool operator==(const Gaze&) const = default;
};

/// The angles that both heads can reach.
struct GazeLimits {
  double min_pan_rad = radians(-75);
  double max_pan_rad = radians(75);
  double min_tilt_rad = radians(-22.5);
  double max_tilt_rad = radians(22.5);

  [[nodiscard]] Gaze clamped(const Gaze& gaze) const {
    return {std::clamp(gaze.left_pan_rad, min_pan_rad, max_pan_rad),
            std::clamp(gaze.right_pan_rad, min_pan_rad, max_pan_rad),
            std::clamp(gaze.tilt_rad, min_tilt_rad, max_tilt_rad)};
  }

  bool operator==(const GazeLimits&) const = default;
};

/// Two pan-tilt cameras with their tilt coupled, real or simulated. Used from one worker thread at a time.
class PanTiltHead {
 public:
  virtual ~PanTiltHead() = default;

  [[nodiscard]] virtual GazeLimits limits() const = 0;

  /// Turns as near to `wanted` as the limits and the step size allow, waits until the heads are at rest, and returns
  /// the angles that they report. While it waits it reports to `progress`; if that cancels, it halts the heads.
  [[nodiscard]] virtual Result<Gaze> turnTo(const Gaze& wanted, const Progress& progress) = 0;
};

}  // namespace cairn
