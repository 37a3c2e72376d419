#pragma once

#include <opencv2/core/types.hpp>
#include <optional>

#include "core/common/schema.h"

// The description of a camera that sees all round. Its optics are in core/omni/camera.
namespace cairn::omni {

enum class MirrorShape { kPolar, kConical, kHyperbolic, kCalibrated };

/// A camera that looks up at a mirror. mirror.cpp explains each member. Pixel centres have whole coordinates.
struct Mirror {
  MirrorShape shape = MirrorShape::kPolar;
  double centre_x_px = 0;
  double centre_y_px = 0;
  double inner_px = 0;
  double outer_px = 0;
  double rim_deg = 20;
  double cone_deg = 30;
  double eccentricity = 1.6;
  std::string polynomial;
  std::string affine = "1 0 0";
  double forward_deg = 0;
  bool flipped = false;
  bool centre_up = false;
  std::string struts;

  /// Until then, the rings are still to be found.
  [[nodiscard]] bool isPlaced() const { return outer_px > 0; }

  static const Schema<Mirror>& schema();
  bool operator==(const Mirror&) const = default;
};

/// No camera's frame is this wide, and no panorama of a mirror is narrower.
inline constexpr double kPanoramaAspect = 2.5;

struct Camera {
  cv::Size image_size;
  /// None if its images are panoramas already.
  std::optional<Mirror> mirror;

  bool operator==(const Camera&) const = default;
};

}  // namespace cairn::omni
