#include "core/formats/video/video_file.h"

#include <QBuffer>
#include <QImage>

#include "tests/support/testing.h"

namespace cairn {

class VideoFileTest : public QObject {
  Q_OBJECT

  // Motion JPEG is one JPEG after another. The red of frame i is 40 i.
  static std::string reddening(int frames) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    for (int i = 0; i < frames; ++i) {
      QImage image(64, 48, QImage::Format_RGB888);
      image.fill(QColor(40 * i, 100, 20));
      image.save(&buffer, "JPEG", 95);
    }
    return buffer.data().toStdString();
  }
  static double redOf(const cv::Mat& frame) { return frame.at<cv::Vec3b>(24, 32)[0]; }

 private Q_SLOTS:
  void readsFramesInOrderAndByIndex() {
    const test::Scratch scratch;
    VideoFile video = orThrow(VideoFile::open(scratch.write("take: ü.mjpeg", reddening(6))));
    int frames = 0;
    while (const auto frame = video.next()) CAIRN_NEAR(redOf(*frame), 40 * frames++, 4);
    QCOMPARE(frames, 6);
    CAIRN_NEAR(redOf(orThrow(video.frame(2))), 80, 4);
    CAIRN_NEAR(redOf(orThrow(video.frame(2))), 80, 4);
    CAIRN_CONTAINS(test::failureOf(video.frame(6)), "holds 6");
  }

  void namesWhatIsNoVideo() {
    const test::Scratch scratch;
    CAIRN_CONTAINS(test::failureOf(VideoFile::open(scratch.write("notes.mp4", "some words"))),
                   "notes.mp4: not a video");
    QVERIFY(isVideoFile("Run.MP4"));
    QVERIFY(!isVideoFile("run.png"));
  }
};

const test::Registration<VideoFileTest> kVideoFileTest;

}  // namespace cairn

#include "video_file_test.moc"
