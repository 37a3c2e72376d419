#include "devices/camera/camera.h"

#include <QBuffer>
#include <QImage>

#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class CameraTest : public QObject {
  Q_OBJECT

  /// Red on the left and blue on the right.
  static QByteArray twoColours() {
    QImage image(64, 16, QImage::Format_RGB888);
    for (int i = 0; i < 64 * 16; ++i) image.setPixelColor(i % 64, i / 64, i % 64 < 32 ? Qt::red : Qt::blue);
    QBuffer buffer;
    image.save(&buffer, "JPEG", 95);
    return buffer.data();
  }

  class PictureTopic final : public Emulator {
   public:
    void receive(Client client, std::string_view request) override {
      if (request.find(R"("queue_length":1)") == std::string_view::npos) return;
      send(client,
           fmt::format(R"({{"op":"publish","msg":{{"format":"jpeg","data":"{}"}}}})", twoColours().toBase64().data()));
    }
    void advanceTo(double /*time_s*/) override {}
  };

  static Camera::Opener openerOf(const std::vector<Path>& files) {
    return [files] {
      std::vector<std::unique_ptr<Eye>> eyes;
      eyes.reserve(files.size());
      for (const Path& file : files) eyes.push_back(openLocalEye(file.string(), {}));
      return eyes;
    };
  }

 private Q_SLOTS:
  void aSideBySideVideoIsSplitAndThenLooksStopped() {
    const test::Scratch scratch;
    FrameFeed feed;
    const Path video = scratch.write("pair.mjpeg", twoColours().repeated(5).toStdString());
    const Camera camera(openerOf({video}), true, [&](LiveFrame frame) { feed.publish(std::move(frame)); });
    QVERIFY(eventually([&] { return !camera.state().failure.empty(); }));
    QVERIFY(camera.state().hasStopped() && camera.state().failure == "the video has ended");
    const LiveFrame frame = feed.newest().value();
    QVERIFY(frame.number == 5 && frame.picture.cols == 32 && frame.right.cols == 32);
    QVERIFY(frame.picture.at<cv::Vec3b>(8, 16)[0] > 200 && frame.right.at<cv::Vec3b>(8, 16)[2] > 200);
  }

  void twoVideosMakeAPair() {
    const test::Scratch scratch;
    FrameFeed feed;
    const Path video = scratch.write("eye.mjpeg", twoColours().toStdString());
    const Camera camera(openerOf({video, video}), false, [&](LiveFrame frame) { feed.publish(std::move(frame)); });
    QVERIFY(eventually([&] { return feed.newest().has_value(); }));
    QVERIFY(feed.newest()->skew_s == 0 && feed.newest()->right.cols == 64);
  }

  void aRosTopicIsACamera() {
    PictureTopic topic;
    const EmulatorServer server(topic, Transport::kWebSocket);
    const auto eye = openRosEye(server.port(), 0, {"/image", "sensor_msgs/CompressedImage"});
    QVERIFY(eventually([&] { return eye->grab().has_value(); }));
    QVERIFY(eye->picture().at<cv::Vec3b>(8, 16)[0] > 200);
  }

  void slowVisionSkipsFramesAndCountsThem() {
    FrameFeed feed;
    FrameCursor cursor;
    QVERIFY(!cursor.take(feed));
    feed.publish({});
    QVERIFY(cursor.take(feed) && !cursor.take(feed));
    for (int i = 0; i < 4; ++i) feed.publish({.time_s = 1.0 * i});
    QCOMPARE(cursor.take(feed)->time_s, 3.0);
    QCOMPARE(cursor.dropped(), 3U);
  }
};

const test::Registration<CameraTest> kCameraTest;

}  // namespace cairn::devices

#include "camera_test.moc"
