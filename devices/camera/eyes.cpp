#include "devices/camera/eyes.h"

#include <unistd.h>

#include <QDir>
#include <QEventLoop>
#include <QTimer>
#include <thread>

#include "core/formats/ros/images.h"
#include "core/formats/video/video_file.h"
#include "devices/link/clock.h"
#include "devices/link/serial_port.h"
#include "devices/rosbridge/rosbridge_codec.h"

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kRosPictureWait(200);

class DeviceEye final : public Eye {
 public:
  DeviceEye(std::string device, const CameraSettings& settings) : device_(std::move(device)) {
    if (!isPresent(device_)) throw Error("{}: not found; is it plugged in?", device_);
    if (access(device_.c_str(), R_OK | W_OK) != 0) throw Error("{}", whyDenied(device_, false, "video"));
    capture_ = orThrow(videoBackend())
                   ->openCamera(device_, {settings.width_px, settings.height_px, settings.frames_per_s, settings.mjpg,
                                          settings.exposure_ms});
    if (!capture_) throw Error("{}: in use by another program, or not a camera", device_);
  }

  std::optional<double> grab() override {
    if (!capture_->grab()) throw Error("{}: the camera has stopped; two on one USB bus may need MJPG", device_);
    return capture_->takenS();
  }
  cv::Mat picture() override { return capture_->decode(); }

 private:
  std::string device_;
  std::unique_ptr<Capture> capture_;
};

class FileEye final : public Eye {
 public:
  FileEye(const Path& path, double usual_per_s)
      : video_(orThrow(VideoFile::open(path))),
        pace_(video_.framesPerSecond() >= 1 ? video_.framesPerSecond() : usual_per_s) {}

  std::optional<double> grab() override {
    const double due_s = pace_.wait();
    const auto frame = video_.next();
    if (!frame) throw Error("the video has ended");
    frame_ = *frame;
    return due_s;
  }
  cv::Mat picture() override { return frame_; }

 private:
  VideoFile video_;
  Pace pace_;
  cv::Mat frame_;
};

class RosEye final : public Eye, private Link::Listener {
 public:
  RosEye(std::unique_ptr<Link> link, ros::Topic topic) : topic_(std::move(topic)), link_(std::move(link)) {
    link_->open(*this);
  }

  std::optional<double> grab() override {
    QTimer timeout;
    timeout.callOnTimeout(&loop_, &QEventLoop::quit);
    timeout.start(kRosPictureWait);
    if (failure_.empty()) loop_.exec();
    if (!failure_.empty()) throw Error("{}", failure_);
    return std::exchange(came_s_, std::nullopt);
  }

  cv::Mat picture() override {
    const auto message = rosbridge::decodeMessage(topic_.kind(), rosbridge::parse(text_).value("msg").toObject());
    if (!message) return {};
    if (const auto* image = std::get_if<ros::Image>(&*message)) return orThrow(ros::toPicture(*image), topic_.name);
    const auto* packed = std::get_if<ros::CompressedImage>(&*message);
    if (packed == nullptr) throw Error("{} holds {}, not pictures", topic_.name, topic_.type);
    return orThrow(ros::toPicture(*packed), topic_.name);
  }

 private:
  void onOpened() override { link_->send(rosbridge::subscription(topic_)); }
  void onReceived(std::string_view bytes) override {
    if (bytes.empty()) return;
    text_ = bytes;
    came_s_ = steadyS();
    loop_.quit();
  }
  void onFailed(const std::string& cause) override {
    failure_ = cause;
    loop_.quit();
  }

  ros::Topic topic_;
  QEventLoop loop_;
  std::string text_;
  std::optional<double> came_s_;
  std::string failure_;
  std::unique_ptr<Link> link_;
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

std::unique_ptr<Eye> openRosEye(const std::string& address, int usual_port, const ros::Topic& topic) {
  return std::make_unique<RosEye>(makeWebSocketLink(address, usual_port), topic);
}

}  // namespace cairn::devices
