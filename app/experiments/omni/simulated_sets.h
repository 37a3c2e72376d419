#pragma once

#include "core/formats/omni/image_set.h"
#include "core/omni/camera/unwrapper.h"
#include "core/sim/scene.h"

namespace cairn::omni {

/// Pictures that are still to be taken in a simulated scene.
struct Shoot {
  sim::Scene scene;
  Camera camera;
  double height_m = 1;
  std::vector<Viewpoint> places;
  std::vector<bool> taught;
  /// In these a person stands beside the camera.
  std::vector<size_t> bystander_images;

  /// The paper's corridor: 52 images 10 cm apart through a hyperbolic mirror, of which the 6th, 11th ... 46th are
  /// taught.
  static Shoot corridor(uint64_t seed, cv::Size image_size = {612, 384});
  /// The paper's doll's house, 40 cm square, through a conical mirror. The drive along each wall is a situation.
  static Shoot dollsHouse(uint64_t seed);
  /// A furnished room, taught on a 45 cm grid and tested between its points, all at random headings.
  static Shoot grid(uint64_t seed);

  /// Writes the images, poses.csv and the mirror file into a folder. Throws Error.
  [[nodiscard]] ImageSet takeInto(const Path& folder, const Progress& progress = {}) const;
};

}  // namespace cairn::omni
