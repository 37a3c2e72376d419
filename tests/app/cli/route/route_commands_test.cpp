#include "core/common/text.h"
#include "core/formats/log/log_file.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {
namespace {

test::Outcome cli(const std::vector<std::string>& arguments) { return test::runProgram("cairn-cli", arguments); }

}  // namespace

class RouteCommandsTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;
  std::string taught_ = scratch_.path("taught.csv");
  std::string driven_ = scratch_.path("driven.csv");
  std::string route_ = scratch_.path("wing.route");
  size_t records_ = 0;

 private Q_SLOTS:
  void initTestCase() {
    const Lesson lesson(Site::wing(15, 3), 15, {.laser = true});
    const Rover rover = lesson.driven(lesson.site.withBoxMoved(0), 1, 11);
    records_ = rover.truths().size();
    orThrow(saveLog(lesson.teacher.drive().log, taught_));
    orThrow(saveLog(rover.drive().log, driven_));
    QCOMPARE(cli({"route", "teach", taught_, "--out", route_, "--mark", "=SUM(1)=8"}).exit_code, 0);
  }

  void followGivesARowForEachRecord() {
    const test::Outcome outcome = cli({"route", "follow", route_, driven_});
    QCOMPARE(outcome.exit_code, 0);
    const auto lines = splitAt(outcome.out, "\n");
    QCOMPARE(lines.size(), records_ + 1);
    QVERIFY(lines[0].starts_with("record,taught_record,route_m,status,"));
    CAIRN_CONTAINS(QString::fromStdString(lines.back()), ",located,");
    QCOMPARE(QString::fromStdString(outcome.out).count(",'=SUM(1)"), 1);
  }

  void followListsChanges() {
    CAIRN_CONTAINS(QString::fromStdString(cli({"route", "follow", route_, driven_, "--changes"}).out), "appeared");
  }

  void infoDescribesARoute() { CAIRN_CONTAINS(QString::fromStdString(cli({"info", route_}).out), "route (simulated)"); }

  void badInputIsNamedAndLosesNothing() {
    const std::string before = scratch_.read("wing.route");
    const test::Outcome swapped = cli({"route", "follow", driven_, route_});
    QCOMPARE(swapped.exit_code, 1);
    CAIRN_CONTAINS(QString::fromStdString(swapped.err), "driven.csv: this is not a route");
    QCOMPARE(cli({"route", "teach", taught_, "--out", route_, "--mark", "door"}).exit_code, 2);
    QCOMPARE(cli({"route", "teach", taught_, "--out", route_, "--mark", "door=99"}).exit_code, 1);
    QVERIFY(scratch_.read("wing.route") == before);
  }

  void theExperimentWritesItsTables() {
    const test::Outcome outcome = cli({"experiment", "route", "--out", scratch_.path("trials"), "--trials", "1",
                                       "--length", "20", "--sensors", "laser"});
    CAIRN_CONTAINS(QString::fromStdString(outcome.out), "\nlaser,1,1,");
    CAIRN_CONTAINS(QString::fromStdString(scratch_.read("trials/trials.csv")), "has reached the end");
  }
};

const test::Registration<RouteCommandsTest> kRouteCommandsTest;

}  // namespace cairn::route

#include "route_commands_test.moc"
