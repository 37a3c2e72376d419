#include "core/formats/video/capture.h"

#include <cmath>

#include "core/formats/plugin.h"

namespace cairn {

std::vector<std::string> request(const CameraMode& mode, Capture& camera) {
  using enum Capture::Control;
  std::vector<std::string> refusals;
  const auto takes = [&](Capture::Control control, double value) {
    return camera.set(control, value) && std::abs(camera.get(control) - value) <= 0.05 * value;
  };
  // The format comes first, as it decides which sizes and rates there are.
  if (mode.mjpg && !takes(kMjpg, 1)) refusals.emplace_back("it gives no MJPG");
  if (mode.width_px > 0 || mode.height_px > 0) {
    // OpenCV acts only once it has both sides.
    const double aspect = camera.get(kWidthPx) / camera.get(kHeightPx);
    const double width_px = mode.width_px > 0 ? mode.width_px : std::round(mode.height_px * aspect);
    const double height_px = mode.height_px > 0 ? mode.height_px : std::round(mode.width_px / aspect);
    camera.set(kWidthPx, width_px);
    camera.set(kHeightPx, height_px);
    if ((mode.width_px > 0 && camera.get(kWidthPx) != width_px) ||
        (mode.height_px > 0 && camera.get(kHeightPx) != height_px)) {
      refusals.push_back(fmt::format("it gives {} x {}, not {} x {}", camera.get(kWidthPx), camera.get(kHeightPx),
                                     width_px, height_px));
    }
  }
  if (mode.frames_per_s > 0 && !takes(kFramesPerS, mode.frames_per_s))
    refusals.push_back(
        fmt::format("it gives {:.3g} frames a second, not {:.3g}", camera.get(kFramesPerS), mode.frames_per_s));
  if (!takes(kExposureMs, mode.exposure_ms) && mode.exposure_ms > 0)
    refusals.push_back(fmt::format("it takes no fixed exposure of {} ms", mode.exposure_ms));
  return refusals;
}

Result<const VideoBackend*> videoBackend() {
  static const auto kBackend =
      guarded([] { return reinterpret_cast<const VideoBackend* (*)()>(pluginEntry("video", "cairnVideoBackend"))(); });
  return kBackend;
}

}  // namespace cairn
