#pragma once

#include "core/formats/omni/images.h"
#include "core/omni/view.h"

namespace cairn::omni {

/// Images with the places where they were taken. The vectors are of one length.
struct ImageSet {
  Path path;
  std::vector<ImageFile> files;
  std::vector<Viewpoint> places;
  /// All true unless the table has a `taught` column.
  std::vector<bool> taught;
  bool is_simulated = false;
  /// What the user should know about how the set was read.
  std::vector<std::string> notes;

  [[nodiscard]] size_t size() const { return files.size(); }
  /// Only the rows that are marked as taught.
  [[nodiscard]] ImageSet taughtPart() const;
  /// Marks rows `first`, `first + step` and so on as taught, and no others.
  void teachEvery(size_t step, size_t first = 0);
};

/// A table with file, x and y columns, such as BoB robotics' database_entries.csv, the folder that holds one, or a
/// ROS bag with a camera and odometry.
[[nodiscard]] Result<ImageSet> loadImageSet(const Path& path, const std::string& topic = {});
/// To `set.path`, with the images' paths relative to it.
[[nodiscard]] Result<void> saveImageSet(const ImageSet& set);

/// The table of poses in a folder; any other path as it is.
Path tableOfSet(const Path& path);
/// Judged by the table's header alone.
bool isImageSet(const Path& path);

}  // namespace cairn::omni
