#include <QProcess>

#include "core/common/text.h"
#include "core/common/written_pose.h"
#include "core/formats/plan/plan_file.h"
#include "core/formats/text/qt_text.h"
#include "core/route/route_file.h"
#include "core/sim/plan_world.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::navigate {
namespace {

/// An emulated robot in a process of its own, and a command that drives it.
class Errand {
 public:
  Errand(const char* robot, const std::string& world, const char* start, const std::vector<std::string>& command) {
    const QString program = QCoreApplication::applicationDirPath() + "/cairn-cli";
    emulator_.start(program, {"emulate", "--robot", robot, "--world", toQt(world), "--start", start, "--truth",
                              toQt(scratch_.path("truth.csv"))});
    emulator_.waitForReadyRead();
    QStringList words;
    for (const std::string& word : command) words << toQt(word);
    words << "--robot" << robot << "--port" << emulator_.readLine().trimmed() << "--out" << toQt(scratch_.path("out"));
    command_.start(program, words);
  }
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  ~Errand() {
    emulator_.terminate();
    emulator_.waitForFinished();
  }

  test::Outcome finish() {
    command_.waitForFinished(200'000);
    return {command_.state() == QProcess::NotRunning ? command_.exitCode() : -1,
            command_.readAllStandardOutput().toStdString(), command_.readAllStandardError().toStdString()};
  }
  /// Rows of time, x, y, heading and touching.
  [[nodiscard]] std::vector<std::vector<double>> truth() const {
    std::vector<std::vector<double>> rows;
    for (const std::string& line : splitAt(scratch_.read("truth.csv"), "\n")) {
      if (const std::vector<double> row = toNumbers(line); row.size() == 5) rows.push_back(row);
    }
    return rows;
  }
  [[nodiscard]] Point place() const { return {truth().back()[1], truth().back()[2]}; }
  [[nodiscard]] bool hasTouched() const {
    return std::ranges::any_of(truth(), [](const auto& row) { return row[4] != 0; });
  }

 private:
  test::Scratch scratch_;
  QProcess emulator_;
  QProcess command_;
};

}  // namespace

/// The commands run side by side, in real time.
class DrivingCommandsTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;
  std::string map_ = scratch_.path("building.yaml");
  std::string route_ = scratch_.path("corridor.route");
  Point taught_end_;
  std::map<std::string, Errand> errands_;

  void begin(const std::string& name, const char* robot, const char* start, const std::vector<std::string>& command) {
    errands_.try_emplace(name, robot, map_, start, command);
  }

 private Q_SLOTS:
  void initTestCase() {
    const sim::World world = orThrow(sim::loadWorld("building"));
    orThrow(plan::saveRosMap(sim::planOf(world), map_));
    const route::Lesson lesson({.world = world, .way = {{6, 5.1}, {20, 5.1}}}, 2.5);
    orThrow(route::saveRoute(lesson.route, route_));
    taught_end_ = lesson.teacher.truths().back().position;
    const std::string marks = scratch_.write("marks.csv", "name,x_m,y_m\ndoor,7.1,3.9\n");
    begin("mark", "ros", "6,5.1,0", {"go", map_, "--to", "door", "--marks", marks, "--from", "6,5.1,0"});
    begin("round", "pioneer", "6,5.1,0", {"go", map_, "--to", "7,5.1", "--to", "8,5.3", "--from", "6,5.1,0"});
    begin("zone", "ros", "6,5.1,0", {"go", map_, "--to", "7,2", "--from", "6,5.1,0", "--keep-out", "6,3.5,8,4.2"});
    begin("unplaced", "pioneer", "6,5.1,0", {"go", map_, "--to", "9,5.1"});
    begin("repeat", "pioneer", "6,5.1,0", {"route", "repeat", route_, "--from", "start"});
    begin("astray", "pioneer", "22,14,180", {"route", "repeat", route_});
  }
  void cleanupTestCase() { errands_.clear(); }

  void goDrivesToAMark() {
    Errand& errand = errands_.at("mark");
    const test::Outcome outcome = errand.finish();
    QVERIFY2(outcome.exit_code == 0, outcome.err.c_str());
    QVERIFY(length(errand.place() - Point{7.1, 3.9}) < 0.15 && !errand.hasTouched());
  }

  void goDrivesARoundWithSonars() {
    Errand& errand = errands_.at("round");
    const test::Outcome outcome = errand.finish();
    QVERIFY2(outcome.exit_code == 0, outcome.err.c_str());
    CAIRN_CONTAINS(toQt(outcome.err), "has reached the place 7,5.1");
    QVERIFY(length(errand.place() - Point{8, 5.3}) < 0.2 && !errand.hasTouched());
  }

  void routeRepeatRunsToItsEnd() {
    Errand& errand = errands_.at("repeat");
    const test::Outcome outcome = errand.finish();
    QVERIFY2(outcome.exit_code == 0, outcome.err.c_str());
    QVERIFY(length(errand.place() - taught_end_) < 0.2 && !errand.hasTouched());
  }

  void nothingMovesOnAGuessOrTowardsAnUnreachableGoal() {
    for (const auto& [name, cause] :
         {std::pair{"zone", "no way to"}, {"unplaced", "cannot tell where"}, {"astray", "cannot tell where"}}) {
      Errand& errand = errands_.at(name);
      const test::Outcome outcome = errand.finish();
      QCOMPARE(outcome.exit_code, 1);
      CAIRN_CONTAINS(toQt(outcome.err), cause);
      QCOMPARE(errand.place(), (Point{errand.truth().front()[1], errand.truth().front()[2]}));
    }
  }

  void aWrongNameOrStartIsRefused() {
    const test::Outcome go =
        test::runProgram("cairn-cli", {"go", "building", "--to", "Attic", "--robot", "pioneer", "--port",
                                       scratch_.path("none"), "--out", scratch_.path("o")});
    QCOMPARE(go.exit_code, 1);
    CAIRN_CONTAINS(toQt(go.err), "Kitchen");
    const test::Outcome emulate =
        test::runProgram("cairn-cli", {"emulate", "--robot", "ros", "--world", map_, "--start", "10,6.2,0"});
    CAIRN_CONTAINS(toQt(emulate.err), "would stand in a wall");
  }

  void theExperimentGivesARowForEachKindOfSensors() {
    const test::Outcome outcome =
        test::runProgram("cairn-cli", {"experiment", "go", "--trips", "4", "--out", scratch_.path("go")});
    CAIRN_CONTAINS(toQt(outcome.out), "plan,sensors,trips,arrived,contacts,false_arrivals,path_ratio");
    CAIRN_CONTAINS(toQt(outcome.out), "building,laser,4,4,0,0,1.");
    CAIRN_CONTAINS(toQt(outcome.out), "building,sonar,4,4,0,0,1.");
  }
};

const test::Registration<DrivingCommandsTest> kDrivingCommandsTest;

}  // namespace cairn::navigate

#include "driving_commands_test.moc"
