#pragma once

#include "core/omni/camera/unwrapper.h"
#include "core/sim/scene.h"

namespace cairn::omni {

/// Takes pictures of a simulated scene through a mirror, or as ready panoramas. All rays start at one point, which is
/// exact for a hyperboloid and neglects the size of a cone.
class SimulatedCamera {
 public:
  /// Throws Error if the camera's mirror cannot exist.
  SimulatedCamera(const Camera& camera, double height_m);

  /// A mirror that fills an image of this size.
  static Camera withMirror(MirrorShape shape, cv::Size image_size);

  /// RGB. `noise` is the deviation in grey levels, drawn from `seed`.
  [[nodiscard]] cv::Mat shoot(const sim::Scene& scene, const Pose& pose, double noise = 0, uint64_t seed = 1) const;

 private:
  struct Ray {
    int pixel;
    cv::Point3f direction;
    float spread_rad;
  };

  cv::Size image_size_;
  double height_m_;
  std::vector<Ray> rays_;
};

}  // namespace cairn::omni
