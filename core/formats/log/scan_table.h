#pragma once

#include <memory>

#include "core/formats/log/file_source.h"
#include "core/formats/text/table_reader.h"

// A table with a ROS LaserScan in each row: its angles and limits, and its ranges in many cells or as a list in one.
namespace cairn {

bool isScanHeading(const Heading& heading);
/// With a layout, ranges in cells of their own are ordinary sensor columns.
bool holdsScans(const TableReader& table, bool has_layout);
/// Throws Error.
std::unique_ptr<FileSource> openScanTable(LineReader& lines, const LogOptions& options, TableReader table,
                                          const std::optional<Rig>& layout);

}  // namespace cairn
