#pragma once

#include "core/common/rig.h"
#include "core/range/settings.h"

namespace cairn::range {

/// One curve of ranges along the path: a sonar, or a sector of a laser that stands in for one.
struct Channel {
  std::string name;
  Pose mount;
  /// Indices into the rig. The channel reads the nearest of them.
  std::vector<size_t> sensors;
  bool of_laser = false;
};

/// The channels that `settings.sensors` asks for, from the right rear round the front to the left rear.
[[nodiscard]] Result<std::vector<Channel>> chooseChannels(const Rig& rig, const Settings& settings);

/// The channels as they would be if the bearing `lead_rad` were the robot's front. One that no sensor serves has none.
std::vector<Channel> aimedChannels(const Rig& rig, const Settings& settings, std::vector<Channel> channels,
                                   double lead_rad);

/// Whether the settings ask for a laser's outlines, and the channels are those of a laser that looks to the side.
bool tracesOutlines(const Settings& settings, const std::vector<Channel>& channels);

std::vector<double> bearingsOf(const std::vector<Channel>& channels);
/// Whether both lists name the same directions, to half a degree.
bool sameBearings(const std::vector<double>& a_rad, const std::vector<double>& b_rad);
std::string bearingsText(const std::vector<double>& bearings_rad);

}  // namespace cairn::range
