#pragma once

#include <array>

#include "devices/camera/eyes.h"

namespace cairn::devices {

/// Finds the pictures of two eyes that belong together. Each eye hands out its oldest picture, so the one that is
/// behind is drained until their stamps meet.
class Pairing {
 public:
  struct Pair {
    double time_s = 0;
    /// How much later the right picture was taken.
    double skew_s = 0;
  };

  /// Grabs one more picture from an eye. If that makes a pair, both eyes now hold its pictures.
  std::optional<Pair> grab(Eye& left, Eye& right);

 private:
  struct Side {
    std::optional<Shot> held;
    double last_stamp_s = kNever;
    double period_s = std::numeric_limits<double>::infinity();
  };

  [[nodiscard]] double toleranceS() const;

  std::array<Side, 2> sides_;
  /// Equal stamps show that one shutter drives both.
  bool is_synchronised_ = false;
  int misses_ = 0;
};

}  // namespace cairn::devices
