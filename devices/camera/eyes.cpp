#include "devices/camera/eyes.h"

#include <unistd.h>

#include <QDir>
#include <thread>

#include "core/formats/video/video_file.h"
#include "devices/link/clock.h"
#include "devices/link/serial_port.h"

namespace cairn::devices {
namespace {

class DeviceEye final : public Eye {
 public:
  DeviceEye(std::string device, const CameraSettings& settings) : device_(std::move(device)) {
    if (!isPresent(device_)) throw CameraLost("{}: not found; is it plugged in?", device_);
    if (access(device_.c_str(), R_OK | W_OK) != 0) throw CameraLost("{}", whyDenied(device_, false, "video"));
    capture_ = orThrow(videoBackend())->openCamera(device_);
    if (!capture_) throw CameraLost("{}: in use by another program, or not a camera", device_);
    refusals_ = request(
        {settings.width_px, settings.height_px, settings.frames_per_s, settings.mjpg, settings.exposure_ms}, *capture_);
    for (std::string& refusal : refusals_) refusal = device_ + ": " + refusal;
  }

  std::optional<Shot> grab() override {
    if (!capture_->grab()) throw CameraLost("{}: the camera has stopped; two on one USB bus may need MJPG", device_);
    return Shot{capture_->takenS()};
  }
  [[nodiscard]] std::vector<std::string> refusals() const override { return refusals_; }
  cv::Mat picture() override { return capture_->decode(); }

 private:
  std::string device_;
  std::unique_ptr<Capture> capture_;
  std::vector<std::string> refusals_;
};

/// A bare stream of JPEG pictures states no rate, and FFmpeg then gives its own clock's.
bool isPlausible(double frames_per_s) { return frames_per_s >= 1 && frames_per_s <= 1000; }

class FileEye final : public Eye {
 public:
  FileEye(const Path& path, double usual_per_s)
      : video_(orThrow(VideoFile::open(path))),
        pace_(isPlausible(video_.framesPerSecond()) ? video_.framesPerSecond() : usual_per_s) {}

  std::optional<Shot> grab() override {
    const double due_s = pace_.wait();
    const auto frame = video_.next();
    if (!frame) throw Error("{}", kVideoEnded);
    frame_ = *frame;
    // Two files go frame by frame.
    return Shot{due_s, static_cast<double>(frames_++)};
  }
  cv::Mat picture() override { return frame_; }

 private:
  VideoFile video_;
  Pace pace_;
  cv::Mat frame_;
  size_t frames_ = 0;
};

}  // namespace

double Pace::wait() {
  due_s_ = std::max(due_s_ + period_s_, steadyS());
  std::this_thread::sleep_for(std::chrono::duration<double>(due_s_ - steadyS()));
  return due_s_;
}

std::vector<std::string> listCameras() {
  std::vector<std::string> cameras;
  for (const QString& name : QDir("/dev").entryList({"video*"}, QDir::System))
    cameras.push_back("/dev/" + name.toStdString());
  return cameras;
}

std::unique_ptr<Eye> openLocalEye(const std::string& name, const CameraSettings& settings) {
  if (name.starts_with("/dev/") && !isVideoFile(name)) return std::make_unique<DeviceEye>(name, settings);
  return std::make_unique<FileEye>(name, settings.frames_per_s);
}

}  // namespace cairn::devices
