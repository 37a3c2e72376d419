#include <algorithm>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "core/formats/video/capture.h"

namespace cairn {
namespace {

// V4L2 counts exposure in 100 microseconds, and names its modes by number.
constexpr double kExposureStepsPerMs = 10;
constexpr int kManualExposure = 1;
constexpr int kAutomaticExposure = 3;

class OpenCvCapture final : public Capture {
 public:
  OpenCvCapture(const std::string& name, cv::VideoCaptureAPIs api) : video_(name, api) {}

  [[nodiscard]] bool isOpen() const { return video_.isOpened(); }

  // The format comes first, as it decides which sizes and rates there are.
  void request(const CameraMode& mode) {
    if (mode.mjpg) video_.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
    if (mode.width_px > 0) video_.set(cv::CAP_PROP_FRAME_WIDTH, mode.width_px);
    if (mode.height_px > 0) video_.set(cv::CAP_PROP_FRAME_HEIGHT, mode.height_px);
    if (mode.frames_per_s > 0) video_.set(cv::CAP_PROP_FPS, mode.frames_per_s);
    video_.set(cv::CAP_PROP_AUTO_EXPOSURE, mode.exposure_ms > 0 ? kManualExposure : kAutomaticExposure);
    if (mode.exposure_ms > 0) video_.set(cv::CAP_PROP_EXPOSURE, mode.exposure_ms * kExposureStepsPerMs);
  }

  bool grab() override { return video_.grab(); }

  cv::Mat decode() override {
    cv::Mat frame;
    try {
      if (video_.retrieve(frame)) cv::cvtColor(frame, frame, cv::COLOR_BGR2RGB);
    } catch (const cv::Exception&) {
      frame.release();
    }
    return frame;
  }

  [[nodiscard]] double takenS() const override { return video_.get(cv::CAP_PROP_POS_MSEC) / 1000; }
  [[nodiscard]] size_t frameCount() const override {
    return static_cast<size_t>(std::clamp(video_.get(cv::CAP_PROP_FRAME_COUNT), 0.0, 1e9));
  }
  [[nodiscard]] double framesPerSecond() const override { return std::max(0.0, video_.get(cv::CAP_PROP_FPS)); }

 private:
  cv::VideoCapture video_;
};

class OpenCvBackend final : public VideoBackend {
 public:
  OpenCvBackend() { cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT); }

  [[nodiscard]] std::unique_ptr<Capture> openFile(const std::string& path) const override {
    // Without the prefix, FFmpeg takes a name with a colon for an address.
    auto capture = std::make_unique<OpenCvCapture>("file:" + path, cv::CAP_FFMPEG);
    return capture->isOpen() ? std::move(capture) : nullptr;
  }

  [[nodiscard]] std::unique_ptr<Capture> openCamera(const std::string& device, const CameraMode& mode) const override {
    auto capture = std::make_unique<OpenCvCapture>(device, cv::CAP_V4L2);
    if (!capture->isOpen()) return nullptr;
    capture->request(mode);
    return capture;
  }
};

}  // namespace
}  // namespace cairn

extern "C" const cairn::VideoBackend* cairnVideoBackend() {
  static const cairn::OpenCvBackend kBackend;
  return &kBackend;
}
