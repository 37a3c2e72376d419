#pragma once

#include <opencv2/core/mat.hpp>

#include "core/omni/camera/mirror.h"
#include "core/omni/kernels/resampling.h"

// A panorama reads as a person sees the scene: up is up, forward is in the middle and the robot's left is to the left.
namespace cairn::omni {

/// `column` may be fractional; the middle of the first is 0.
constexpr double bearingOfColumn(double column, int width) { return kPi - 2 * kPi * (column + 0.5) / width; }

/// The elevations of a panorama's upper and lower edges.
struct Band {
  double top_rad = 0;
  double bottom_rad = 0;
  /// If not, the pixels are taken as square and the horizon as the middle.
  bool is_known = false;
};

/// Turns a camera's images into panoramas of one size. Each pixel is the mean of all that it covers.
class Unwrapper {
 public:
  [[nodiscard]] static Result<Unwrapper> of(const Camera& camera, int width);

  /// Takes bytes, grey or RGB, and gives the same. Fails if the image has another size than the camera's.
  [[nodiscard]] Result<cv::Mat> unwrap(const cv::Mat& image) const;

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] cv::Size size() const { return hidden_.size(); }
  [[nodiscard]] Band band() const { return band_; }
  /// Not zero behind a strut or beyond the frame. Such a pixel repeats the nearest one of its row that shows.
  [[nodiscard]] const cv::Mat& hidden() const { return hidden_; }

 private:
  Unwrapper() = default;
  void mapMirror(const Optics& optics);
  void fillHidden();

  Camera camera_;
  Band band_;
  cv::Mat hidden_;
  Resampling resampling_;
};

/// The same panorama in another size.
cv::Mat resizedPanorama(const cv::Mat& panorama, cv::Size size);

}  // namespace cairn::omni
