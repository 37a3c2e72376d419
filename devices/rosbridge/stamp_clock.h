#pragma once

#include <map>
#include <string>

#include "devices/link/clock.h"

namespace cairn::devices::rosbridge {

/// Tells from their stamps how long messages have waited on the robot, whose clock need not agree with this one.
/// The promptest message of any stream shows how the clocks differ, and the others are late against it.
class StampClock {
 public:
  /// Zero for a stream whose stamps do not run.
  double ageS(const std::string& stream, double stamp_s, double now_s);

 private:
  struct Stream {
    double stamp_s = 0;
    double heard_s = kNever;
    /// The least that arrival minus stamp can be, as of `heard_s`.
    double offset_s = 0;
    bool runs = false;

    [[nodiscard]] double offsetAt(double now_s) const;
  };

  std::map<std::string, Stream> streams_;
};

}  // namespace cairn::devices::rosbridge
