#pragma once

#include <span>

#include "core/common/rig.h"
#include "widgets/canvas.h"

namespace cairn {

/// One record's readings around the robot, which faces up.
class SensorRing : public Canvas {
 public:
  explicit SensorRing(const QString& name, QWidget* parent = nullptr);

  /// Ranges are drawn up to `reach_m`. If any sensors are `used`, the others are greyed.
  void setReadings(const Rig& rig, std::span<const float> ranges_m, double reach_m,
                   const std::vector<size_t>& used = {});
  void clear();
};

}  // namespace cairn
