#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "core/common/result.h"

namespace cairn {

/// What to ask of a camera. Zero leaves a setting to the camera.
struct CameraMode {
  int width_px = 0;
  int height_px = 0;
  double frames_per_s = 0;
  /// Compressed frames let two cameras share one USB bus.
  bool mjpg = false;
  /// Zero is automatic exposure.
  double exposure_ms = 0;

  bool operator==(const CameraMode&) const = default;
};

/// An open video file or camera. One thread at a time may use it.
class Capture {
 public:
  enum class Control { kMjpg, kWidthPx, kHeightPx, kFramesPerS, kExposureMs };

  virtual ~Capture() = default;

  /// False if the camera refuses. It may also agree, and then take the nearest value that it has.
  virtual bool set(Control control, double value) = 0;
  [[nodiscard]] virtual double get(Control control) const = 0;

  /// Waits for the next frame, without decoding it. False at the end, or if the camera has stopped.
  virtual bool grab() = 0;
  /// The frame last grabbed, as 8-bit RGB; empty if it is damaged.
  virtual cv::Mat decode() = 0;
  /// When a camera took that frame, on the steady clock.
  [[nodiscard]] virtual double takenS() const = 0;
  /// As the file's header claims; zero if it does not say.
  [[nodiscard]] virtual size_t frameCount() const = 0;
  [[nodiscard]] virtual double framesPerSecond() const = 0;
};

/// Sets a camera up, and says what it does otherwise than it was asked to.
std::vector<std::string> request(const CameraMode& mode, Capture& camera);

/// What the video plugin offers. OpenCV's videoio takes 110 ms to load, so only the plugin links it.
class VideoBackend {
 public:
  virtual ~VideoBackend() = default;

  /// Null if it cannot be opened.
  [[nodiscard]] virtual std::unique_ptr<Capture> openFile(const std::string& path) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Capture> openCamera(const std::string& device) const = 0;
};

/// Loads the plugin on first use.
[[nodiscard]] Result<const VideoBackend*> videoBackend();

}  // namespace cairn
