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

int mjpgCode() { return cv::VideoWriter::fourcc('M', 'J', 'P', 'G'); }

int propertyOf(Capture::Control control) {
  if (control == Capture::Control::kFramesPerS) return cv::CAP_PROP_FPS;
  return control == Capture::Control::kWidthPx ? cv::CAP_PROP_FRAME_WIDTH : cv::CAP_PROP_FRAME_HEIGHT;
}

class OpenCvCapture final : public Capture {
 public:
  OpenCvCapture(const std::string& name, cv::VideoCaptureAPIs api) : video_(name, api) {}

  [[nodiscard]] bool isOpen() const { return video_.isOpened(); }

  bool set(Control control, double value) override {
    if (control == Control::kMjpg) return video_.set(cv::CAP_PROP_FOURCC, mjpgCode());
    if (control != Control::kExposureMs) return video_.set(propertyOf(control), value);
    return video_.set(cv::CAP_PROP_AUTO_EXPOSURE, value > 0 ? kManualExposure : kAutomaticExposure) &&
           (value == 0 || video_.set(cv::CAP_PROP_EXPOSURE, value * kExposureStepsPerMs));
  }

  [[nodiscard]] double get(Control control) const override {
    if (control == Control::kMjpg) return video_.get(cv::CAP_PROP_FOURCC) == mjpgCode() ? 1 : 0;
    if (control != Control::kExposureMs) return video_.get(propertyOf(control));
    const bool is_manual = video_.get(cv::CAP_PROP_AUTO_EXPOSURE) == kManualExposure;
    return is_manual ? video_.get(cv::CAP_PROP_EXPOSURE) / kExposureStepsPerMs : 0;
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

  [[nodiscard]] std::unique_ptr<Capture> openCamera(const std::string& device) const override {
    auto capture = std::make_unique<OpenCvCapture>(device, cv::CAP_V4L2);
    return capture->isOpen() ? std::move(capture) : nullptr;
  }
};

}  // namespace
}  // namespace cairn

extern "C" const cairn::VideoBackend* cairnVideoBackend() {
  static const cairn::OpenCvBackend kBackend;
  return &kBackend;
}
