#include "devices/camera/camera.h"

namespace cairn::devices {
namespace {

std::optional<LiveFrame> takeFrame(const std::vector<std::unique_ptr<Eye>>& eyes, bool side_by_side) {
  const auto left_s = eyes.front()->grab();
  const auto right_s = eyes.size() > 1 ? eyes.back()->grab() : left_s;
  if (!left_s || !right_s) return std::nullopt;
  LiveFrame frame{.picture = eyes.front()->picture(), .time_s = *left_s, .skew_s = *right_s - *left_s};
  if (frame.picture.empty()) return std::nullopt;
  if (eyes.size() > 1) {
    frame.right = eyes.back()->picture();
    if (frame.right.empty()) return std::nullopt;
  } else if (side_by_side) {
    const int width_px = frame.picture.cols / 2;
    frame.right = frame.picture.colRange(width_px, 2 * width_px).clone();
    frame.picture = frame.picture.colRange(0, width_px).clone();
  }
  return frame;
}

}  // namespace

Camera::Camera(Opener open, bool side_by_side, Sink sink) {
  thread_.reset(QThread::create([this, open = std::move(open), side_by_side, sink = std::move(sink)] {
    const auto served = guarded([&] { serve(open(), side_by_side, sink); });
    const std::scoped_lock lock(mutex_);
    if (!served) state_.failure = served.error().what();
  }));
  thread_->setObjectName("camera");
  thread_->start();
}

Camera::~Camera() {
  closing_ = true;
  thread_->wait();
}

CameraState Camera::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Camera::serve(const std::vector<std::unique_ptr<Eye>>& eyes, bool side_by_side, const Sink& sink) {
  constexpr double kSmoothing = 0.2;
  double period_s = 0;
  while (!closing_) {
    auto frame = takeFrame(eyes, side_by_side);
    if (!frame) continue;
    sink(std::move(*frame));
    const std::scoped_lock lock(mutex_);
    if (const double gap_s = steadyS() - state_.heard_s; std::isfinite(gap_s)) {
      period_s = period_s > 0 ? std::lerp(period_s, gap_s, kSmoothing) : gap_s;
      state_.rate_hz = 1 / period_s;
    }
    state_.heard_s = steadyS();
  }
}

}  // namespace cairn::devices
