#pragma once

#include "core/common/rig.h"
#include "core/formats/table_reader.h"

namespace cairn {

/// Which column of a table holds each sensor of a rig.
struct SensorColumns {
  Rig rig;
  std::vector<NumberColumn> columns;
};

/// Whether the heading looks like a sensor's: it states a bearing, or is numbered, as in sonar_3.
bool looksLikeSensor(const Heading& heading);

/// Finds the sensors among the `free` columns, by the layout if there is one, else by the bearings in their names.
/// Bearings are never guessed. Throws Error.
SensorColumns findSensorColumns(const TableReader& table, const std::vector<size_t>& free,
                                const std::optional<Rig>& layout);

}  // namespace cairn
