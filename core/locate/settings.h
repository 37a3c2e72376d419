#pragma once

namespace cairn::locate {

struct Settings {
  /// Scales the log odds that a fix needs.
  double caution = 1;
  /// Scales the expected error of odometry.
  double slip = 1;

  bool operator==(const Settings&) const = default;
};

}  // namespace cairn::locate
