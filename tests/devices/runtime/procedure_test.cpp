#include "devices/runtime/procedure.h"

#include <cstring>
#include <opencv2/core.hpp>

#include "core/formats/log/log_file.h"
#include "core/formats/picture.h"
#include "core/navigate/pilots.h"
#include "core/range/analysis.h"
#include "devices/runtime/recorder.h"
#include "tests/devices/test_bench.h"
#include "tests/support/testing.h"

namespace cairn::devices {

/// Procedures and recordings, with the robot on a made-up clock.
class ProcedureTest : public QObject {
  Q_OBJECT

  using Watcher = std::function<void(const Procedure::Step&)>;

  static std::optional<Ending> fly(TestBench& bench, std::unique_ptr<Pilot> pilot, double duration_s,
                                   const Watcher& watch = {}) {
    Procedure procedure("test", std::move(pilot));
    FrameFeed feed;
    for (const double end_s = bench.now_s + duration_s; bench.now_s < end_s;) {
      feed.publish({.time_s = bench.now_s - bench.state().started_s, .odometry = bench.state().telemetry->odometry});
      const Procedure::Step step = procedure.step(bench.state(), {}, feed, bench.now_s);
      if (watch) watch(step);
      bench.drive(step.velocity, Source::kAutomatic, 0.05);
      if (step.ending) return step.ending;
    }
    return std::nullopt;
  }

  static void addRobots() {
    QTest::addColumn<RobotKind>("robot");
    for (const RobotTraits& traits : allRobots()) QTest::newRow(traits.name.c_str()) << traits.kind;
  }

 private Q_SLOTS:
  void aWallIsFollowedToTheEndOfTheCorridor_data() { addRobots(); }
  void aWallIsFollowedToTheEndOfTheCorridor() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    const Pose start = bench.twin.chassis().state().truth;
    bench.twin.chassis().place({start.position, radians(2)});
    QVERIFY(bench.connectAndArm());
    const auto ending = fly(bench, makeWallPilot(), 200);
    const Pose end = bench.twin.chassis().state().truth;
    const double scale = traitsOf(robot).world_scale;
    QVERIFY2(ending && ending->kind == Ending::Kind::kBlocked, ending ? ending->text.c_str() : "no ending");
    CAIRN_NEAR(end.position.x_m / scale, 16, 0.8);
    CAIRN_NEAR(end.position.y_m / scale, start.position.y_m / scale, 0.1);
  }

  void picturesAreTakenEachTenCentimetres_data() { addRobots(); }
  void picturesAreTakenEachTenCentimetres() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    QVERIFY(bench.connectAndArm());
    std::vector<double> places_m;
    fly(bench, makeSteppingPilot(0.1, 0.5, Steering::Action::kPicture), 15, [&](const Procedure::Step& step) {
      if (step.picture) places_m.push_back(step.picture->odometry->position.x_m);
    });
    QVERIFY(places_m.size() >= 6);
    for (size_t i = 0; i < places_m.size(); ++i) CAIRN_NEAR(places_m[i], 0.1 * static_cast<double>(i), 0.006);
  }

  void aBlindDriveIsRefusedHoweverShort() {
    TestBench bench({.rear_sonars = false});
    QVERIFY(bench.connectAndArm());
    QCOMPARE(fly(bench, makeStraightPilot(-0.1, 0.3), 5).value().kind, Ending::Kind::kRefused);
  }

  void aScanTakesAPictureAtEachGaze() {
    const std::deque<Gaze> gazes = scanGazes({}, radians(50));
    QCOMPARE(gazes.size(), 7U * 3U);
    Procedure scan("scan", gazes);
    FrameFeed feed;
    size_t pictures = 0;
    Procedure::Step step;
    for (int tick = 0; !step.ending && tick < 1000; ++tick) {
      feed.publish({.time_s = 0.05 * tick});
      step = scan.step({}, {.connected = true}, feed, 0.05 * tick);
      pictures += size_t{step.picture.has_value()};
    }
    QVERIFY(pictures == gazes.size() && step.aim == Gaze());
  }

  void aClickBecomesAGaze() {
    const Gaze edge = gazeAt({0.1, 0.2, 0}, {0, 50}, {200, 100}, radians(60));
    CAIRN_NEAR(edge.right_pan_rad, 0.2 + radians(30), 1e-9);
    CAIRN_NEAR(gazeAt({0, 0, 0.1}, {100, 0}, {200, 200}, radians(60)).tilt_rad, 0.1 + radians(30), 1e-9);
  }

  void aRecordingReplaysToTheSameLandmarks_data() { addRobots(); }
  void aRecordingReplaysToTheSameLandmarks() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    QVERIFY(bench.connectAndArm());
    const test::Scratch scratch;
    std::mutex mutex;
    RangeLog live = bench.state().log;
    Recorder recorder(scratch.path(), [&] {
      const std::scoped_lock lock(mutex);
      return live;
    });
    QVERIFY(eventually([&] { return isPresent(scratch.path("ranges.csv")); }));
    fly(bench, makeWallPilot(), 35, [&](const Procedure::Step&) {
      const std::scoped_lock lock(mutex);
      live = bench.state().log;
    });
    QVERIFY(recorder.finish());

    const RangeLog replayed = orThrow(loadLog(scratch.path("ranges.csv"))).log;
    QVERIFY(replayed.size() == live.size() && replayed.rig().simulated);
    for (size_t record = 0; record < live.size(); ++record) {
      QVERIFY(replayed.pose(record) == live.pose(record) && replayed.timesS()[record] == live.timesS()[record]);
      QVERIFY(std::memcmp(replayed.rangesM(record).data(), live.rangesM(record).data(),
                          live.rangesM(record).size_bytes()) == 0);
    }
    const auto landmarks = [](const RangeLog& log) {
      return toCsv(range::landmarkTable(orThrow(range::analyse(log, {}))));
    };
    QCOMPARE(landmarks(replayed), landmarks(live));
    QVERIFY(robot != RobotKind::kPioneer || std::ranges::count(landmarks(live), '\n') > 2);
  }

  void picturesMarksAndSamplesAreKept() {
    TestBench bench({});
    QVERIFY(bench.connect());
    const test::Scratch scratch;
    Recorder recorder(scratch.path(), [log = bench.state().log] { return log; });
    const cv::Mat3b picture(4, 6, cv::Vec3b(1, 2, 3));
    for (int i = 0; i < 9; ++i) recorder.addFrame(Recorder::Album::kFrames, {.picture = picture, .right = picture});
    recorder.addFrame(Recorder::Album::kImages, {.picture = picture, .odometry = Pose{{1.5, 2}, 0}});
    recorder.addMark(3, "=door");
    recorder.addSample(2);
    QVERIFY(recorder.finish());
    QCOMPARE(std::ranges::count(scratch.read("frames.csv"), '\n'), 10);
    CAIRN_CONTAINS(QString::fromStdString(scratch.read("images.csv")), "\npictures/000010.png,1.5,2,0,");
    CAIRN_CONTAINS(QString::fromStdString(scratch.read("marks.csv")), "\n'=door,3,");
    QCOMPARE(cv::norm(orThrow(loadPicture(scratch.path("pictures/right/000009.png"))), picture), 0.0);
    QCOMPARE(orThrow(loadLog(scratch.path("samples.csv"))).log.size(), 1U);
    CAIRN_CONTAINS(test::failureOf(guarded([&] { const Recorder again(scratch.path(), {}); })),
                   "already holds a recording");
  }

  void whatIsTooMuchToPackInTimeIsWrittenAsItIs() {
    const test::Scratch scratch;
    Recorder recorder(scratch.path(), [] { return RangeLog(); });
    cv::Mat3b pair(700, 2002);
    cv::randu(pair, 0, 256);
    const cv::Mat right = pair.colRange(1001, 2002);
    recorder.addFrame(Recorder::Album::kFrames, {.picture = pair.colRange(0, 1001), .right = right});
    QVERIFY(recorder.finish());
    CAIRN_CONTAINS(QString::fromStdString(scratch.read("frames.csv")), ",pictures/right/000001.ppm,");
    QCOMPARE(cv::norm(orThrow(loadPicture(scratch.path("pictures/right/000001.ppm"))), right), 0.0);
  }

  void aFullDiskEndsTheRecordingWithAMessage() {
    TestBench bench({});
    QVERIFY(bench.connect());
    const test::Scratch scratch;
    Recorder recorder(scratch.path(), [log = bench.state().log] { return log; });
    std::filesystem::create_symlink("/dev/full", scratch.path("marks.csv"));
    recorder.addMark(0, "here");
    QVERIFY(eventually([&] { return !recorder.failure().empty(); }));
    CAIRN_CONTAINS(test::failureOf(recorder.finish()), "no space left");
    QCOMPARE(orThrow(loadLog(scratch.path("ranges.csv"))).log.size(), bench.state().log.size());
  }
};

const test::Registration<ProcedureTest> kProcedureTest;

}  // namespace cairn::devices

#include "procedure_test.moc"
