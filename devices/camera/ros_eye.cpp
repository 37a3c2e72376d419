#include <QEventLoop>
#include <QTimer>
#include <deque>

#include "core/formats/ros/images.h"
#include "devices/camera/eyes.h"
#include "devices/link/link.h"
#include "devices/rosbridge/rosbridge_codec.h"
#include "devices/rosbridge/stamp_clock.h"

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kRosPictureWait(200);
// A subscription that was made before its publisher may stay silent for good, and so may a dead connection.
constexpr double kLongestRosSilenceS = 10;
// One eye of a pair may be this many pictures ahead of the other.
constexpr size_t kMostWaitingPictures = 8;

class RosEye final : public Eye, private Link::Listener {
 public:
  RosEye(std::unique_ptr<Link> link, ros::Topic topic, bool is_in_pair)
      : topic_(std::move(topic)), is_in_pair_(is_in_pair), link_(std::move(link)) {
    if (!topic_.holdsPictures()) throw Error("{} holds {}, not pictures", topic_.name, topic_.type);
    link_->open(*this);
  }

  std::optional<Shot> grab() override {
    QTimer timeout;
    timeout.callOnTimeout(&loop_, &QEventLoop::quit);
    timeout.start(kRosPictureWait);
    if (failure_.empty() && waiting_.empty()) loop_.exec();
    if (waiting_.empty()) {
      if (!failure_.empty()) throw CameraLost("{}", failure_);
      if (steadyS() - heard_s_ > kLongestRosSilenceS) throw CameraLost("no pictures come on {}", topic_.name);
      return std::nullopt;
    }
    held_ = std::move(waiting_.front());
    waiting_.pop_front();
    return held_.shot;
  }

  cv::Mat picture() override {
    const auto* image = std::get_if<ros::Image>(&held_.message);
    const auto picture =
        image != nullptr ? ros::toPicture(*image) : ros::toPicture(std::get<ros::CompressedImage>(held_.message));
    if (!picture) throw CameraLost("{}: {}", topic_.name, picture.error().what());
    return *picture;
  }

 private:
  struct Waiting {
    Shot shot;
    ros::Message message;
  };

  void onOpened() override { link_->send(rosbridge::subscription(topic_, !is_in_pair_)); }

  void onReceived(std::string_view bytes) override {
    const auto published = bytes.empty() ? std::nullopt : inbox_.add(bytes);
    auto message = published ? rosbridge::decodeMessage(topic_.kind(), published->value("msg").toMap()) : std::nullopt;
    if (!message) return;
    heard_s_ = steadyS();
    const auto* image = std::get_if<ros::Image>(&*message);
    const double stamp_s = (image != nullptr ? image->header : std::get<ros::CompressedImage>(*message).header).stamp_s;
    const Shot shot{heard_s_ - clock_.ageS(topic_.name, stamp_s, heard_s_), stamp_s > 0 ? stamp_s : heard_s_};
    waiting_.push_back({shot, std::move(*message)});
    if (waiting_.size() > (is_in_pair_ ? kMostWaitingPictures : 1)) waiting_.pop_front();
    loop_.quit();
  }

  void onFailed(const std::string& cause) override {
    failure_ = cause;
    loop_.quit();
  }

  ros::Topic topic_;
  bool is_in_pair_;
  QEventLoop loop_;
  rosbridge::Inbox inbox_;
  rosbridge::StampClock clock_;
  std::deque<Waiting> waiting_;
  Waiting held_;
  double heard_s_ = steadyS();
  std::string failure_;
  std::unique_ptr<Link> link_;
};

}  // namespace

std::unique_ptr<Eye> openRosEye(const std::string& address, int usual_port, const ros::Topic& topic, bool is_in_pair) {
  return std::make_unique<RosEye>(makeWebSocketLink(address, usual_port), topic, is_in_pair);
}

}  // namespace cairn::devices
