#pragma once

namespace cairn::stereo {

/// A place in a picture or a map. The centre of the top left pixel or cell is (0, 0).
struct Spot {
  double x = 0;
  double y = 0;

  bool operator==(const Spot&) const = default;
};

}  // namespace cairn::stereo
