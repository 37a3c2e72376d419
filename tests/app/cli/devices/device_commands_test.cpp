#include <sys/resource.h>

#include <QProcess>
#include <csignal>
#include <list>

#include "core/formats/log/log_file.h"
#include "core/formats/text/qt_text.h"
#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

/// The programs run side by side, as they mostly wait.
class DeviceCommandsTest : public QObject {
  Q_OBJECT

  static void start(QProcess& process, const QStringList& words) {
    process.start(QCoreApplication::applicationDirPath() + "/cairn-cli", words);
  }
  static QStringList driveWords(RobotKind robot, const std::string& port, const char* speed, const char* seconds,
                                const Path& out) {
    return {
        "drive", "--robot", toQt(traitsOf(robot).name), "--port", toQt(port), "--speed", speed, "--seconds", seconds,
        "--out", toQt(out)};
  }

  struct Drive {
    explicit Drive(const TwinOptions& options, const char* speed = "0.1", rlim_t most_file_bytes = RLIM_INFINITY)
        : twin(options) {
      process.setChildProcessModifier([=] {
        const rlimit no_core{0, 0};
        const rlimit files{most_file_bytes, most_file_bytes};
        setrlimit(RLIMIT_CORE, &no_core);
        setrlimit(RLIMIT_FSIZE, &files);
      });
      start(process, driveWords(options.robot, server.port(), speed, "600", scratch.path()));
    }
    bool send(int signal) {
      return process.processId() > 0 && kill(static_cast<pid_t>(process.processId()), signal) == 0;
    }
    QString failure() {
      return process.waitForFinished() && process.exitCode() == 1 ? process.readAllStandardError() : "";
    }

    test::Scratch scratch;
    TappedTwin twin;
    EmulatorServer server{twin, twin.transport()};
    QProcess process;
  };

  // These take a while to get anywhere, so they run behind the first tests.
  Drive killed_{{RobotKind::kPioneer}};
  Drive blind_{{.rear_sonars = false}, "-0.1"};
  Drive unknown_{{.subclass = "amigo"}};
  Drive full_{{RobotKind::kKoala}, "0.1", 4000};

 private Q_SLOTS:
  void everyRobotIsEmulatedAndDriven() {
    const test::Scratch scratch;
    std::vector<QProcess> emulators(allRobots().size());
    std::vector<QProcess> drives(allRobots().size());
    for (size_t i = 0; i < drives.size(); ++i) {
      const RobotTraits& traits = allRobots()[i];
      start(emulators[i], {"emulate", "--robot", toQt(traits.name)});
      QVERIFY(emulators[i].waitForReadyRead());
      const std::string port = emulators[i].readLine().trimmed().toStdString();
      start(drives[i], driveWords(traits.kind, port, "0.1", "1", scratch.path(traits.name)));
    }
    for (size_t i = 0; i < drives.size(); ++i) {
      QVERIFY2(drives[i].waitForFinished() && drives[i].exitCode() == 0, drives[i].readAllStandardError());
      const RangeLog log = orThrow(loadLog(scratch.path(allRobots()[i].name) / "ranges.csv")).log;
      QVERIFY(log.rig().simulated && log.lengthM() > 0.02 && log.lengthM() < 0.3);
      emulators[i].terminate();
      QVERIFY(emulators[i].waitForFinished());
    }
  }

  void signalsStopEveryRobot() {
    std::list<std::pair<int, Drive>> drives;
    const auto add = [&](int signal, RobotKind robot) {
      drives.emplace_back(std::piecewise_construct, std::tuple(signal), std::tuple(TwinOptions{robot}));
    };
    for (const RobotKind robot :
         {RobotKind::kPioneer, RobotKind::kNomad200, RobotKind::kKhepera, RobotKind::kKoala, RobotKind::kRos}) {
      for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGKILL}) add(signal, robot);
    }
    for (const int signal : {SIGTSTP, SIGABRT}) add(signal, RobotKind::kKhepera);
    add(SIGSEGV, RobotKind::kRos);
    for (auto& [signal, drive] : drives) {
      TappedTwin& twin = drive.twin;
      QVERIFY(eventually([&] { return twin.isToldToMove(); }));
      twin.forget();
      QVERIFY(drive.send(signal));
    }
    for (auto& [signal, drive] : drives) {
      TappedTwin& twin = drive.twin;
      QVERIFY2(eventually([&] { return twin.wasStopped(); }), strsignal(signal));
      if (signal == SIGTSTP) drive.process.kill();
      QVERIFY(drive.process.waitForFinished() && !twin.isToldToMove());
      QVERIFY(signal == SIGTSTP || signal == SIGABRT || signal == SIGKILL || signal == SIGSEGV ||
              loadLog(drive.scratch.path("ranges.csv")));
    }
  }

  void wiFiIsNoFailureButADeafRobotIs() {
    const test::Scratch scratch;
    const std::vector<std::pair<QStringList, const char*>> cases = {
        {{"--delay", "0.12", "--jitter", "0.08"}, ""},
        {{"--delay", "1.2"}, "lags"},
        {{"--twist-stamped", "true", "--rosapi", "false"}, "not move"}};
    std::vector<QProcess> emulators(cases.size());
    std::vector<QProcess> drives(cases.size());
    for (size_t i = 0; i < cases.size(); ++i) {
      start(emulators[i], QStringList{"emulate", "--robot", "ros"} + cases[i].first);
      QVERIFY(emulators[i].waitForReadyRead());
      const std::string port = emulators[i].readLine().trimmed().toStdString();
      start(drives[i], driveWords(RobotKind::kRos, port, "0.2", "1", scratch.path(std::to_string(i))));
    }
    for (size_t i = 0; i < cases.size(); ++i) {
      QVERIFY(drives[i].waitForFinished());
      const QString said = drives[i].readAllStandardError();
      QVERIFY2(drives[i].exitCode() == int{i > 0} && said.contains(cases[i].second), qPrintable(said));
      emulators[i].terminate();
      QVERIFY(emulators[i].waitForFinished());
    }
  }

  void aKillLeavesAReadableRecording() {
    Drive& drive = killed_;
    const auto recorded_m = [&] {
      return loadLog(drive.scratch.path("ranges.csv")).value_or(LoadedLog()).log.lengthM();
    };
    QVERIFY(eventually([&] { return recorded_m() > 0.03; }));
    drive.process.kill();
    QVERIFY(drive.process.waitForFinished() && recorded_m() > 0.03);
  }

  void failuresStopTheRobotAndSayWhy() {
    CAIRN_CONTAINS(unknown_.failure(), "amigo");
    CAIRN_CONTAINS(blind_.failure(), "refused: no fresh sensor");
    QCOMPARE(blind_.twin.chassis().state().telemetry.odometry, Pose());
    CAIRN_CONTAINS(full_.failure(), "the recording has stopped");
    QVERIFY(!full_.twin.isToldToMove() && full_.scratch.read("ranges.csv").ends_with('\n'));
  }

  void wrongUsageIsToldFromAMissingPort() {
    const test::Scratch scratch;
    std::vector<std::string> words = {"drive", "--port", scratch.path("tty").string(), "--speed", "0.1", "--seconds",
                                      "1",     "--out",  scratch.path("out").string()};
    QCOMPARE(test::runProgram("cairn-cli", words).exit_code, 2);
    words.insert(words.end(), {"--robot", "koala"});
    const test::Outcome outcome = test::runProgram("cairn-cli", words);
    QVERIFY(outcome.exit_code == 1 && toQt(outcome.err).count("not found") == 1 && !isPresent(scratch.path("out")));
    QCOMPARE(test::runProgram("cairn-cli", {"emulate", "--robot", "roomba"}).exit_code, 2);
  }
};

const test::Registration<DeviceCommandsTest> kDeviceCommandsTest;

}  // namespace cairn::devices

#include "device_commands_test.moc"
