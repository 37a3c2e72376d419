#include "core/formats/bag/bag_images.h"

#include "core/formats/ros/camera_topics.h"
#include "tests/core/formats/bag/samples.h"

namespace cairn {

class BagImagesTest : public QObject {
  Q_OBJECT

  static QString chosen(const std::vector<std::string>& names, size_t count) {
    std::vector<ros::Topic> offered;
    for (const std::string& name : names) {
      offered.push_back({name, name.ends_with("compressed") ? "sensor_msgs/CompressedImage" : "sensor_msgs/Image"});
    }
    const auto cameras = ros::chooseCameras(offered, {}, count);
    return cameras ? QString::fromStdString(cameras->back().pictures.name) : test::failureOf(cameras);
  }

 private Q_SLOTS:
  void everyKindOfBagGivesItsPictures_data() { test::addEveryKindOfBag(); }
  void everyKindOfBagGivesItsPictures() {
    QFETCH(QString, name);
    const Path path = test::sampleBag(name.toStdString());
    const BagImages mirror = orThrow(BagImages::open(path, BagImages::Eyes::kOne, {"/mirror/image/compressed"}));
    QCOMPARE(mirror.size(), 4U);
    QVERIFY(mirror.isOnMap() && !mirror.camera().info);
    for (const int index : {3, 0, 2}) {
      const auto at = static_cast<size_t>(index);
      QCOMPARE(orThrow(mirror.picture(at)).at<cv::Vec3b>(1, 2), cv::Vec3b(static_cast<uchar>(3 * index), 50, 200));
      CAIRN_NEAR(mirror.frame(at).pose->position.y_m, 20.05 + 0.3 * index, 1e-9);
    }

    // The right eye lacks its second picture.
    const BagImages pairs = orThrow(BagImages::open(path, BagImages::Eyes::kTwo));
    QCOMPARE(pairs.size(), 3U);
    CAIRN_NEAR(pairs.frame(1).time_s, 100.65, 1e-9);
    QCOMPARE(orThrow(pairs.picture(1, 0)).at<cv::Vec3b>(11, 15), cv::Vec3b(6, 100, 0));
    QCOMPARE(orThrow(pairs.picture(1, 1)).at<cv::Vec3b>(11, 15), cv::Vec3b(6, 100, 1));
    const ros::CameraInfo right = pairs.camera(1).info.value();
    QVERIFY(pairs.camera(1).rectified && right.width_px == 16 && right.distortion_model == "plumb_bob");
    QVERIFY(right.distortion.at(0) == 0.25 && right.k[5] == 6 && right.r[8] == 1 && right.p[3] == -2);
  }

  void aBagWithoutMotionHasNoPoses() {
    QVERIFY(!orThrow(BagImages::open(test::sampleBag("no_motion"), BagImages::Eyes::kTwo)).frame(0).pose);
  }

  void failuresNameTheBagAndItsTopics() {
    CAIRN_CONTAINS(test::failureOf(BagImages::open(test::sampleBag("jazzy"), BagImages::Eyes::kOne)),
                   "jazzy: several topics hold pictures; choose one of /mirror/image/compressed, /stereo/left");
    CAIRN_CONTAINS(test::failureOf(BagImages::open(test::sampleBag("no_odometry"), BagImages::Eyes::kOne)),
                   "no topic holds a camera's pictures; there are /scan");
  }

  void theSensibleCamerasAreChosen() {
    QCOMPARE(chosen({"/cam/depth/image", "/cam/image", "/cam/image/compressed"}, 1), "/cam/image");
    QCOMPARE(chosen({"/cam1/image_raw", "/cam0/image_raw"}, 2), "/cam1/image_raw");
    QCOMPARE(chosen({"/left/image_raw", "/left/image_rect", "/right/image_raw", "/right/image_rect"}, 2),
             "/right/image_rect");
    CAIRN_CONTAINS(chosen({"/a", "/b"}, 2), "choose a left and a right camera");
  }
};

const test::Registration<BagImagesTest> kBagImagesTest;

}  // namespace cairn

#include "bag_images_test.moc"
