#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/common/rig.h"

namespace cairn {

/// What is wrong, if readings are plainly not in the unit that they were taken for. Millimetres read as metres would
/// all lie past the reach, and give a flat curve instead of an error. `readings_m` holds whole records.
std::optional<std::string> doubtUnit(std::span<const float> readings_m, const Rig& rig);

}  // namespace cairn
