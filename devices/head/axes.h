#pragma once

#include <memory>

#include "devices/head/head_settings.h"

namespace cairn::devices {

/// One motor, in its own degrees. Each call waits for the device, and throws Error if that fails.
class Axis {
 public:
  struct Range {
    double least_deg;
    double most_deg;
  };

  virtual ~Axis() = default;

  [[nodiscard]] virtual Range range() const = 0;
  virtual void aim(double angle_deg) = 0;
  virtual double angleDeg() = 0;
  virtual void halt() = 0;
};

struct Axes {
  /// Pan and tilt, and then the right head's if there is one.
  std::vector<std::unique_ptr<Axis>> axes;
  bool simulated = false;
};

/// For use on the calling thread only. Throws Error.
Axes openAxes(const HeadSettings& settings);

}  // namespace cairn::devices
