#include <QBuffer>
#include <QImage>
#include <opencv2/core.hpp>

#include "core/common/random.h"
#include "core/common/text.h"
#include "core/formats/video/capture.h"
#include "devices/camera/camera.h"
#include "devices/camera/pairing.h"
#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

/// Pairs, lost cameras and refused settings.
class EyesTest : public QObject {
  Q_OBJECT

  /// Hands out the oldest of its buffers, as V4L2 does, ten a second.
  class BufferedEye final : public Eye {
   public:
    explicit BufferedEye(double first_s) : taken_s(first_s - 0.1) {}
    std::optional<Shot> grab() override { return Shot{taken_s += 0.1}; }
    cv::Mat picture() override { return cv::Mat3b(4, 4); }

    double taken_s;
  };

  /// Two topics whose grey level tells the frame. Each loses frames, and the right one comes two frames late.
  class StereoTopics final : public Emulator {
   public:
    void receive(Client client, std::string_view request) override {
      if (request.find("throttle") == std::string_view::npos)
        is_right_[client] = request.find("right") != std::string_view::npos;
    }
    void dismiss(Client client) override { is_right_.erase(client); }
    void advanceTo(double time_s) override {
      if (time_s < due_s_) return;
      due_s_ = time_s + 0.015;
      ++frame_;
      for (const auto& [client, is_right] : is_right_) {
        if (!random_.chance(0.2)) send(client, message(is_right ? frame_ - 2 : frame_));
      }
    }

   private:
    static std::string message(int frame) {
      QImage image(8, 8, QImage::Format_Grayscale8);
      image.fill(static_cast<uint>(frame % 256));
      QBuffer buffer;
      image.save(&buffer, "PNG");
      return fmt::format(
          R"({{"op":"publish","msg":{{"header":{{"stamp":{{"sec":{},"nanosec":{}}}}},"format":"png","data":"{}"}}}})",
          frame / 50, frame % 50 * 20'000'000, buffer.data().toBase64().data());
    }

    std::map<Client, bool> is_right_;
    Random random_{2};
    int frame_ = 100;
    double due_s_ = kNever;
  };

  /// A webcam behind OpenCV, which takes a size only once it has both sides, and then the nearest that there is.
  class Webcam final : public Capture {
   public:
    bool set(Control control, double value) override {
      asked_[control] = value;
      if (asked_.contains(Control::kWidthPx) && asked_.contains(Control::kHeightPx))
        width_px_ = asked_[Control::kWidthPx] < 480 ? 320 : 640;
      return control != Control::kExposureMs;
    }
    [[nodiscard]] double get(Control control) const override {
      return std::map<Control, double>{
          {Control::kWidthPx, width_px_}, {Control::kHeightPx, 0.75 * width_px_}, {Control::kFramesPerS, 30}}[control];
    }
    bool grab() override { return false; }
    cv::Mat decode() override { return {}; }
    [[nodiscard]] double takenS() const override { return 0; }
    [[nodiscard]] size_t frameCount() const override { return 0; }
    [[nodiscard]] double framesPerSecond() const override { return 30; }

   private:
    std::map<Control, double> asked_;
    double width_px_ = 640;
  };

 private Q_SLOTS:
  void theOlderEyeIsDrained() {
    for (const double lead_s : {0.0, 0.02, 0.05, 0.25, 0.29, -0.33}) {
      BufferedEye left(10);
      BufferedEye right(10 + lead_s);
      Pairing pairing;
      int pairs = 0;
      for (int grab = 0; grab < 100; ++grab) {
        if (!pairing.grab(left, right)) continue;
        CAIRN_NEAR(right.taken_s, left.taken_s, 0.0501);
        ++pairs;
      }
      QVERIFY(pairs >= 46);
    }
  }

  void rosEyesArePairedByStampAndComeBack() {
    StereoTopics topics;
    std::optional<EmulatorServer> server(std::in_place, topics, Transport::kWebSocket);
    const std::string address = server->port();
    std::atomic<int> pairs = 0;
    std::atomic<int> mismatches = 0;
    const auto open = [&] {
      std::vector<std::unique_ptr<Eye>> eyes;
      for (const char* name : {"/left", "/right"})
        eyes.push_back(openRosEye(address, 0, {name, "sensor_msgs/CompressedImage"}, true));
      return eyes;
    };
    const Camera camera(open, false, [&](const LiveFrame& frame) {
      mismatches += cv::norm(frame.picture, frame.right) > 0 ? 1 : 0;
      ++pairs;
    });
    QVERIFY(eventually([&] { return pairs >= 70; }));
    server.reset();
    QVERIFY(eventually([&] { return !camera.state().failure.empty(); }));
    QVERIFY(camera.state().hasStopped() && !camera.state().has_ended);
    const int before = pairs;
    server.emplace(topics, Transport::kWebSocket, std::stoi(address.substr(address.rfind(':') + 1)));
    QVERIFY(eventually([&] { return pairs >= before + 10 && camera.state().failure.empty(); }));
    QCOMPARE(mismatches.load(), 0);
  }

  void anOpenCvExceptionCostsAReopening() {
    std::atomic<int> openings = 0;
    const auto open = [&] {
      ++openings;
      std::vector<std::unique_ptr<Eye>> eyes;
      eyes.push_back(std::make_unique<BufferedEye>(0));
      return eyes;
    };
    const Camera camera(open, false, [](const LiveFrame& frame) { static_cast<void>(frame.picture.colRange(0, 9)); });
    QVERIFY(eventually([&] { return openings >= 2; }));
    CAIRN_CONTAINS(camera.state().failure.c_str(), "OpenCV failed");
  }

  void whatACameraDoesOtherwiseIsSaid() {
    const auto refusals = [](const CameraMode& mode) {
      Webcam webcam;
      return joined(request(mode, webcam), "; ");
    };
    QCOMPARE(refusals({.width_px = 320, .frames_per_s = 30}), "");
    QCOMPARE(refusals({.height_px = 240}), "");
    QCOMPARE(refusals({1280, 720, 10, true, 8}),
             "it gives no MJPG; it gives 640 x 480, not 1280 x 720; it gives 30 frames a second, not 10; it takes no "
             "fixed exposure of 8 ms");
  }
};

const test::Registration<EyesTest> kEyesTest;

}  // namespace cairn::devices

#include "eyes_test.moc"
