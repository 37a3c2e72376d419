#pragma once

#include <memory>

#include "core/formats/log/file_source.h"
#include "core/formats/text/table_reader.h"

// A table with one beam of a spinning or sweeping sensor in each row: an angle and a range.
namespace cairn {

bool isBeamAngleHeading(const Heading& heading);
bool isBeamRangeHeading(const Heading& heading);
bool holdsBeams(const TableReader& table);
/// Throws Error.
std::unique_ptr<FileSource> openBeamTable(LineReader& lines, const LogOptions& options, TableReader table);

}  // namespace cairn
