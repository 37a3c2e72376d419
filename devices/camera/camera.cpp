#include "devices/camera/camera.h"

#include <opencv2/core.hpp>

#include "core/common/text.h"
#include "devices/camera/pairing.h"

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kBetweenOpenings(500);

std::optional<Pairing::Pair> grabFrom(const std::vector<std::unique_ptr<Eye>>& eyes, Pairing& pairing) {
  if (eyes.size() > 1) return pairing.grab(*eyes.front(), *eyes.back());
  const std::optional<Shot> shot = eyes.front()->grab();
  return shot ? std::optional(Pairing::Pair{shot->time_s}) : std::nullopt;
}

std::optional<LiveFrame> takeFrame(const std::vector<std::unique_ptr<Eye>>& eyes, Pairing& pairing, bool side_by_side) {
  const auto grabbed = grabFrom(eyes, pairing);
  if (!grabbed) return std::nullopt;
  LiveFrame frame{.picture = eyes.front()->picture(), .time_s = grabbed->time_s, .skew_s = grabbed->skew_s};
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
    while (attempt([&] { serve(open(), side_by_side, sink); })) {
      std::unique_lock lock(mutex_);
      if (closed_.wait_for(lock, kBetweenOpenings, [this] { return closing_.load(); })) return;
    }
  }));
  thread_->setObjectName("camera");
  thread_->start();
}

Camera::~Camera() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    closed_.notify_all();
  }
  thread_->wait();
}

// An exception that left the thread would end the program, with its robots under way.
bool Camera::attempt(const std::function<void()>& work) {
  const auto fail = [this](const std::string& cause, bool for_good) {
    const std::scoped_lock lock(mutex_);
    state_.failure = cause;
    state_.has_ended = for_good;
    return !for_good;
  };
  try {
    work();
    return false;
  } catch (const CameraLost& lost) {
    return fail(lost.what(), false);
  } catch (const cv::Exception& error) {
    return fail("OpenCV failed on this camera: " + error.err, false);
  } catch (const std::exception& error) {
    return fail(error.what(), true);
  }
}

CameraState Camera::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Camera::serve(const std::vector<std::unique_ptr<Eye>>& eyes, bool side_by_side, const Sink& sink) {
  constexpr double kSmoothing = 0.2;
  double period_s = 0;
  Pairing pairing;
  std::vector<std::string> refusals;
  for (const auto& eye : eyes) std::ranges::copy(eye->refusals(), std::back_inserter(refusals));
  while (!closing_) {
    auto frame = takeFrame(eyes, pairing, side_by_side);
    if (!frame) continue;
    sink(std::move(*frame));
    const std::scoped_lock lock(mutex_);
    if (const double gap_s = steadyS() - state_.heard_s; std::isfinite(gap_s)) {
      period_s = period_s > 0 ? std::lerp(period_s, gap_s, kSmoothing) : gap_s;
      state_.rate_hz = 1 / period_s;
    }
    state_.heard_s = steadyS();
    state_.failure.clear();
    state_.refusals = joined(refusals, "; ");
  }
}

}  // namespace cairn::devices
