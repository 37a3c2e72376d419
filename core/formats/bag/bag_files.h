#pragma once

#include <vector>

#include "core/common/files.h"

namespace cairn::bag {

/// The data files of a ROS 2 folder, in order; none if it is no bag.
std::vector<Path> dataFilesIn(const Path& folder);

/// The files that a user means by `path`: itself, or those of the folder that it is or describes. Missing parts are
/// added to `notes`. Throws Error.
std::vector<Path> filesOfBag(const Path& path, std::vector<std::string>& notes);

/// The folder, for its metadata.yaml; else the path itself.
Path bagMeantBy(const Path& path);

}  // namespace cairn::bag
