#pragma once

#include <opencv2/core/types.hpp>
#include <optional>

#include "core/common/geometry.h"
#include "core/common/mirror.h"

namespace cairn::omni {

/// A wedge of the mirror image that never shows the scene. Its angle runs clockwise from the top of the image.
struct Strut {
  double angle_deg = 0;
  double width_deg = 0;
};

/// Throws Error unless the text is a list such as "180:12 45:5".
std::vector<Strut> parseStruts(std::string_view text);
std::string strutsText(const std::vector<Strut>& struts);

/// From the robot: the bearing counter-clockwise from forward, the elevation up from the horizon.
struct Sightline {
  double bearing_rad = 0;
  double elevation_rad = 0;
};

/// Maps between the pixels of a mirror image and the directions that they show.
class Optics {
 public:
  /// Throws Error if no such mirror can exist.
  explicit Optics(const Mirror& mirror);

  /// A polar mirror has no known elevations. It is given those that make a panorama's pixels square.
  [[nodiscard]] double elevationAt(double radius_px) const;
  /// Kept between the two rings.
  [[nodiscard]] double radiusAt(double elevation_rad) const;
  [[nodiscard]] cv::Point2d pixelAt(double bearing_rad, double radius_px) const;
  /// Nothing outside the two rings.
  [[nodiscard]] std::optional<Sightline> sightlineOf(cv::Point2d pixel) const;
  [[nodiscard]] bool isBehindStrut(double bearing_rad) const;

 private:
  [[nodiscard]] double elevationFromBelow(double radius_px) const;
  [[nodiscard]] double imageAngleOf(double bearing_rad) const;

  Mirror mirror_;
  std::vector<Strut> struts_;
  std::vector<double> polynomial_;
  std::vector<double> affine_;
  /// The camera's focal length for a cone, and that of the unified model for a hyperboloid.
  double focal_px_ = 1;
  /// How far the unified model's centre of projection lies from the centre of its sphere.
  double xi_ = 1;
};

}  // namespace cairn::omni
