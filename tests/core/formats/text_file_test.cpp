#include <zlib.h>

#include <QRegularExpression>
#include <QStringEncoder>
#include <random>

#include "core/common/log_survey.h"
#include "core/formats/text/table_reader.h"
#include "tests/core/formats/log_text.h"

namespace cairn {

class TextFileTest : public QObject {
  Q_OBJECT

  static std::string gzipped(const std::string& text, int repeats = 1) {
    const test::Scratch scratch;
    gzFile file = gzopen(scratch.path("packed").c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    std::string members;
    for (const std::string member = scratch.read("packed"); repeats > 0; --repeats) members += member;
    return members;
  }

  static std::string longLog(int rows, const char* line_end = "\n") {
    std::string text = std::string("distance_m,range_0deg") + line_end;
    for (int i = 0; i < rows; ++i) text += fmt::format("{},{}{}", i / 8.0, 1 + i % 97 / 32.0, line_end);
    return text;
  }

  static bool isAnyHeading(const Heading&) { return true; }

 private Q_SLOTS:
  void linesSurviveTheBuffersEdges() {
    const QString expected = QString::fromStdString(longLog(150'000));
    for (const char* line_end : {"\r\n", "\r"})
      QVERIFY(test::plainOf(test::loadText(longLog(150'000, line_end))) == expected);
  }

  void unicodeTextIsReadByItsByteOrderMark() {
    // Long enough for a character of two units to fall on the edge of a block.
    QString text = "name\tx_m\r\n";
    for (int i = 0; i < 100'000; ++i) text += QString("Kü😀走\t%1\r\n").arg(i);
    for (const auto encoding : {QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
      const QByteArray bytes = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(text);
      const test::Scratch scratch;
      orThrow(writeFile(scratch.path("names.txt"), bytes.toStdString()));
      LineReader lines(scratch.path("names.txt"));
      TableReader table(lines, [](const Heading& heading) { return heading.stem == "name" || heading.stem == "x"; });
      int rows = 0;
      for (; table.next(); ++rows) QVERIFY(table.text(0) == "Kü😀走" && table.number({1}) == rows);
      QCOMPARE(rows, 100'000);
      CAIRN_NEAR(lines.shareRead(), 1, 1e-6);
    }
  }

  void filesThatLieBesideLogsAreCalledWhatTheyAre() {
    for (const auto& [text, kind] : {std::pair("%YAML:1.0\n---\nunwrapper:\n   inner: 0.\n", "settings for unwrapping"),
                                     {"%YAML:1.0\n---\nmetadata:\n   type: grid\n", "BoB robotics image database"},
                                     {"[LEFT_CAM_2K] \nfx=1400\n", "ZED"},
                                     {"#polynomial coefficients for the DIRECT mapping\n2 -100 0\n", "OCamCalib"},
                                     {"{\n  \"format\": \"cairn-world\",\n  \"version\": 1\n}\n", "a cairn-world file"},
                                     {"pair,side,record\n0,a,4\n0,a,5\n", "a table of 'pair', 'side', 'record'"},
                                     {"1 2 3\n4 5 6\n", "3 columns without a header"}}) {
      CAIRN_CONTAINS(test::failureOf(test::loadText(text)), kind);
    }
  }

  void numbersAreThoseOfTheStandardLibrary() {
    std::mt19937_64 random(1);
    std::vector<std::string> numbers;
    std::string text = "value\n";
    for (int i = 0; i < 20'000; ++i) {
      std::string digits = std::to_string(random()).substr(0, 1 + random() % 19);
      digits.insert(random() % (digits.size() + 1), ".");
      text += numbers.emplace_back((i % 3 == 0 ? "-" : "") + digits + (i % 50 == 0 ? "e-3" : "")) + "\n";
    }
    const test::Scratch scratch;
    LineReader lines(scratch.write("numbers", text));
    TableReader table(lines, isAnyHeading);
    for (const std::string& number : numbers) {
      QVERIFY(table.next());
      QVERIFY2(table.number({0}) == toNumber(number), number.c_str());
    }
  }

  void aPackedLogCutShortLoadsUpToTheCut() {
    const std::string packed = gzipped(longLog(5000));
    QCOMPARE(orThrow(test::loadText(packed)).log.size(), 5000U);
    const auto cut = test::loadText(packed.substr(0, packed.size() / 2));
    CAIRN_CONTAINS(test::notesOf(cut), "cut short");
    QVERIFY(cut->log.size() > 1000);
    QVERIFY(QString::fromStdString(longLog(5000)).startsWith(test::plainOf(cut)));
    std::string damaged = packed;
    damaged[damaged.size() - 6] ^= 1;
    CAIRN_CONTAINS(test::failureOf(test::loadText(damaged)), "packed data is damaged");
  }

  void bzip2IsRead() {
    const QByteArray packed = QByteArray::fromHex(
        "425a683931415926535990cfd238000008db800010000470000000aea31c0020002223462326690a1a698007da21f9198f3056075626b8"
        "a6f4502fe2ee48a70a121219fa4700");
    QCOMPARE(test::plainOf(test::loadText(packed.toStdString())), "distance_m,range_0deg\n0,1\n1,2\n");
  }

  void limitsAreKept() {
    CAIRN_CONTAINS(test::failureOf(test::loadText(longLog(2) + std::string(2 << 20, '1'))),
                   "line 4: longer than the limit");
    const std::string bomb = gzipped(longLog(2)) + gzipped(std::string(1 << 19, ' ') + '\n', 4000);
    CAIRN_CONTAINS(test::failureOf(test::loadText(bomb)), "500 times its size");
    std::string wide = "distance_m";
    for (int i = 0; i < 9000; ++i) wide += fmt::format(",range_{}deg", i / 100.0);
    CAIRN_CONTAINS(test::failureOf(test::loadText(wide)), "limit of 8192 sensors");
    CAIRN_CONTAINS(test::failureOf(test::loadText({"P\0K\0", 4})), "save it as CSV");
  }

  void loadingReportsProgressAndCanBeCancelled() {
    const test::Scratch scratch;
    const Path path = scratch.write("log.csv", longLog(5000));
    double last_share = 0;
    const Progress until_half([&](double share) { return (last_share = share) < 0.5; });
    QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = loadLog(path, {}, until_half));
    QVERIFY(last_share >= 0.5 && last_share < 0.7);
  }

  void namesStayTextAndComeBackUnchanged() {
    const std::vector<std::string> names = {"=1+1",  "+x",        "-door", "@home", "'=quoted",  "#1",
                                            " pad ", "a,\"b\";c", "Küche", "走廊",  "two\nlines"};
    std::vector<Table::Row> rows;
    for (const std::string& name : names) rows.push_back({name, 1.5});
    const std::string csv = toCsv(Table::of({"name", "x_m"}, rows));
    QVERIFY(!QString::fromStdString(csv).contains(QRegularExpression("\n\"?[=+@-]")));
    const test::Scratch scratch;
    LineReader lines(scratch.write("names.csv", csv));
    TableReader table(lines, [](const Heading& heading) { return heading.stem == "name" || heading.stem == "x"; });
    for (const std::string& name : names) {
      QVERIFY(table.next());
      QCOMPARE(table.text(0), name);
    }
  }

  void aSavedLogComesBackExactlyWhateverItsName() {
    std::mt19937 random(2);
    std::uniform_real_distribution<float> uniform(0, 6);
    RangeLog log(orThrow(loadLayout("pioneer")));
    std::vector<float> ranges_m(16);
    for (int i = 0; i < 200; ++i) {
      std::ranges::generate(ranges_m, [&] { return uniform(random); });
      log.append(ranges_m, Pose{{i / 7.0, uniform(random) / 99.0}, 0.1}, 1.7e9 + i / 3.0);
    }
    const test::Scratch scratch;
    const Path folder = scratch.path("Läufe 走廊 1");
    QVERIFY(makeFolder(folder) && saveLog(log, folder / "ranges.csv"));
    const RangeLog back = orThrow(loadLog(folder)).log;
    QCOMPARE(toCsv(toTable(back)), toCsv(toTable(log)));
    QCOMPARE(back.rig().sensors[3].mount.position, log.rig().sensors[3].mount.position);
    QCOMPARE(back.rig().reach_m, 5.0);
  }

  void whatIsSuspectIsReported() {
    std::string text = "time_s,distance_m,range_0deg,range_90deg\n";
    for (int i = 0; i < 100; ++i) {
      text +=
          fmt::format("{},{},{},\n", i == 40 ? 0 : i, i / 10.0 + (i >= 60 ? 50 : 0), i % 3 == 0 ? 9.99 : 1 + i / 100.0);
    }
    const RangeLog log = orThrow(test::loadText(text)).log;
    const QString report = QString::fromStdString(toCsv(describe(log, survey(log), {})));
    for (const char* line : {"records,100", "travel_m,9.8\n", "no_echo_m,9.99", "time runs backwards at record 40",
                             "odometry jumps at record 60", "never answer: range_90deg"}) {
      CAIRN_CONTAINS(report, line);
    }
  }

  void aRobotThatOnlyJittersHasNotMoved() {
    const auto standing =
        test::loadText("x_m,y_m,heading_deg,range_0deg\n0,0,0,1\n0.01,0,0,1\n0,0.01,0,1\n0.01,0,0,1\n");
    CAIRN_CONTAINS(test::failureOf(checkMoves(orThrow(standing).log)), "never moves. If it did, give");
    const auto leaping = test::loadText("distance,range_0deg\n0,1\n100,1\n200,1\n");
    CAIRN_CONTAINS(test::failureOf(checkMoves(orThrow(leaping).log)), "as in x_mm");
  }
};

const test::Registration<TextFileTest> kTextFileTest;

}  // namespace cairn

#include "text_file_test.moc"
