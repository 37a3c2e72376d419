#pragma once

#include <span>

#include "core/common/rig.h"

namespace cairn {

/// Refuses readings that are plainly not in the unit that they were taken for. Millimetres read as metres would all
/// lie past the reach, and give an open way instead of an error. Throws Error.
class UnitCheck {
 public:
  /// Judges after so many records at the latest. With none, it believes any unit.
  explicit UnitCheck(size_t records) : records_left_(records) {}

  void take(std::span<const float> ranges_m, const Rig& rig) {
    if (records_left_ > 0) gather(ranges_m, rig);
  }
  /// Judges what it has taken, unless it has done so.
  void finish(const Rig& rig);

 private:
  void gather(std::span<const float> ranges_m, const Rig& rig);

  size_t records_left_;
  std::vector<float> readings_m_;
};

}  // namespace cairn
