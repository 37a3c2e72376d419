#pragma once

#include "core/stereo/head/distance_net.h"

namespace cairn::stereo {

/// Reads a table with the columns of sampleTable(), however it was saved.
[[nodiscard]] Result<std::vector<Sample>> loadSamples(const Path& path);

}  // namespace cairn::stereo
