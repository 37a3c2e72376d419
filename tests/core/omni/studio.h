#pragma once

#include <opencv2/core.hpp>

#include "core/omni/camera/simulated_camera.h"
#include "core/omni/model.h"

namespace cairn::omni {

/// A furnished room, and a camera that gives small panoramas of it.
struct Studio {
  explicit Studio(uint64_t seed = 1, double length_m = 6) : scene(sim::Scene::room(length_m, 4, seed)) {
    scene.furnish(6);
  }

  [[nodiscard]] cv::Mat at(Point position, double heading_rad = 0) const {
    return lens.shoot(scene, {position, heading_rad}, 1.5,
                      static_cast<uint64_t>(1e4 * (position.x_m + 7 * position.y_m)));
  }
  [[nodiscard]] View viewAt(Point position, double heading_rad = 0) const {
    return {at(position, heading_rad), {position, heading_rad}};
  }
  /// From (1, 2) along x.
  [[nodiscard]] std::vector<View> line(int count = 9, double spacing_m = 0.4) const {
    std::vector<View> views;
    views.reserve(static_cast<size_t>(count));
    for (int i = 0; i < count; ++i) views.push_back(viewAt({1 + spacing_m * i, 2}));
    return views;
  }
  [[nodiscard]] Model teach(std::vector<View> views, const Settings& settings = {}) const {
    return orThrow(Model::train(std::move(views), unwrapper, settings));
  }

  sim::Scene scene;
  Camera camera{{120, 28}};
  SimulatedCamera lens{camera, 1};
  Unwrapper unwrapper = orThrow(Unwrapper::of(camera, 120));
};

/// Fills some columns with blotches, as a passer-by would.
inline cv::Mat blocked(const cv::Mat& panorama, int first_column, int columns) {
  cv::Mat copy = panorama.clone();
  cv::Mat blotches(5, 6, CV_8UC3);
  cv::RNG(static_cast<uint64_t>(first_column) + 1).fill(blotches, cv::RNG::UNIFORM, 10, 200);
  resizedPanorama(blotches, {columns, copy.rows}).copyTo(copy.colRange(first_column, first_column + columns));
  return copy;
}

inline double errorOf(const Estimate& estimate, Point truth) { return length(estimate.pose.position - truth); }

}  // namespace cairn::omni
