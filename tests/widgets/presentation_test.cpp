#include <QPainter>

#include "tests/support/testing.h"
#include "widgets/labels.h"
#include "widgets/table_view.h"

namespace cairn {

class PresentationTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aTableIsSetForPeopleAndExportedForPrograms() {
    TableView view("table");
    view.setTable(Table::of({"x_m", "heading_deg", "landmarks_per_m", "turn_deg_per_m", "lmc_chance"},
                            {{1.25, 3, 0.5, 1e-9, "a"}, {-2.0, 4, 0.125, 2.5, Cell()}}));
    QStringList shown;
    for (int column = 0; column < 5; ++column) {
      shown << view.model()->headerData(column, Qt::Horizontal).toString() + ": " +
                   view.model()->index(1, column).data().toString();
    }
    QCOMPARE(shown, QStringList({"x (m): -2.00", "Heading (deg): 4", "Landmarks per m: 0.125", "Turn (deg/m): 2.5",
                                 "LMC chance: "}));
    QVERIFY(toCsv(view.table()).starts_with("x_m,heading_deg,"));
  }

  void labelsGiveWayToEachOtherAndToSymbols() {
    QImage image(400, 200, QImage::Format_RGB32);
    image.fill(Qt::red);
    QPainter painter(&image);
    Labels labels(painter, image.rect(), Theme());
    labels.keepClear({220, 92}, 6);
    int placed = 0;
    while (placed < 10 && labels.tryBeside({200, 100}, "Door 1")) ++placed;
    QCOMPARE(placed, 3);
    QCOMPARE(image.pixelColor(220, 92), QColor(Qt::red));
    QVERIFY(!labels.tryAt({395, 100}, "Door 2"));
  }
};
const test::Registration<PresentationTest> kPresentationTest;

}  // namespace cairn

#include "presentation_test.moc"
