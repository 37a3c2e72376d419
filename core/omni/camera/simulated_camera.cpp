#include "core/omni/camera/simulated_camera.h"

#include <opencv2/core.hpp>

namespace cairn::omni {
namespace {

constexpr int kHousingLevel = 14;

cv::Point3d directionOf(Sightline line) {
  const double level = std::cos(line.elevation_rad);
  return {level * std::cos(line.bearing_rad), level * std::sin(line.bearing_rad), std::sin(line.elevation_rad)};
}

}  // namespace

SimulatedCamera::SimulatedCamera(const Camera& camera, double height_m)
    : image_size_(camera.image_size), height_m_(height_m) {
  const auto optics = camera.mirror ? std::optional(Optics(*camera.mirror)) : std::nullopt;
  const auto sightline_of = [&](double x, double y) -> std::optional<Sightline> {
    if (optics) return optics->sightlineOf({x, y});
    return Sightline{bearingOfColumn(x, image_size_.width),
                     ((image_size_.height - 1) / 2.0 - y) * 2 * kPi / image_size_.width};
  };
  for (int y = 0; y < image_size_.height; ++y) {
    for (int x = 0; x < image_size_.width; ++x) {
      const auto line = sightline_of(x, y);
      if (!line || (optics && optics->isBehindStrut(line->bearing_rad))) continue;
      const cv::Point3d direction = directionOf(*line);
      double spread_rad = 0;
      for (const auto& beside : {sightline_of(x + 1, y), sightline_of(x, y + 1), sightline_of(x - 1, y)}) {
        if (beside) spread_rad = std::max(spread_rad, cv::norm(directionOf(*beside) - direction));
      }
      rays_.push_back({y * image_size_.width + x, direction, static_cast<float>(spread_rad)});
    }
  }
}

Camera SimulatedCamera::withMirror(MirrorShape shape, cv::Size image_size) {
  const double outer_px = 0.48 * std::min(image_size.width, image_size.height);
  return {image_size, Mirror{.shape = shape,
                             .centre_x_px = (image_size.width - 1) / 2.0,
                             .centre_y_px = (image_size.height - 1) / 2.0,
                             .inner_px = 0.22 * outer_px,
                             .outer_px = outer_px,
                             .rim_deg = 28,
                             .cone_deg = 22}};
}

cv::Mat SimulatedCamera::shoot(const sim::Scene& scene, const Pose& pose, double noise, uint64_t seed) const {
  const sim::Viewpoint eye(scene, {pose.position.x_m, pose.position.y_m, height_m_});
  const Point turn = unitVector(pose.heading_rad);
  cv::Mat image(image_size_, CV_8UC3, cv::Scalar::all(kHousingLevel));
  for (const Ray& ray : rays_) {
    const auto [x, y, z] = ray.direction;
    const sim::Colour colour =
        255 * eye.look({turn.x_m * x - turn.y_m * y, turn.y_m * x + turn.x_m * y, z}, ray.spread_rad).colour;
    image.ptr<cv::Vec3b>()[ray.pixel] = cv::Vec3f(colour.red, colour.green, colour.blue);
  }
  if (noise > 0) {
    cv::Mat grain(image_size_, CV_16SC3);
    cv::RNG(seed).fill(grain, cv::RNG::NORMAL, 0, noise);
    cv::add(image, grain, image, cv::noArray(), CV_8UC3);
  }
  return image;
}

}  // namespace cairn::omni
