#include "core/common/random.h"
#include "devices/kteam/kteam_codec.h"
#include "devices/nomad/nomad_codec.h"
#include "devices/pioneer/pioneer_codec.h"
#include "devices/rosbridge/rosbridge_codec.h"
#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class CodecsTest : public QObject {
  Q_OBJECT

  static std::string pioneerStatus() {
    return fromHex("FAFB21335C0000000004C80038FF7D0001000403000002 03930E04E803 0500000000 397A");
  }
  static std::string nomadState() {
    return fromHex(
        "01360007F3FFFFFFFFFFFFFF1415161718191A1B1C1D1E1F20212223000001"
        "8A016480840384036400328032800000000001E8030000FFF0035C");
  }
  static std::string noise(Random& random, size_t most) {
    std::string bytes(random.below(most), '\0');
    const std::string_view tempting = "\xFA\xFB\x01\x5C\x03,\n";
    for (char& byte : bytes)
      byte = random.chance(0.3) ? tempting[random.below(tempting.size())] : static_cast<char>(random.below(256));
    return bytes;
  }

 private Q_SLOTS:
  void pioneerCommandsMatchTheVendorsBytes() {
    using namespace pioneer;
    QCOMPARE(command(Op::kSync0), fromHex("FAFB03000000"));
    QCOMPARE(command(Op::kSync1), fromHex("FAFB03010001"));
    QCOMPARE(command(Op::kSync2), fromHex("FAFB03020002"));
    QCOMPARE(command(Op::kOpen, 1), fromHex("FAFB06013B0100023B"));
    QCOMPARE(command(Op::kEnable, 1), fromHex("FAFB06043B0100053B"));
    QCOMPARE(command(Op::kEnable, 0), fromHex("FAFB06043B0000043B"));
    QCOMPARE(command(Op::kSpeed, 200), fromHex("FAFB060B3BC800D33B"));
    QCOMPARE(command(Op::kSpeed, -200), fromHex("FAFB060B1BC800D31B"));
    QCOMPARE(command(Op::kTurn, 30), fromHex("FAFB06153B1E00333B"));
    QCOMPARE(command(Op::kTurn, -30), fromHex("FAFB06151B1E00331B"));
    QCOMPARE(command(Op::kSonar, 1), fromHex("FAFB061C3B01001D3B"));
    QCOMPARE(command(Op::kStop), fromHex("FAFB031D001D"));
    QCOMPARE(command(Op::kSetOrigin), fromHex("FAFB03070007"));
    QCOMPARE(command(Op::kEmergencyStop), fromHex("FAFB03370037"));
    QCOMPARE(command(Op::kClose, 1), fromHex("FAFB06023B0100033B"));
    QCOMPARE(encode(Greeting{"Demo", "Pioneer", "p2dx"}), fromHex("FAFB150244656D6F0050696F6E6565720070326478004297"));
  }

  void pioneerEmulatorTakesBothSpellingsOfWheelSpeeds() {
    for (const char* wheels : {"FAFB06201BFB041B1F", "FAFB06203B05FB2636"}) {
      Twin twin({});
      twin.emulator().advanceTo(1);
      twin.emulator().receive(0, "WMS2\r" +
                                     fromHex("FAFB03000000 FAFB03010001 FAFB03020002 FAFB03010001 FAFB06043B0100053B") +
                                     fromHex(wheels));
      QCOMPARE(twin.chassis().state().commanded.forward_m_per_s, 0.0);
      CAIRN_NEAR(twin.chassis().state().commanded.turn_rad_per_s, 0.56, 1e-9);
    }
  }

  void pioneerStatusIsDecoded() {
    using namespace pioneer;
    const std::string longer =
        fromHex("FAFB28335C0000000004C80038FF7D0001000403000002 03930E04E803 0500000000 7D000097FF0000 D1F6");
    for (const std::string& frame : {pioneerStatus(), longer}) {
      QCOMPARE(probeFrame(frame), frame.size());
      const Status status = decodeStatus(payloadOf(frame)).value();
      QVERIFY(status.x == 92 && status.y == 0 && status.left_mm_per_s == 200 && status.right_mm_per_s == -200);
      QVERIFY(status.right_stalled && !status.left_stalled && status.front_bumpers == 0 && status.battery_dv == 125);
      CAIRN_NEAR(degrees(status.heading * kHeadingStepRad), 90, 1e-9);
      QCOMPARE(status.sonars.at(0).number, 3);
      CAIRN_NEAR(status.sonars[0].range * factorsOf("P2DX")->range_mm, 1000, 0.5);
    }
    QCOMPARE(countsBetween(32'760, 92), 100);
    QCOMPARE(countsBetween(92, 32'760), -100);
  }

  void nomadRequestsMatchTheVendorsBytes() {
    using namespace nomad;
    QCOMPARE(maskRequest(true), fromHex("01090006FFFFFFFFFF01010D5C"));
    QCOMPARE(maskRequest(false), fromHex("01090006FFFFFFFFFF00000B5C"));
    QCOMPARE(frameOf(Type::kWatchdog, "\x02"), fromHex("0103001202185C"));
    QCOMPARE(sonarOrderRequest(15), fromHex("0113000F0F000102030405060708090A0B0C0D0E0FAA5C"));
    QCOMPARE(speedsRequest({0.254, radians(-5)}), fromHex("01080005640032803280D65C"));
    QCOMPARE(frameOf(Type::kAccelerations, signedWords({300, 300, 300})), fromHex("010800012C012C012C01915C"));
    QCOMPARE(frameOf(Type::kSetPosition, signedWords({0, 0})), fromHex("0106000C00000000135C"));
    QCOMPARE(frameOf(Type::kSetAngles, signedWords({0, 0})), fromHex("0106001E00000000255C"));
    QCOMPARE(frameOf(Type::kState), fromHex("010200070A5C"));
    QCOMPARE(frameOf(Type::kStop), fromHex("010200090C5C"));
    QCOMPARE(frameOf(Type::kLimp), fromHex("0102000A0D5C"));
    QCOMPARE(frameOf(Type::kZero), fromHex("0102000D105C"));
    QCOMPARE(frameOf(Type::kSonars), fromHex("01020014175C"));
  }

  void nomadStateIsDecoded() {
    QCOMPARE(nomad::probeFrame(nomadState()), nomadState().size());
    const nomad::State state = nomad::decodeState(nomad::dataOf(nomadState())).value();
    QVERIFY(state.sonars_inches[0] == 20 && state.sonars_inches[15] == 35 && state.bumpers == 1);
    QVERIFY(state.x == 394 && state.y == -100 && state.steering == 900 && state.turret == 900);
    QVERIFY(state.drive_speed == 100 && state.steering_speed == -50 && state.turret_speed == -50);
    CAIRN_NEAR(state.motorVolts(), 12.40, 0.005);
  }

  void kteamUnitsMatchTheWorkedExamples() {
    using namespace kteam;
    const Gearing khepera = Gearing::of({.robot = RobotKind::kKhepera});
    // Half a turn about the left wheel ends one track to the left.
    CAIRN_NEAR(khepera.movedBy({}, {0, kPi * 53 * 12}).position.y_m, 0.053, 1e-9);
    const Wheels speeds = khepera.speedsFor({0.1, 0});
    QCOMPARE(encode({'D', {speeds.left, speeds.right}}), "D,12,12\n");
    CAIRN_NEAR(Gearing::of({.robot = RobotKind::kKoala}).velocityOf(speeds).forward_m_per_s, 0.054, 1e-9);
    CAIRN_NEAR(degrees(khepera.movedBy({}, {-500, 500}).heading_rad), 90.1, 0.05);
    QCOMPARE(decodeLine("h,-500,500"), (Line{'h', {-500, 500}}));
    for (const char* text : {"Command not found", "z,Protocol error", "b,A-02", "h,1,", "D,l20000,l20000"})
      QVERIFY(!decodeLine(text));
    QVERIFY(rangeOfProximity(1023, 0.1) > 0 && rangeOfProximity(900, 0.1) < rangeOfProximity(100, 0.1));
  }

  void rosbridgeNullIsNoReading() {
    const QCborMap scan = rosbridge::parse(
        R"({"op":"publish","topic":"\/scan","msg":{"header":{"seq":1,"stamp":{"secs":1,"nsecs":2},"frame_id":"f"},)"
        R"("angle_min":-1.0,"angle_increment":0.5,"range_min":0.25,"range_max":8.0,"ranges":[1.5,null,0.10000000149011612]}})");
    QCOMPARE(scan.value("topic").toString(), "/scan");
    const auto laser =
        std::get<ros::LaserScan>(rosbridge::decodeMessage(ros::Kind::kLaserScan, scan.value("msg").toMap()).value());
    QVERIFY(laser.ranges_m[0] == 1.5F && std::isnan(laser.ranges_m[1]) && laser.ranges_m[2] == 0.1F);
    CAIRN_NEAR(laser.header.stamp_s, 1 + 2e-9, 1e-12);
    const auto range = std::get<ros::Range>(
        rosbridge::decodeMessage(ros::Kind::kRange,
                                 rosbridge::parse(R"({"header":{"stamp":{"sec":3,"nanosec":0}},"range":null})"))
            .value());
    QVERIFY(std::isnan(range.range_m) && range.header.stamp_s == 3);
    const auto image = rosbridge::decodeMessage(ros::Kind::kCompressedImage,
                                                rosbridge::parse(R"({"format":"jpeg","data":"\/9j\/2Q=="})"));
    QCOMPARE(std::get<ros::CompressedImage>(image.value()).data, fromHex("FFD8FFD9"));
    QVERIFY(!rosbridge::decodeTopics(rosbridge::parse(R"({"values":"Service does not exist","result":false})")));
    QVERIFY(!rosbridge::decodeMessage(ros::Kind::kOdometry, {}));
  }

  void rosbridgeCloudsAreUnpacked() {
    const QCborMap json =
        rosbridge::parse(R"({"point_step":12,"data":"AACAPwAAAEAAAAAA","fields":[{"name":"x","offset":4,"datatype":7},)"
                         R"({"name":"y","offset":0,"datatype":7},{"name":"z","offset":8,"datatype":7}]})");
    const auto cloud = std::get<ros::PointCloud>(rosbridge::decodeMessage(ros::Kind::kPointCloud2, json).value());
    QVERIFY(cloud.points.size() == 1 && cloud.points[0].x == 2 && cloud.points[0].y == 1);
  }

  void framesSurviveEverySplit() {
    for (const auto& [probe, frame] :
         {std::pair{&pioneer::probeFrame, pioneerStatus()}, {&nomad::probeFrame, nomadState()}}) {
      for (size_t split = 1; split < frame.size(); ++split) {
        FrameScanner scanner(probe);
        scanner.add(frame.substr(0, split));
        QVERIFY(!scanner.next());
        scanner.add(frame.substr(split));
        QCOMPARE(scanner.next(), frame);
        QCOMPARE(scanner.takeFaults(), 0);
      }
    }
  }

  void framesAreFoundInNoise() {
    Random random(7);
    for (const auto& [probe, frame] :
         {std::pair{&pioneer::probeFrame, pioneerStatus()}, {&nomad::probeFrame, nomadState()}}) {
      FrameScanner scanner(probe);
      int found = 0;
      for (int round = 0; round <= 500; ++round) {
        scanner.add(round < 500 ? noise(random, 40) + frame : std::string(300, '\0'));
        while (const auto next = scanner.next()) found += int{*next == frame};
      }
      QCOMPARE(found, 500);
      QVERIFY(scanner.takeFaults() > 400);
    }
  }

  void decodersTakeAnyBytes() {
    Random random(8);
    for (int round = 0; round < 3000; ++round) {
      const std::string bytes = "\x32" + noise(random, 70);
      if (const auto status = pioneer::decodeStatus(bytes)) QVERIFY(20 + 3 * status->sonars.size() <= bytes.size());
      QCOMPARE(nomad::decodeState(bytes).has_value(), bytes.size() == 48 || bytes.size() == 52);
      QVERIFY(!pioneer::decodeGreeting(bytes) && !rosbridge::parse(bytes.substr(1)).contains(QString("op")));
      if (const auto line = kteam::decodeLine(bytes)) QVERIFY(line->numbers.size() < bytes.size());
    }
  }
};

const test::Registration<CodecsTest> kCodecsTest;

}  // namespace cairn::devices

#include "codecs_test.moc"
