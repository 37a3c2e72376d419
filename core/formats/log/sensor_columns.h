#pragma once

#include "core/common/rig.h"
#include "core/formats/text/table_reader.h"

namespace cairn {

/// Which column of a table holds each sensor of a rig.
struct SensorColumns {
  Rig rig;
  std::vector<NumberColumn> columns;
};

/// Of a sensor's column that leaves the bearing to the layout.
inline constexpr std::string_view kRangeStem = "range";

/// A name such as sonar_3, taken apart.
struct NumberedName {
  std::string family;
  double number;
};
std::optional<NumberedName> numberedName(const Heading& heading);

/// From range_90deg, or from range_90deg_2 for a second sensor that looks the same way.
std::optional<double> bearingIn(const Heading& heading);

/// Whether the heading looks like a sensor's: it states a bearing, or is numbered, as in sonar_3.
bool looksLikeSensor(const Heading& heading);

/// Finds the sensors among the `free` columns, by the layout if there is one, else by the bearings in their names.
/// Bearings are never guessed. Throws Error.
SensorColumns findSensorColumns(const TableReader& table, const std::vector<size_t>& free,
                                const std::optional<Rig>& layout);

}  // namespace cairn
