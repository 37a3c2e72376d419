#pragma once

#include <memory>

#include "core/formats/log/file_source.h"
#include "core/formats/text/table_reader.h"

namespace cairn {

/// The file beside a table that describes its rig: run.rig.json for run.csv.
Path rigFileFor(const Path& table);

/// Whether a range log would know what to do with such a column.
bool isLogHeading(const Heading& heading);

/// The reader for a range log as a table, whichever shape it has. `lines` must outlive it. Throws Error.
std::unique_ptr<FileSource> openTable(LineReader& lines, const LogOptions& options);

}  // namespace cairn
