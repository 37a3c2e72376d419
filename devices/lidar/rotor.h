#pragma once

#include "core/common/random.h"
#include "devices/lidar/lidar.h"

namespace cairn::devices::lidar {

/// The spinning head of a simulated lidar. It takes each sample from where the chassis is at that moment, so a sweep
/// in motion is smeared as a real one is.
class Rotor {
 public:
  Rotor(const Model& model, const Chassis& chassis, const Mounting& mounting)
      : model_(model), chassis_(chassis), mounting_(mounting) {}

  /// The samples since the last call.
  std::vector<Sample> measureUntil(double time_s);

 private:
  const Model& model_;
  const Chassis& chassis_;
  Mounting mounting_;
  double time_s_ = kNever;
  Pose truth_;
  double next_sample_s_ = kNever;
  double clockwise_rad_ = 0;
  Random random_{1};
};

}  // namespace cairn::devices::lidar
