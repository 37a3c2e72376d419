#pragma once

#include <QThread>
#include <atomic>

#include "core/common/frame_feed.h"
#include "devices/camera/eyes.h"
#include "devices/link/clock.h"

namespace cairn::devices {

struct CameraState {
  double rate_hz = 0;
  /// When the last frame came, on steadyS().
  double heard_s = kNever;
  /// Why it gives no frames; empty once it does again.
  std::string failure;
  /// It will not be opened again.
  bool has_ended = false;
  /// What the device does otherwise than it was asked to; empty if nothing.
  std::string refusals;

  /// Its last frame must not pass for the present.
  [[nodiscard]] bool hasStopped() const { return !failure.empty() || steadyS() - heard_s > 1.5; }
};

/// One camera or a pair, read on a thread of its own, and opened again when it is lost. May be used from any thread.
class Camera {
 public:
  /// Opens one eye, or the left and the right. Throws CameraLost if another try may succeed, or else Error.
  using Opener = std::function<std::vector<std::unique_ptr<Eye>>()>;
  /// Gets every frame, with its time on steadyS().
  using Sink = std::function<void(LiveFrame)>;

  /// Both functions are called on the camera's thread.
  Camera(Opener open, bool side_by_side, Sink sink);
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;
  ~Camera();

  [[nodiscard]] CameraState state() const;

 private:
  /// False if there is no use in trying again.
  bool attempt(const std::function<void()>& work);
  void serve(const std::vector<std::unique_ptr<Eye>>& eyes, bool side_by_side, const Sink& sink);

  mutable std::mutex mutex_;
  std::condition_variable closed_;
  CameraState state_;
  std::atomic<bool> closing_ = false;
  std::unique_ptr<QThread> thread_;
};

}  // namespace cairn::devices
