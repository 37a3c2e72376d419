#include "core/omni/camera/adaptation.h"

#include "core/common/text.h"
#include "core/omni/camera/mirror_finder.h"

namespace cairn::omni {
namespace {

Mirror rescaled(Mirror mirror, double scale, cv::Point2d centre_px) {
  mirror.centre_x_px = centre_px.x;
  mirror.centre_y_px = centre_px.y;
  mirror.inner_px *= scale;
  mirror.outer_px *= scale;
  // The polynomial gives a height for a radius, both in pixels.
  std::vector<std::string> terms = splitAt(mirror.polynomial, " ,");
  double factor = scale;
  for (std::string& term : terms) {
    if (const auto number = toNumber(term)) term = fmt::format("{}", *number * factor);
    factor /= scale;
  }
  mirror.polynomial = joined(terms, " ");
  return mirror;
}

}  // namespace

bool haveSameShape(cv::Size a, cv::Size b) { return std::abs(a.aspectRatio() / b.aspectRatio() - 1) < 0.005; }

Result<Camera> adaptedTo(const Camera& camera, std::span<const cv::Mat> images) {
  return guarded([&]() -> Camera {
    const cv::Size size = images.front().size();
    if (!camera.mirror) return {size};
    const Mirror& mirror = *camera.mirror;
    if (camera.image_size.empty() || camera.image_size == size || !mirror.isPlaced())
      return {size, orThrow(findMirror(images, mirror))};
    if (haveSameShape(size, camera.image_size)) {
      const double scale = static_cast<double>(size.width) / camera.image_size.width;
      const cv::Point2d to_corner(0.5, 0.5);
      const cv::Point2d centre_px(mirror.centre_x_px, mirror.centre_y_px);
      return {size, rescaled(mirror, scale, scale * (centre_px + to_corner) - to_corner)};
    }
    const Mirror found = orThrow(findMirror(images));
    return {size, rescaled(mirror, found.outer_px / mirror.outer_px, {found.centre_x_px, found.centre_y_px})};
  });
}

}  // namespace cairn::omni
