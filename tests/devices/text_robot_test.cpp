#include "core/formats/log/log_options.h"
#include "devices/text/text_codec.h"
#include "tests/devices/scripted_board.h"
#include "tests/support/testing.h"

namespace cairn::devices::text {

class TextRobotTest : public QObject {
  Q_OBJECT

  static constexpr const char* kHeader = "time_ms,x_mm,y_mm,heading_deg,range_90deg,range_0deg,range_-90deg,ack\r\n";

 private Q_SLOTS:
  void theDocumentedLinesMeanWhatTheySay() {
    ScriptedBoard board;
    board.print("\xff\xfe boot 1.2, rst cause:2\r\n", 2.5);
    QVERIFY(board.heard.starts_with("?\n") && board.heard.find('V') == std::string::npos);
    board.print(kHeader + std::string("# a remark\n1200,35,0,0.4,0.81,inf,0.95,17\n"));
    const RangeLog log = board.state().log;
    QCOMPARE(log.size(), 1U);
    QVERIFY(log.rangesM(0)[0] == 0.81F && isNoEcho(log.rangesM(0)[1]) && log.rangesM(0)[2] == 0.95F);
    CAIRN_NEAR(log.pose(0).position.x_m, 0.035, 1e-9);
    CAIRN_NEAR(degrees(log.pose(0).heading_rad), 0.4, 1e-9);
    QVERIFY(log.rig().reach_m == 4 && board.state().identity.body == Body::round(0.15));
    QCOMPARE(log.rig().sensors[2].mount, (Pose{{}, radians(-90)}));
    // The number that the board showed at the start is from an earlier connection.
    QVERIFY(!board.session->arm() && board.heard.ends_with("V 0.000 0.0 18\n"));
    board.print("1250,35,0,0.4,,0,0.95,18\n", 0);
    QVERIFY(isUnknown(board.state().log.rangesM(1)[0]) && isUnknown(board.state().log.rangesM(1)[1]));
    QVERIFY(board.session->arm());
    board.session->submit({{0.2, radians(-15)}, Source::kHand, board.now_s});
    board.print("");
    QVERIFY(board.heard.ends_with("V 0.200 -15.0 19\n"));
  }

  void withoutAckItIsWatchedButNeverCommanded() {
    ScriptedBoard board;
    board.print("x_m,y_m,heading_deg,range_0deg_cm\n");
    for (int i = 0; i < 9; ++i) board.print("0,0,0,81\n");
    CAIRN_CONTAINS(test::failureOf(board.session->arm()), "no ack column");
    board.session->disarm();
    QVERIFY(board.state().log.rangesM(8)[0] == 0.81F && board.heard.find('V') == std::string::npos);
  }

  void aBoardThatOnlyPrintsIsASensor_data() {
    QTest::addColumn<QString>("line");
    for (const char* line :
         {"L:80 F:250 R:95", "L: 80, F: 250, R: 95", "80 250  95 ", "80,250,95,", "80\t250\t95", "l=80;f=250;r=95"})
      QTest::newRow(line) << line;
  }
  void aBoardThatOnlyPrintsIsASensor() {
    QFETCH(QString, line);
    const test::Scratch scratch;
    const LogOptions options{
        .step_m = 0.1, .columns = "range_90deg,range_0deg,range_-90deg", .unit = LogOptions::Unit::kCentimetres};
    orThrow(options.saveAsMapping(scratch.path("board.json")));
    ScriptedBoard board({.mapping = scratch.path("board.json")});
    board.print("0 250 95\r\n");
    for (int i = 0; i < 5; ++i) board.print(line.toStdString() + "\r\n");
    const RangeLog log = board.state().log;
    QVERIFY(log.size() == 5 && !log.hasPoses() && board.heard.empty());
    QVERIFY(std::ranges::equal(log.rangesM(0), std::array{0.8F, 2.5F, 0.95F}));
    CAIRN_NEAR(log.lengthM(), 0.4, 1e-9);
  }

  void whatCannotBeReadIsRefusedWithItsCause() {
    const auto failure_of = [](const std::string& line, const RobotSettings& settings = {}) {
      ScriptedBoard board(settings);
      for (int i = 0; i < 110 && board.state().failure.empty(); ++i) board.print(line + '\n');
      return QString::fromStdString(board.state().failure);
    };
    CAIRN_CONTAINS(failure_of("L:80 F:250"), "say what each value is");
    CAIRN_CONTAINS(failure_of("80 250", {.columns = "range_0deg_cm"}), "does not fit its columns");
    CAIRN_CONTAINS(failure_of("x_mm,y_mm,heading,ack"), "needs a unit such as _deg");
    CAIRN_CONTAINS(failure_of("sonar_1,ack"), "does not say where its sensor points");
    CAIRN_CONTAINS(failure_of("range_0deg,ack", {.layout = "koala"}), "the layout has 16 sensors");
  }

  void aLayoutPlacesTheSensorsByTheirBearings() {
    const Rig layout{.sensors = {{"right", {{0, -0.1}, radians(-90)}}, {"front", {{0.1, 0}, 0}}}};
    const Columns columns(headerIn("range_0deg,range_-90deg").value(), layout);
    QVERIFY(columns.read("1,2").value().ranges_m == (std::vector{2.0F, 1.0F}) && columns.rig() == layout);
  }

  void aSpoiledPoseAndARestartLeaveTheOdometryWhole() {
    ScriptedBoard board;
    board.print(kHeader);
    const auto print = [&](int time_ms, int x_mm) { board.print(fmt::format("{},{},0,0,1,1,1,0\n", time_ms, x_mm)); };
    for (int i = 0; i < 10; ++i) print(9000 + 50 * i, i == 5 ? 250 : 1200 + 10 * i);
    QCOMPARE(board.state().health.bad_packets, 1);
    board.print(kHeader);
    for (int i = 0; i < 10; ++i) print(50 * i, 10 * i);
    CAIRN_NEAR(board.state().telemetry->odometry.position.x_m, 1.29 + 0.09, 1e-6);
    CAIRN_NEAR(board.state().telemetry->velocity.forward_m_per_s, 0.2, 1e-6);
    CAIRN_NEAR(board.state().log.lengthM(), 0.18, 1e-6);
  }
};

const test::Registration<TextRobotTest> kTextRobotTest;

}  // namespace cairn::devices::text

#include "text_robot_test.moc"
