#pragma once

#include "core/common/files.h"
#include "core/plan/mark.h"
#include "core/plan/occupancy.h"

namespace cairn::plan {

/// Writes what ROS 2 Nav2 loads, all in the grid's frame: NAME.yaml with its picture; NAME.waypoints.yaml if a mark has
/// a name; and NAME.graph.geojson, the ways that the paths took, if there are any. Returns the files.
[[nodiscard]] Result<std::vector<Path>> exportForNav2(const Grid& grid, const std::vector<Mark>& marks,
                                                      const std::vector<PlacedPath>& paths, const Path& map_file);

}  // namespace cairn::plan
