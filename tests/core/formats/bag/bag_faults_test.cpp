#include "tests/core/formats/bag/bag_writer.h"
#include "tests/core/formats/log_text.h"
#include "tests/core/formats/room.h"

namespace cairn {

class BagFaultsTest : public QObject {
  Q_OBJECT

  static constexpr double kStartS = 1000;

  /// One tick of the swerve, with what a sound robot would send. Odometry comes first, and a scan 50 ms later.
  struct Tick {
    test::BagWriter& bag;
    int number;
    double time_s = kStartS + number / 10.0;
    Pose pose = test::swerveAt(number / 10.0);

    void odometry(const std::string& topic = "/odom", double clock_s = 0) const {
      bag.odometry(topic, time_s, time_s + clock_s, pose);
    }
    void mount(const std::string& frame, const ros::Transform& place = {},
               const std::string& topic = "/tf_static") const {
      if (number == 0) bag.transform(topic, time_s, "base_link", frame, place);
    }
    [[nodiscard]] ros::LaserScan seen(const std::string& frame = "laser", double turn_rad = 0, int beams = 180) const {
      const auto ranges_m = test::scanInRoom(test::swerveAt(number / 10.0 + 0.05).toOuter(Pose{{}, turn_rad}), beams);
      return {
          {time_s + 0.05, frame}, static_cast<float>(-kPi), static_cast<float>(2 * kPi / beams), 0.05F, 20, ranges_m};
    }
    void scan(const ros::LaserScan& scan, const std::string& topic = "/scan") const {
      bag.scan(topic, time_s + 0.06, scan);
    }
    void laser() const {
      mount("laser");
      scan(seen());
    }
    void sonar(const std::string& topic, const std::string& frame, double bearing_deg, float per_metre = 1,
               float max = 20) const {
      const float range_m = test::rangeInRoom(pose.toOuter(Pose{{}, radians(bearing_deg)}));
      bag.range(topic, time_s, {{time_s, frame}, 0.3F, 0.02F, max, per_metre * range_m});
    }
  };

  static std::string bagOf(const std::function<void(const Tick&)>& send) {
    test::BagWriter bag;
    for (int number = 0; number < 100; ++number) send({bag, number});
    return bag.finish();
  }

  /// The share of readings that, by the log's rig and poses, do not end on the room's walls.
  static double shareMisplaced(const Result<LoadedLog>& loaded) {
    const RangeLog log = orThrow(loaded).log;
    double misplaced = 0;
    for (size_t record = 0; record < log.size(); ++record) {
      for (size_t i = 0; i < log.rig().sensors.size(); ++i) {
        const float range_m = test::rangeInRoom(log.pose(record).toOuter(log.rig().sensors[i].mount));
        misplaced += std::abs(log.rangesM(record)[i] - range_m) < 0.08 ? 0 : 1;
      }
    }
    return misplaced / static_cast<double>(log.size() * log.rig().sensors.size());
  }

  static void checkSound(const std::string& bag, const char* note = "", const LogOptions& options = {}) {
    const auto loaded = test::loadText(bag, options);
    CAIRN_CONTAINS(test::notesOf(loaded), note);
    CAIRN_NEAR(shareMisplaced(loaded), 0, 0.02);
    QCOMPARE(loaded->log.size(), 100U);
  }

 private Q_SLOTS:
  void odometryOnAnotherClockIsMovedToTheScans() {
    for (const double clock_s : {-900.0, -2.0, 0.8, 5.0}) {
      for (const int from : {0, 40}) {
        checkSound(bagOf([&](const Tick& tick) {
                     tick.odometry("/odom", tick.number < from ? 0 : clock_s);
                     tick.laser();
                   }),
                   "the clocks are taken to differ");
      }
    }
  }

  void scansThatFallBehindKeepTheirStamps() {
    test::BagWriter bag;
    for (int now = 0, sent = 0; sent < 100; ++now) {
      const Tick tick{bag, now};
      tick.odometry();
      tick.mount("laser");
      if (now < 30 || now % 2 == 0) tick.scan(Tick{bag, sent++}.seen());
    }
    checkSound(bag.finish());
  }

  void aGapInTheOdometryIsBridged() {
    checkSound(bagOf([](const Tick& tick) {
                 if (tick.number < 20 || tick.number > 80) tick.odometry();
                 tick.laser();
               }),
               "records lack odometry");
  }

  void aResetOfTheOdometryIsNoTravel() {
    const RangeLog log = orThrow(test::loadText(bagOf([](const Tick& tick) {
                           const Pose origin = tick.number < 30 ? Pose() : test::swerveAt(3);
                           tick.bag.odometry("/odom", tick.time_s, tick.time_s, origin.toInner(tick.pose));
                           tick.laser();
                         }))).log;
    CAIRN_NEAR(log.lengthM(), 5.05, 0.1);
  }

  void posesMayComeInOtherWays() {
    checkSound(bagOf([](const Tick& tick) {
      tick.bag.transform("/tf", tick.time_s, "map", "base_link", ros::Transform::of(tick.pose));
      tick.laser();
    }));
    checkSound(bagOf([](const Tick& tick) {
                 tick.bag.pose("/slam_out_pose", tick.time_s, tick.pose);
                 tick.bag.pose("/move_base_simple/goal", tick.time_s, {});
                 tick.laser();
               }),
               "the poses are those of /slam_out_pose");
    checkSound(bagOf([](const Tick& tick) {
      tick.bag.pose("/marker_pose", tick.time_s, {{9, 9}, 1});
      tick.bag.transform("/tf", tick.time_s, "odom", "base_link", ros::Transform::of(tick.pose));
      tick.laser();
    }));
    CAIRN_NEAR(orThrow(test::loadText(bagOf([](const Tick& tick) { tick.laser(); }))).log.lengthM(), 5.12, 0.05);
  }

  void sonarsOnOneTopicAreToldApartByFrame() {
    const std::string bag = bagOf([](const Tick& tick) {
      tick.odometry();
      for (const int bearing_deg : {90, 0, -45}) {
        const std::string frame = fmt::format("s{}", bearing_deg);
        tick.mount(frame, ros::Transform::of({{}, radians(bearing_deg)}));
        tick.sonar("/sonars", frame, bearing_deg);
      }
    });
    checkSound(bag);
    QCOMPARE(orThrow(test::loadText(bag)).log.rig().sensors.size(), 3U);
  }

  void ofTwoLasersOnOneTopicOneIsRead() {
    const std::string bag = bagOf([](const Tick& tick) {
      tick.odometry();
      tick.mount("rear", ros::Transform::of({{}, kPi}));
      tick.mount("laser");
      tick.scan(tick.seen("rear", kPi));
      tick.scan(tick.seen());
    });
    checkSound(bag, "left out: /scan@rear");
    checkSound(bag, "left out: /scan@laser", {.topics = "/scan@rear"});
  }

  void sonarsInCentimetresNeedTheirUnit() {
    for (const float max : {20 * 100.0F, 9.0F}) {
      const std::string bag = bagOf([&](const Tick& tick) {
        tick.odometry();
        tick.mount("front");
        tick.sonar("/front", "front", 0, 100, max);
      });
      CAIRN_CONTAINS(test::failureOf(test::loadText(bag)), "State the unit");
      checkSound(bag, "", {.unit = LogOptions::Unit::kCentimetres});
    }
  }

  void aLaserInMillimetresIsNoOpenWay() {
    const std::string bag = bagOf([](const Tick& tick) {
      tick.odometry();
      tick.mount("laser");
      ros::LaserScan scan = tick.seen();
      scan.max_m = 12;
      for (float& range : scan.ranges_m) range *= 1000;
      tick.scan(scan);
    });
    CAIRN_CONTAINS(test::failureOf(test::loadText(bag)), "State the unit");
    checkSound(bag, "", {.unit = LogOptions::Unit::kMillimetres});
  }

  void aLayoutGoesWithTheTopicsByName() {
    const std::string bag = bagOf([](const Tick& tick) {
      tick.odometry();
      tick.sonar("/sonar/left/range", "", 90);
      tick.sonar("/sonar/front_left/range", "", 45);
      tick.sonar("/sonar/front/range", "", 0);
    });
    const test::Scratch scratch;
    const auto layout = [&](const char* third) {
      return LogOptions{.layout =
                            scratch.write("rig.json", fmt::format(R"({{"format": "cairn-rig", "version": 1, "sensors": [
          {{"name": "Left", "bearing_deg": 90}}, {{"name": "front left", "bearing_deg": 45}}, {{"name": "{}", "bearing_deg": 0}}]}})",
                                                                  third))};
    };
    checkSound(bag, "", layout("front"));
    CAIRN_CONTAINS(test::failureOf(test::loadText(bag, layout("ahead"))), "only some sensors of the layout are named");
  }

  void oddFirstScansDoNotFixTheBeams() {
    const std::string bag = bagOf([](const Tick& tick) {
      tick.odometry();
      tick.mount("laser");
      ros::LaserScan scan = tick.seen("laser", 0, tick.number == 1 ? 45 : 180);
      if (tick.number == 0) scan.ranges_m.resize(40);
      tick.scan(scan);
    });
    checkSound(bag);
    QCOMPARE(orThrow(test::loadText(bag)).log.rig().sensors.size(), 180U);
  }

  void anUpsideDownLaserIsNeverMirrored() {
    const auto bag = [](const std::string& body) {
      return bagOf([&](const Tick& tick) {
        tick.bag.odometry("/odom", tick.time_s, tick.time_s, tick.pose, "base_footprint");
        if (!body.empty()) tick.bag.transform("/tf", tick.time_s, body, "laser", {{}, {1, 0, 0, 0}});
        ros::LaserScan scan = tick.seen();
        std::reverse(scan.ranges_m.begin() + 1, scan.ranges_m.end());
        tick.scan(scan);
      });
    };
    checkSound(bag("base_link"));
    checkSound(bag("chassis"), "the topmost frame above it");
    checkSound(bag(""), "", {.laser_mount = "0,0,0,upside-down"});
  }

  void aMultiEchoScanGivesItsNearestEchoes() {
    checkSound(bagOf([](const Tick& tick) {
      tick.odometry();
      tick.mount("laser");
      tick.bag.scan("/echoes", tick.time_s + 0.06, tick.seen(), true);
    }));
  }

  void eachRobotKeepsToItsNamespace() {
    const std::string bag = bagOf([](const Tick& tick) {
      tick.odometry("/r1/odom");
      tick.mount("laser", {}, "/r1/tf_static");
      tick.bag.odometry("/odom", tick.time_s, tick.time_s, {{3, 0}, 0});
      tick.bag.transform("/r2/tf", tick.time_s, "odom", "base_link", ros::Transform::of(tick.pose));
      tick.mount("laser", ros::Transform::of({{}, 2}), "/r2/tf_static");
      tick.mount("laser", ros::Transform::of({{}, 1}));
      tick.scan(tick.seen(), "/r1/scan");
      tick.scan(tick.seen("laser", 2), "/r2/scan");
    });
    CAIRN_CONTAINS(test::failureOf(test::loadText(bag)), "choose one of /r1/scan, /r2/scan");
    for (const char* topics : {"/r1/scan", "/r1/odom", "/r2/scan"}) checkSound(bag, "", {.topics = topics});
  }

  void aBadIndexRecordLosesNothing() {
    for (const auto& sizes : {std::pair(1U, 5U), {1U, 600U}, {7U, 12U}, {7U, 5U}}) {
      checkSound(bagOf([&](const Tick& tick) {
        if (tick.number == 50) tick.bag.endChunk(sizes.first, sizes.second);
        tick.odometry();
        tick.laser();
      }));
    }
  }

  void anOldBagIsCalledOne() {
    CAIRN_CONTAINS(test::failureOf(test::loadText({"#ROSRECORD V1.2\n\0\0\1", 19})), "a ROS bag of version '1.2'");
  }

  void namesNeedNotBeUtf8() {
    const test::Scratch scratch;
    const Path path = scratch.write("Pr\374fung.bag", bagOf([](const Tick& tick) {
                                      tick.odometry();
                                      tick.laser();
                                    }));
    QVERIFY(loadLog(path) && std::filesystem::remove(path));
    QCOMPARE(nameOfLog("/runs/monday/metadata.yaml"), "monday");
  }
};

const test::Registration<BagFaultsTest> kBagFaultsTest;

}  // namespace cairn

#include "bag_faults_test.moc"
