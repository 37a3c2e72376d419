#include "core/formats/log/log_preview.h"
#include "tests/core/formats/log_text.h"

namespace cairn {

class TableLogTest : public QObject {
  Q_OBJECT

  static constexpr const char* kPlain =
      "time_s,x_m,y_m,heading_deg,range_-22.5deg,range_90deg\n"
      "0,1200.5,-2,90,1.25,\n"
      "0.5,1200.5,-1.5,90,1.5,3\n";

  static QString plain(std::string_view text, const LogOptions& options = {}) {
    return test::plainOf(test::loadText(text, options));
  }

 private Q_SLOTS:
  void howeverItIsSavedItReadsTheSame_data() {
    QTest::addColumn<QByteArray>("text");
    const auto with = [](const char* from, const char* to) { return QByteArray(kPlain).replace(from, to); };
    QTest::newRow("plain") << QByteArray(kPlain);
    QTest::newRow("German") << with(",", ";").replace('.', ',');
    QTest::newRow("tabs") << with(",", "\t");
    QTest::newRow("spaces") << with(",\n", ",nan\n").replace(",", "   ");
    QTest::newRow("padding") << with(",", " , ");
    QTest::newRow("mark and CRLF") << "\xEF\xBB\xBF" + with("\n", "\r\n");
    QTest::newRow("CR") << with("\n", "\r");
    QTest::newRow("no last line end") << QByteArray(kPlain).chopped(1);
    QTest::newRow("capitals") << QByteArray(kPlain).toUpper();
    QTest::newRow("quotes") << ('"' + with(",", "\",\"").replace("\n", "\"\n\"")).chopped(1);
    QTest::newRow("empty rows") << with("\n", "\n\n,,,,,\n");
    QTest::newRow("titles") << "Lab 3, time 12:30\n1,2\n\n" + QByteArray(kPlain);
    QTest::newRow("comments") << "# " + with("\n0.5", "\n# paused, for a, b, c, d, e\n0.5");
    QTest::newRow("separator at the end") << with("\n", ",\n");
    QTest::newRow("typographic minus") << with(",-", ",\u2212");
    QTest::newRow("thousands") << with("1200.5", "\"1,200.5\"");
    QTest::newRow("words for missing") << with(",\n", ",#N/A\n");
    QTest::newRow("order and extras") << QByteArray(
        "range_90deg,note,heading_deg,y_m,range_-22.5deg,x_m,time_s,battery\n"
        ",\"a,\n\"\"b\"\"\",90,-2,1.25,1200.5,0,12\n3,,90,-1.5,1.5,1200.5,0.5,11\n");
    QTest::newRow("units") << QByteArray(
        "Time (ms),X [mm],y_cm,heading [0.1 deg],range_-22.5deg_mm,range_90deg [cm]\n"
        "0,1200500,-200,900,1250,\n500,1200500,-150,900,1500,300\n");
    QTest::newRow("units below") << QByteArray(
        "time,x,y_m,yaw,range_-22.5deg,range_90deg\ns,m,m,rad,mm,-\n"
        "0,1200.5,-2,1.5707963267948966,1250,\n0.5,1200.5,-1.5,1.5707963267948966,1500,3\n");
    QTest::newRow("quaternion") << with("heading_deg", "qz,qw").replace(",90,", ",0.5,0.5,");
  }
  void howeverItIsSavedItReadsTheSame() {
    QFETCH(QByteArray, text);
    QCOMPARE(plain(text.toStdString()), kPlain);
  }

  void whatIsUnclearIsRefusedWithItsPlaceAndCause_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* text, const char* message) { QTest::newRow(message) << text << message; };
    row("", "the file is empty");
    row("Dear all,\nsee you soon.\n", "neither a ROS bag");
    row("camera:\n  size: 640 480\n  name: the left one of two\n  kind: fisheye lens, wide\n",
        "nor a table of range readings");
    row("distance_m,range_0deg\n", "no records follow");
    row("distance_m,range_0deg\n0,1\n1,far\n2,1\n", "line 3: column 'range_0deg': 'far' is not a number");
    row("distance_m,range_0deg\n0,1\n#DIV/0!,1\n2,1\n", "line 3: column 'distance_m'");
    row("distance_m,range_0deg\n0,1\n1,1,7\n2,1\n", "line 3: has 3 cells");
    row("distance_m,range_0deg\n0,\"1\n1,1\n", "line 2: a quote is opened");
    row("distance_m,range_0deg\n0.5,1\n1,\"1,234\"\n", "line 3: column 'range_0deg': '1,234' may have a decimal mark");
    row("distance_mm;range_0deg_mm\n0;870\n50;910\n99;1.234\n", "'1.234' may have a decimal mark or a thousands");
    row("distance_m,a,b\n0,1,2\n", "give a layout");
    row("range_0deg\n1\n2\n", "(--step) or a speed (--speed)");
    row("x,y,heading,range_0deg\n0,0,0,1\n", "degrees or radians");
    row("distance_m,range_0deg [kg]\n0,1\n", "'kg' is not a unit");
    row("distance_m [mm],range_0deg\n0,1\n", "'m and mm' is not a unit");
    row("x_m,x_mm,y_m,range_0deg\n0,0,0,1\n", "name the same thing");
    row("distance_m,range_0deg,range_0deg\n0,1,2\n", "two columns are named");
    row("distance_m,range_0deg,range_90\n0,1,2\n", "'range_90' states no bearing");
    row("distance_m,range_0deg\n0,1200\n1,1300\n2,1400\n", "half of the readings come to 1300 m");
    row("distance_m,range_0deg_mm\n0,1.2\n1,1.3\n2,1.4\n", "nine in ten readings");
    row("distance_m,range_0deg\n1e300,1\n", "beyond the limit");
    row("distance_m,range_0deg\n,1\n,2\n", "the log has no odometry. Give");
  }
  void whatIsUnclearIsRefusedWithItsPlaceAndCause() {
    QFETCH(QString, text);
    QFETCH(QString, message);
    CAIRN_CONTAINS(test::failureOf(test::loadText(text.toStdString())), message);
  }

  void oneColumnInAnotherUnitIsQuestionedAndANoEchoCodeIsNot() {
    std::string mixed = "distance_m,range_0deg,range_10deg,range_20deg\n";
    std::string coded = mixed;
    for (int i = 0; i < 10; ++i) {
      mixed += fmt::format("{0},1.{0},2.{0},150{0}\n", i);
      coded += fmt::format("{0},1.{0},65535,65535\n", i);
    }
    CAIRN_CONTAINS(plain(mixed), "readings of range_20deg");
    QVERIFY(test::loadText(coded));
  }

  void aRowOfTotalsIsLeftOutAndARowMerelySoNamedIsNot() {
    const std::string rows = "place,distance_m,range_0deg\na,1,2\nb,2,2.5\n";
    QCOMPARE(plain(rows + "Total,3,4.5\n,,\n"), plain(rows));
    QCOMPARE(plain(rows + "Total,3,1\n"), plain(rows) + "3,1\n");
  }

  void aStatedUnitIsBelieved() {
    const std::string text = "distance_m,range_0deg\n0,1200\n1,1300\n";
    QCOMPARE(plain(text, {.unit = LogOptions::Unit::kMillimetres}), "distance_m,range_0deg\n0,1.2\n1,1.3\n");
    QCOMPARE(plain(text, {.unit = LogOptions::Unit::kMetres}), QString::fromStdString(text));
  }

  void aStepOrASpeedStandsInForOdometry() {
    const std::string text = "time_s,range_0deg\n10,1\n12,2\n";
    QCOMPARE(plain(text, {.step_m = 0.25}), "time_s,distance_m,range_0deg\n10,0,1\n12,0.25,2\n");
    QCOMPARE(plain(text, {.speed_m_per_s = 0.25}), "time_s,distance_m,range_0deg\n10,0,1\n12,0.5,2\n");
    CAIRN_CONTAINS(plain("range_0deg\n1\n", {.speed_m_per_s = 1}), "no time to go with the speed");
  }

  void rowsWithoutOdometryLieBetweenTheirNeighbours() {
    const auto loaded = test::loadText("time_s,distance_m,range_0deg\n,,1\n7,1,2\n8,,3\n9,2,4\n10,,5\n");
    QCOMPARE(test::plainOf(loaded), "time_s,distance_m,range_0deg\n7,1,1\n7,1,2\n8,1.5,3\n9,2,4\n10,2,5\n");
    CAIRN_CONTAINS(test::notesOf(loaded), "lack odometry, the first being record 2");
  }

  void withoutHeadingsTheRobotFacesTheWayItMoves() {
    const auto loaded = test::loadText("x_m,y_m,range_0deg\n0,0,1\n0,1,1\n");
    CAIRN_NEAR(orThrow(loaded).log.pose(1).heading_rad, kPi / 2, 1e-12);
    CAIRN_CONTAINS(test::notesOf(loaded), "no heading column");
  }

  void aTableCutShortLoadsUpToTheCut() {
    const auto loaded = test::loadText(std::string(kPlain) + "1,1200.5,-1");
    QCOMPARE(test::plainOf(loaded), kPlain);
    CAIRN_CONTAINS(test::notesOf(loaded), "cut short in line 4");
  }

  void aLayoutTakesColumnsByNumberOrElseInOrder() {
    const LogOptions options{.layout = "pioneer-front", .step_m = 0.1};
    const auto first = [&](std::string_view text) { return orThrow(test::loadText(text, options)).log.rangesM(0)[0]; };
    QCOMPARE(first("s8,s7,s6,s5,s4,s3,s2,s1,volts\n1,1,1,1,1,1,1,2.5,12\n"), 2.5F);
    QCOMPARE(first("2.5,1,1,1,1,1,1,1,lap1\n3,1,1,1,1,1,1,1,lap1\n"), 2.5F);
    QCOMPARE(first("0,1,2,3,4,5,6,7\n2.5,1,1,1,1,1,1,1\n"), 2.5F);
    QCOMPARE(first("time,1,2,3,4,5,6,7,8\n0,2.5,1,1,1,1,1,1,1\n"), 2.5F);
    QCOMPARE(first("4 1 2027\n2.5 1 1 1 1 1 1 1\n3 1 1 1 1 1 1 1\n"), 2.5F);
    CAIRN_CONTAINS(plain("1,2,3\n", options), "has 8 sensors, and the table has 3");
  }

  void theBuiltInLayoutsHaveTheirSensors() {
    const std::map<std::string, size_t> counts = {{"nomad200", 16}, {"pioneer", 16}, {"rolland", 27},
                                                  {"khepera", 8},   {"koala", 16},   {"scitos", 24}};
    for (const auto& [name, count] : counts) QCOMPARE(orThrow(loadLayout(name)).sensors.size(), count);
    QVERIFY(orThrow(loadLayout("rolland")).approximate);
    CAIRN_CONTAINS(test::failureOf(loadLayout("rover")), "neither a file nor one of");
  }

  void twoFilesAreJoinedByTimeAndTheMappingIsSaved() {
    const test::Scratch scratch;
    const Path log = scratch.write("ranges.txt", "1000 7 1500\n1250 7 2500\n");
    scratch.write("poses.txt", "2000 4000 0 -1700\n1000 0 0 1700\n");
    LogOptions options{.columns = "time_ms,skip,range_45deg_mm",
                       .pose_file = "poses.txt",
                       .pose_columns = "time_ms,x_mm,y_mm,heading[0.1 deg]"};
    const QString joined = "time_s,x_m,y_m,heading_deg,range_45deg\n1,0,0,170,1.5\n1.25,1,0,175,2.5\n";
    QCOMPARE(test::plainOf(loadLog(log, options)), joined);
    QVERIFY(options.saveAsMapping(scratch.path("saved.json")));
    QCOMPARE(test::plainOf(loadLog(log, {.mapping = scratch.path("saved.json")})), joined);
    QCOMPARE(orThrow(loadLog(log, {.step_m = 2, .mapping = scratch.path("saved.json")})).log.lengthM(), 2.0);

    options.columns = "time_s,skip,range_45deg_mm";
    CAIRN_CONTAINS(test::failureOf(loadLog(log, options)), "Are both on one clock");
    options.columns = "time_ms,range*3";
    CAIRN_CONTAINS(test::failureOf(loadLog(log, options)), "4 columns are listed, and the table has 3");
    options.columns = "range*99999999999";
    CAIRN_CONTAINS(test::failureOf(loadLog(log, options)), "needs a count");
  }

  void rostopicTablesGiveAnglesNanosecondsAndQuaternions() {
    const test::Scratch scratch;
    const Path scans = scratch.write(
        "scan.csv",
        "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.angle_min,field.angle_max,"
        "field.angle_increment,field.time_increment,field.scan_time,field.range_min,field.range_max,field.ranges0,"
        "field.ranges1,field.ranges2,field.intensities0\n"
        "5900000000,1,5500000000,laser,-0.5,0.5,0.5,0,0.1,0.25,8,1.5,inf,0.125,300\n");
    scratch.write("odom.csv",
                  "%time,field.header.stamp,field.child_frame_id,field.pose.pose.position.x,field.pose.pose.position.y,"
                  "field.pose.pose.position.z,field.pose.pose.orientation.x,field.pose.pose.orientation.y,"
                  "field.pose.pose.orientation.z,field.pose.pose.orientation.w,field.twist.twist.linear.x\n"
                  "5000000000,0,base,0,2,0,0,0,0.6,0.8,9\n6000000000,0,base,1,2,0,0,0,0.6,0.8,9\n");
    const RangeLog log = orThrow(loadLog(scans, {.pose_file = "odom.csv"})).log;
    QCOMPARE(log.timesS()[0], 5.5);
    QCOMPARE(log.pose(0).position, (Point{0.5, 2}));
    CAIRN_NEAR(log.pose(0).heading_rad, 2 * std::atan(0.75), 1e-12);
    CAIRN_NEAR(log.rig().sensors.at(2).mount.heading_rad, 0.5, 1e-6);
    QVERIFY(log.rangesM(0)[0] == 1.5F && std::isnan(log.rangesM(0)[1]) && std::isnan(log.rangesM(0)[2]));
  }

  void timesSince1970NeedNoUnit() {
    for (const char* stamp : {"1700000000.5", "1700000000500", "1700000000500000", "1700000000500000000"}) {
      const auto loaded = test::loadText(fmt::format("timestamp,distance_m,range_0deg\n{},0,1\n", stamp));
      CAIRN_NEAR(orThrow(loaded).log.timesS()[0], 1700000000.5, 1e-6);
    }
  }

  void aPreviewShowsRowsAndGuessesOnlyThatNumbersAreRanges() {
    const test::Scratch scratch;
    const auto table = std::get<TablePreview>(orThrow(previewLog(scratch.write("a", "1,5;2,5;left\n3,5;4,5;right\n"))));
    QCOMPARE(table.rows.at(1), (std::vector<std::string>{"3,5", "4,5", "right"}));
    QCOMPARE(table.uses.at(0).heading(), "range");
    QCOMPARE(table.uses.at(2).heading(), "skip");
  }
};

const test::Registration<TableLogTest> kTableLogTest;

}  // namespace cairn

#include "table_log_test.moc"
