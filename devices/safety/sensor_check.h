#pragma once

#include <string>

#include "devices/robot/telemetry.h"

namespace cairn::devices {

/// For each sensor of a rig, the place of its reading among those that the robot sends.
using SensorOrder = std::vector<size_t>;

/// What a check has found for this kind of robot, on this computer. Empty if none was made.
SensorOrder keptSensorOrder(const std::string& robot, size_t sensors);
/// Throws Error.
void keepSensorOrder(const std::string& robot, const SensorOrder& order);

/// Finds out which reading is which sensor's, while the user covers one sensor after the other.
class SensorCheck {
 public:
  /// The readings will come in the `present` order; in the robot's own if that is empty.
  SensorCheck(Rig rig, SensorOrder present);

  void take(const Readings& readings, double now_s);
  [[nodiscard]] bool isDone() const { return found_.size() == rig_.sensors.size(); }
  /// The one to cover next.
  [[nodiscard]] size_t sensor() const { return found_.size(); }
  /// What the user should do now, as a sentence.
  [[nodiscard]] std::string instruction() const;
  /// Once it is done.
  [[nodiscard]] SensorOrder order() const;

 private:
  enum class Wait { kForClearing, kForCover, kForAnother };

  Rig rig_;
  SensorOrder present_;
  std::vector<size_t> found_;
  Wait wait_ = Wait::kForClearing;
  /// The reading that shows a cover, and since when.
  std::optional<size_t> covered_;
  double covered_s_ = 0;
};

}  // namespace cairn::devices
