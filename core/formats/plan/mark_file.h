#pragma once

#include "core/common/files.h"
#include "core/common/table.h"
#include "core/plan/mark.h"

namespace cairn::plan {

/// In metres.
Table markTable(const std::vector<Mark>& marks, const Frame& frame);

/// Whether it is a table of named places and nothing else, as markTable() makes.
bool holdsMarks(const Path& path);

/// A table with x and y, and perhaps name, kind and note. The marks have no ids yet.
[[nodiscard]] Result<std::vector<Mark>> loadMarks(const Path& path, const Frame& frame);

}  // namespace cairn::plan
