#include "core/formats/plan/plan_file.h"

#include <QPainter>
#include <QPdfWriter>

#include "core/formats/picture.h"
#include "core/formats/plan/mark_file.h"
#include "core/formats/text/qt_text.h"
#include "tests/support/testing.h"

namespace cairn::plan {
namespace {

Result<PlanPicture> loadMapOf(const test::Scratch& scratch, const std::string& entries) {
  scratch.write("m.pgm", "P2\n3 2\n255\n0 128 255\n60 205 254\n");
  return loadPlan(scratch.write("m.yaml", "image: m.pgm\n" + entries));
}

QString greysOf(const QImage& image) {
  QStringList greys;
  for (int i = 0; i < image.width() * image.height(); ++i)
    greys << QString::number(qGray(image.pixel(i % image.width(), i / image.width())));
  return greys.join(' ');
}

}  // namespace

class PlanFileTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void rosMapHonoursOriginNegateAndThresholds() {
    const test::Scratch scratch;
    const std::string place = "resolution: 0.5\norigin: [1, 2, 1.5707963267948966]\n";
    const PlanPicture map = orThrow(loadMapOf(scratch, place + "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196"));
    QCOMPARE(greysOf(map.image), "0 205 254 0 205 254");
    CAIRN_NEAR(length(map.frame.toWorld({3, 2}) - Point{1, 3.5}), 0, 1e-9);
    CAIRN_CONTAINS(toQt(toCsv(describe(map))),
                   "width_m,1.5\nheight_m,1\norigin_x_m,1\norigin_y_m,2\norigin_yaw_deg,90\n");
    QCOMPARE(greysOf(orThrow(loadMapOf(scratch, place + "negate: true\noccupied_thresh: 0.9\nfree_thresh: 0.3")).image),
             "254 205 0 254 205 0");
  }

  void aMapFindsItsPictureBesideItAndTransparentCellsAreUnknown() {
    const test::Scratch scratch;
    QImage picture(3, 1, QImage::Format_ARGB32);
    for (int x = 0; x < 3; ++x)
      picture.setPixel(x, 0, std::array{0xFF000000U, 0x00FFFFFFU, 0xFFFFFFFFU}.at(static_cast<size_t>(x)));
    orThrow(saveImage(picture, scratch.path("m.png")));
    for (const std::string stale : {"/home/robot/maps/m.png", "maps/m.png", "C:\\maps\\m.png"}) {
      const Path path =
          scratch.write("m.yaml", "image: " + stale + "\nmode: scale\nresolution: 1\norigin: [0, 0, 0]\n");
      QCOMPARE(greysOf(orThrow(loadPlan(path)).image), "0 205 254");
    }
  }

  void aPhotographIsTurnedUprightWhateverItsName() {
    const test::Scratch scratch;
    QImage stored(40, 20, QImage::Format_RGB32);
    stored.fill(Qt::gray);
    orThrow(saveImage(stored, scratch.path("a.jpg")));
    // An EXIF block with one entry: orientation 6, a quarter turn clockwise.
    const std::string exif =
        QByteArray::fromHex("ffe10022457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000")
            .toStdString();
    const Path tagged = scratch.write("K\374che.jpg", scratch.read("a.jpg").insert(2, exif));
    QCOMPARE(orThrow(loadImage(tagged)).size(), QSize(20, 40));
    std::filesystem::remove(tagged);
  }

  void aFaultyMapNamesTheLineAndTheCause() {
    const test::Scratch scratch;
    CAIRN_CONTAINS(test::failureOf(loadMapOf(scratch, "resolution: 0\norigin: [0, 0, 0]")),
                   "m.yaml: line 2: resolution");
    CAIRN_CONTAINS(test::failureOf(loadMapOf(scratch, "resolution: 1\norigin: [0, 0]")),
                   "line 3: origin must be [x, y, yaw]");
    CAIRN_CONTAINS(test::failureOf(loadMapOf(scratch, "origin: [0, 0, 0]")), "'resolution'");
    CAIRN_CONTAINS(
        test::failureOf(loadPlan(scratch.write("n.yaml", "image: gone.pgm\nresolution: 1\norigin: [0,0,0]"))),
        "gone.pgm");
  }

  void aDrawnGridComesBackAsARosMap() {
    const test::Scratch scratch;
    const Grid grid{cv::Mat1b({1, 3}, {kOccupied, kUnknown, kFree}), {3, 1, 0.05, {{-1.5, 2}, 0}}};
    orThrow(saveRosMap(grid, scratch.path("my: map.yaml")));
    const PlanPicture map = orThrow(loadPlan(scratch.path("my: map.yaml")));
    QVERIFY(isRosMap(scratch.path("my: map.yaml")) && map.frame == grid.frame);
    QCOMPARE(greysOf(map.image), "0 205 254");
  }

  void picturesOfEachFormatOpenWithoutAScale() {
    const test::Scratch scratch;
    QImage image(40, 20, QImage::Format_RGB32);
    image.fill(Qt::gray);
    for (const char* name : {"a.png", "a.JPG", "a.pgm", "a.tiff"}) {
      orThrow(saveImage(image, scratch.path(name)));
      const PlanPicture picture = orThrow(loadPlan(scratch.path(name)));
      QVERIFY(!picture.has_scale && picture.image.size() == image.size());
    }
    CAIRN_CONTAINS(test::failureOf(loadPlan(scratch.write("huge.pgm", "P5\n30000 30000\n255\n"))), "limit");
  }

  void drawingsAreRenderedOnWhite() {
    const test::Scratch scratch;
    const auto is_dark_on_the_left = [](const QImage& image) {
      return qGray(image.pixel(image.width() / 10, 20)) < 10 && qGray(image.pixel(image.width() - 20, 20)) == 255;
    };
    const Path svg = scratch.write(
        "a.svg", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 200 20'><rect width='100' height='20'/></svg>");
    QVERIFY(is_dark_on_the_left(orThrow(loadPlan(svg)).image));
    {
      QPdfWriter pdf(toQt(scratch.path("a.pdf")));
      pdf.setPageSize(QPageSize(QSize(400, 40)));
      pdf.setPageMargins({});
      QPainter painter(&pdf);
      pdf.newPage();
      painter.fillRect(0, 0, pdf.width() / 2, pdf.height(), Qt::black);
    }
    QVERIFY(!is_dark_on_the_left(orThrow(loadPlan(scratch.path("a.pdf"))).image));
    QVERIFY(is_dark_on_the_left(orThrow(loadPlan(scratch.path("a.pdf"), 2)).image));
    CAIRN_CONTAINS(test::failureOf(loadPlan(scratch.path("a.pdf"), 3)), "no page 3");
  }

  void marksComeBackFromTheirTableWithTheirTextUnchanged() {
    const test::Scratch scratch;
    const Frame frame{100, 100, 0.1, {{-2, 3}, 0}};
    const std::vector<Mark> marks = {{0, {10, 20}, Mark::Kind::kMade, "=door, \"left\"", "Küche"},
                                     {0, {50, 60}, Mark::Kind::kRejected, "007", ""}};
    const Path file = scratch.write("marks.csv", toCsv(markTable(marks, frame)));
    QVERIFY(holdsMarks(file));
    QCOMPARE(toCsv(markTable(orThrow(loadMarks(file, frame)), frame)), scratch.read("marks.csv"));
    const auto german =
        orThrow(loadMarks(scratch.write("de.csv", "Marks\r\nY [cm];Name;X [cm]\r\n\r\n1100,0;Tür;-100,0\r\n"), frame));
    QCOMPARE(german.at(0).name, "Tür");
    CAIRN_NEAR(pixelsBetween(german[0].at, {10, 20}), 0, 1e-9);
    CAIRN_CONTAINS(test::failureOf(loadMarks(scratch.write("bad.csv", "name,x_m,y_m\na,1,2\nb,,2\n"), frame)),
                   "line 3");
  }
};

const test::Registration<PlanFileTest> kPlanFileTest;

}  // namespace cairn::plan

#include "plan_file_test.moc"
