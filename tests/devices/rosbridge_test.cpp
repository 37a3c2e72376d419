#include <deque>

#include "core/common/text.h"
#include "core/formats/text/qt_text.h"
#include "devices/rosbridge/rosbridge_codec.h"
#include "devices/rosbridge/stamp_clock.h"
#include "devices/rosbridge/topic_choice.h"
#include "tests/devices/test_bench.h"
#include "tests/support/testing.h"

namespace cairn::devices::rosbridge {

/// The habits of a real bridge.
class RosbridgeTest : public QObject {
  Q_OBJECT

  using Messages = std::vector<std::string>;
  static constexpr Velocity kAhead{0.2, 0};

  static TopicList listOf(const std::string& names, std::set<std::string> idle = {}) {
    TopicList list{std::vector<ros::Topic>(), std::move(idle)};
    for (const std::string& name : splitAt(names, " ")) {
      list.listed->push_back({name, name.ends_with("scan")   ? "sensor_msgs/LaserScan"
                                    : name.ends_with("odom") ? "nav_msgs/Odometry"
                                    : name.ends_with("vel")  ? "geometry_msgs/Twist"
                                                             : "tf2_msgs/TFMessage"});
    }
    return list;
  }
  /// The topic that would drive, or why none does.
  static QString driveOf(const TopicList& list, const RobotSettings& settings = {}) {
    const auto choice = guarded([&] { return chooseLiveTopics(list, settings); });
    if (!choice) return choice.error().what();
    return toQt(choice->cannot_drive_because.empty() ? choice->drive.name : choice->cannot_drive_because);
  }
  static bool isAbout(const std::string& bytes, const char* topic) {
    return parse(bytes).value("topic").toString() == topic;
  }

 private Q_SLOTS:
  void commandsKeepToTheRobotsNamespace() {
    const std::string r1 = "/r1/scan /r1/odom /r1/tf /r1/tf_static";
    const std::string r2 = " /r2/scan /r2/odom /r2/tf /r2/tf_static /r2/cmd_vel";
    const RobotSettings first{.topics = "/r1/scan,/r1/odom"};
    QCOMPARE(driveOf(listOf(r1 + r2 + " /r1/cmd_vel /cmd_vel"), first), "/r1/cmd_vel");
    QCOMPARE(driveOf(listOf(r1 + r2 + " /r1/base/cmd_vel /cmd_vel"), first), "/r1/base/cmd_vel");
    CAIRN_CONTAINS(driveOf(listOf(r1 + r2 + " /cmd_vel"), first), "nothing listens to /r1/cmd_vel");
    CAIRN_CONTAINS(driveOf(listOf("/scan /odom" + r2)), "nothing listens to /cmd_vel");
    QCOMPARE(driveOf(listOf("/r1/scan /tf /r1/cmd_vel /cmd_vel")), "/r1/cmd_vel");
    QCOMPARE(driveOf({}, {.topics = "/r1/scan=sensor_msgs/LaserScan,/r1/odom=nav_msgs/Odometry"}), "/r1/cmd_vel");
    const TopicChoice choice = chooseLiveTopics(listOf(r1 + r2), first);
    QCOMPARE(ros::listed(choice.run.transforms), "/r1/tf, /r1/tf_static");
  }

  void partsOfOneRobotMayHaveNamespaces() {
    QCOMPARE(driveOf(listOf("/front/scan /odom /cmd_vel")), "/cmd_vel");
    QCOMPARE(driveOf(listOf("/front/scan /tf /cmd_vel")), "/cmd_vel");
    QCOMPARE(driveOf(listOf("/scan /wheels/odom /wheels/cmd_vel /cmd_vel")), "/cmd_vel");
    QCOMPARE(driveOf(listOf("/scan /wheels/odom /wheels/cmd_vel")), "/wheels/cmd_vel");
    CAIRN_CONTAINS(driveOf(listOf("/scan /odom /a/cmd_vel /b/cmd_vel")), "choose one of /a/cmd_vel, /b/cmd_vel");
    QCOMPARE(driveOf(listOf("/scan /odom /a/cmd_vel /b/cmd_vel"), {.drive_topic = "b/cmd_vel"}), "/b/cmd_vel");
  }

  void idleTopicsAreNotChosen() {
    const TopicList list = listOf("/scan /base_scan /odom /cmd_vel /base/cmd_vel", {"/scan", "/cmd_vel"});
    QCOMPARE(ros::listed(chooseLiveTopics(list, {}).run.ranges), "/base_scan");
    QCOMPARE(driveOf(list), "/base/cmd_vel");
    CAIRN_CONTAINS(driveOf(list, {.drive_topic = "/cmd_vel"}), "nothing listens to /cmd_vel");
  }

  void aRobotThatHearsNoCommandsCannotBeArmed() {
    TestBench bench({RobotKind::kRos});
    bench.spoil = [](const std::string& bytes) {
      return Messages{toQt(bytes).contains("subscribers") ? toQt(bytes).remove("\"/robot\"").toStdString() : bytes};
    };
    QVERIFY(bench.connect());
    CAIRN_CONTAINS(test::failureOf(bench.session->arm()), "nothing listens to /cmd_vel");
  }

  void requestsAreThoseThatARealBridgeNeeds() {
    QCOMPARE(driveMessage({"/cmd_vel", "geometry_msgs/TwistStamped"}, {1, 0.5}),
             R"({"msg":{"header":{},"twist":{"angular":{"x":0,"y":0,"z":0.5},"linear":{"x":1,"y":0,"z":0}}},)"
             R"("op":"publish","topic":"/cmd_vel"})");
    QCOMPARE(
        subscription({"/scan", "sensor_msgs/msg/LaserScan"}),
        R"({"compression":"cbor","op":"subscribe","queue_length":1,"topic":"/scan","type":"sensor_msgs/LaserScan"})");
    QVERIFY(parse(subscription({"/odom", "nav_msgs/Odometry"})).value("queue_length").toInteger() == 1);
    QVERIFY(parse(subscription({"/tf_static", "tf2_msgs/TFMessage"})).value("queue_length").isUndefined());
  }

  void cborKeepsNoEchoApartFromTooNear() {
    // {"ranges": 85(h'1.5, +inf, -inf, NaN')}, by RFC 8949 and RFC 8746.
    const QCborMap fields = parse(fromHex("A1 6672616E676573 D855 50 0000C03F 0000807F 000080FF 0000C07F"));
    const auto ranges_m = std::get<ros::LaserScan>(decodeMessage(ros::Kind::kLaserScan, fields).value()).ranges_m;
    QVERIFY(ranges_m.size() == 4 && ranges_m[0] == 1.5F && isNoEcho(ranges_m[1]));
    QVERIFY(isUnknown(ranges_m[2]) && isUnknown(ranges_m[3]));
  }

  void aShortLaserMayDriveDownAWideCorridor() {
    TestBench bench({RobotKind::kRos});
    // Everything within 25 degrees of the way ahead is out of reach.
    bench.spoil = [](const std::string& bytes) {
      if (!isAbout(bytes, "/scan")) return Messages{bytes};
      const size_t first = bytes.find(fromHex("D8555905A0")) + 5;
      std::string shortened = bytes;
      for (size_t beam = 65; beam <= 115; ++beam) shortened.replace(first + 4 * beam, 4, fromHex("0000807F"));
      return Messages{shortened};
    };
    QVERIFY(bench.connectAndArm());
    bench.drive(kAhead, Source::kAutomatic, 1);
    QVERIFY(isNoEcho(bench.state().readings.ranges_m[80]) && bench.twin.isToldToMove());
  }

  void bareWordsInACovarianceCostNothing() {
    const QCborMap fields = parse(
        "{\"child_frame_id\":\"a \\\"NaN\\\"\","
        R"("pose":{"covariance":[NaN,-Infinity,Infinity],)"
        R"("pose":{"position":{"x":1,"y":2,"z":0},"orientation":{"x":0,"y":0,"z":0,"w":1}}}})");
    const auto odometry = std::get<ros::Odometry>(decodeMessage(ros::Kind::kOdometry, fields).value());
    QVERIFY(odometry.child_frame == "a \"NaN\"" && odometry.pose.flat().position.y_m == 2);
  }

  void fragmentsAreJoined() {
    TestBench bench({RobotKind::kRos});
    bench.spoil = [](const std::string& bytes) {
      if (!bytes.starts_with('{')) return Messages{bytes};
      Messages fragments;
      const auto total = static_cast<int>(bytes.size() / 100 + 1);
      for (int part = total - 1; part >= 0; --part) {
        const QString data = toQt(bytes).mid(qsizetype{100} * part, 100);
        fragments.push_back(spell({{"op", "fragment"}, {"id", 0}, {"num", part}, {"total", total}, {"data", data}}));
      }
      return fragments;
    };
    QVERIFY(bench.connectAndArm() && bench.state().log.hasPoses());
    QCOMPARE(bench.state().health.bad_packets, 0);
  }

  void aSecondClientStillGetsTheMountings() {
    TestBench bench({RobotKind::kRos});
    std::string latched;
    bool is_second_name_taken = false;
    bench.spoil = [&](const std::string& bytes) {
      if (isAbout(bytes, "/tf_static")) {
        latched = toQt(bytes).replace("/tf_static", "tf_static").toStdString();
        return Messages{toQt(bytes).replace("laser", "camera").toStdString()};
      }
      const bool asks = bench.twin.heard().find(R"("topic":"tf_static")") != std::string::npos;
      return asks && !is_second_name_taken ? Messages{latched, bytes} : Messages{bytes};
    };
    QVERIFY(bench.connectAndArm());
    CAIRN_NEAR(bench.state().log.rig().sensors[180].mount.heading_rad, kPi / 2, 1e-6);

    is_second_name_taken = true;
    bench.unplug();
    bench.tick();
    bench.plugged = true;
    bench.run(5);
    QVERIFY(bench.session->arm());
    bench.drive(kAhead, Source::kAutomatic, 0.5);
    QVERIFY(bench.twin.isToldToMove());
  }

  void scansThatWaitInABusyBridgeStopAutomaticMotion() {
    for (const bool also_odometry : {false, true}) {
      TestBench bench({RobotKind::kRos});
      bench.twin.faceWall(1.2);
      QVERIFY(bench.connectAndArm());
      // It passes on only every other message in time, while pings and services are prompt.
      std::deque<std::string> queue;
      int turn = 0;
      bench.spoil = [&](const std::string& bytes) {
        if (!isAbout(bytes, "/scan") && !(also_odometry && isAbout(bytes, "/odom"))) return Messages{bytes};
        queue.push_back(bytes);
        if (++turn % 2 == 0) return Messages();
        Messages late{queue.front()};
        queue.pop_front();
        return late;
      };
      bench.drive(kAhead, Source::kAutomatic, 2.5);
      CAIRN_CONTAINS(bench.state().disarmed_because.c_str(), "s old when they arrive");
      QVERIFY(bench.session->arm());
      bench.drive(kAhead, Source::kAutomatic, 8);
      QVERIFY(!bench.has_touched && !bench.state().armed &&
              bench.twin.chassis().state().telemetry.odometry.position.x_m < 0.5);
    }
  }

  void commandsThatWaitInABusyBridgeDisarm() {
    TestBench bench({RobotKind::kRos});
    QVERIFY(bench.connectAndArm());
    bench.spoil = [](const std::string& bytes) {
      return toQt(bytes).contains("service_response") ? Messages() : Messages{bytes};
    };
    bench.drive(kAhead, Source::kHand, 1.3);
    CAIRN_CONTAINS(bench.state().disarmed_because.c_str(), "lags");
  }

  void otherClocksAreNotMistakenForDelay() {
    StampClock simulator;
    StampClock dated;
    for (double now_s = 0; now_s < 600; now_s += 0.1) {
      QVERIFY(simulator.ageS("odom", 1 + 0.3 * now_s, now_s) < 0.1 &&
              simulator.ageS("scan", 1 + 0.3 * now_s, now_s) < 0.1);
      const double stamp_s = 1.7e9 + 0.9995 * now_s - (now_s > 300 ? 5 : 0);
      QVERIFY(dated.ageS("odom", stamp_s, now_s) < 0.1 && dated.ageS("board", 1 + now_s, now_s) < 0.1);
      QCOMPARE(dated.ageS("frozen", 1.7e9, now_s), 0);
    }
    simulator.ageS("late", 173, 600);
    CAIRN_NEAR(simulator.ageS("late", 174, 600), 7, 0.1);
  }
};

const test::Registration<RosbridgeTest> kRosbridgeTest;

}  // namespace cairn::devices::rosbridge

#include "rosbridge_test.moc"
