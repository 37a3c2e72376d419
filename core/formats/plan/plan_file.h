#pragma once

#include <QImage>

#include "core/common/table.h"
#include "core/plan/occupancy.h"

namespace cairn::plan {

struct PlanPicture {
  /// Opaque: Grayscale8 or RGB32.
  QImage image;
  Frame frame;
  /// Only a ROS map states its scale. Any other plan is taken to be 50 m long until it is measured.
  bool has_scale = false;
  int page_count = 1;
};

/// Whether it is a YAML file that names an image, as a ROS map does.
bool isRosMap(const Path& path);
/// Whether it is an SVG or PDF file, by its name.
bool isDrawingName(const Path& path);

/// A picture, a drawing or a ROS map. Pages count from 1.
[[nodiscard]] Result<PlanPicture> loadPlan(const Path& path, int page = 1);

/// The walls and floor of a loaded plan: dark is a wall, and a ROS map's grey is unknown. `frame` is the picture's
/// own, or that with a corrected scale.
Grid gridOf(const QImage& picture, const Frame& frame);

/// A ROS map: the YAML file, and beside it a PNG of the same name.
[[nodiscard]] Result<void> saveRosMap(const Grid& grid, const Path& path);

/// `property,value` rows.
Table describe(const PlanPicture& plan);

}  // namespace cairn::plan
