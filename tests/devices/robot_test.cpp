#include "devices/robot/robot.h"

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <QRegularExpression>
#include <array>
#include <csignal>
#include <future>

#include "core/common/text.h"
#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

// Set before any robot exists, so that this signal runs the last actions and then lets the tests go on.
[[maybe_unused]] const auto kEarlierQuitHandler = std::signal(SIGQUIT, SIG_IGN);

/// Every robot through a real pseudo-terminal or socket. The robots run side by side, as they mostly wait.
class RobotTest : public QObject {
  Q_OBJECT

  struct Plugged {
    explicit Plugged(const TwinOptions& options) : twin(options) {
      plug();
      robot.emplace(RobotSettings{.robot = options.robot}, isSerial() ? alias().string() : server->port());
    }
    [[nodiscard]] bool isSerial() const { return twin.transport() == Transport::kPseudoTerminal; }
    [[nodiscard]] Path alias() const { return scratch.path("ttyRobot"); }

    void plug() {
      server.emplace(twin, twin.transport(), network_port);
      if (isSerial()) return std::filesystem::create_symlink(server->port(), alias());
      network_port = std::stoi(server->port().substr(server->port().rfind(':') + 1));
    }
    void unplug() {
      std::filesystem::remove(alias());
      server.reset();
    }
    bool steerUntil(const std::function<bool()>& condition) {
      return eventually([&] {
        robot->drive({0.1, 0}, Source::kHand);
        return condition();
      });
    }
    /// Arms only after a disarming that the test has caused, so that any other makes it fail.
    bool startMoving(bool arms = true) {
      const auto is_ready = [](const RobotState& state) {
        return !state.log.empty() && !state.may_be_moving && state.health.lag_s < Guard::kSilenceS &&
               steadyS() - state.health.heard_s < Guard::kSilenceS / 2;
      };
      if (!robot->await(is_ready, kTestPatienceS) || robot->state().armed == arms || (arms && !robot->arm()))
        return false;
      steerUntil([&] { return !robot->state().armed || twin.isToldToMove(); });
      twin.forget();
      return robot->state().armed;
    }
    bool disarmsFor(const char* cause) {
      return steerUntil([&] { return twin.wasStopped() && !robot->state().armed; }) &&
             QString::fromStdString(robot->state().disarmed_because).contains(QRegularExpression(cause));
    }
    bool stops() {
      return eventually([&] { return twin.wasStopped(); });
    }
    bool reaches(Phase phase) {
      return robot->await([=](const RobotState& state) { return state.phase == phase; }, kTestPatienceS);
    }

    test::Scratch scratch;
    TappedTwin twin;
    int network_port = 0;
    std::optional<EmulatorServer> server;
    std::optional<Robot> robot;
  };

  /// The first stop that did not show on the wire; empty if all did.
  static std::string firstMissingStop(const TwinOptions& options) {
    Plugged it(options);
    const auto disarmed = [&] { return !it.robot->state().armed; };
    if (!it.startMoving()) return "start";
    it.robot->drive({}, Source::kHand);
    if (!it.stops()) return "release";
    if (!it.startMoving(false) || !it.stops()) return "expiry";
    it.robot->drive({}, Source::kHand);
    if (!it.robot->state().identity.simulated) return "the label";

    if (!it.startMoving(false)) return "start again";
    it.robot->stop();
    if (!it.disarmsFor("^$")) return "stop button";

    if (!it.startMoving()) return "start after stop";
    it.twin.mute = true;
    if (!it.disarmsFor("sent no data")) return "silence";
    it.twin.mute = false;

    if (!it.startMoving()) return "start after silence";
    it.twin.faceWall(0.001);
    if (!it.disarmsFor("bumper|stalled")) return "bumper or stall";
    it.twin.faceWall(0.5 * traitsOf(options.robot).world_scale);
    it.robot->await([](const RobotState& state) { return !state.telemetry->contact.any(); }, kTestPatienceS);

    if (!it.startMoving()) return "start after contact";
    it.unplug();
    if (!it.reaches(Phase::kReconnecting)) return "lost link";
    it.twin.forget();
    it.plug();
    if (!it.reaches(Phase::kConnected) || !it.stops() || !disarmed()) return "reconnection";
    if (QString::fromStdString(joined(it.robot->takeNotices())).count("link is lost") != 1) return "one report";

    if (!it.startMoving()) return "start after reconnection";
    it.robot.reset();
    return it.stops() ? "" : "disconnection";
  }

  /// The same, tried again only if the machine itself stood still meanwhile.
  static std::string firstMissingStopUndisturbed(const TwinOptions& options) {
    for (int attempt = 1;; ++attempt) {
      const StallWatch watch;
      std::string missing = firstMissingStop(options);
      if (missing.empty() || !watch.sawStall() || attempt == 3) return missing;
    }
  }

  static QString failureAt(const std::string& port) {
    const Robot robot({.robot = RobotKind::kKhepera}, port);
    robot.await([](const RobotState& state) { return state.phase == Phase::kClosed; }, kTestPatienceS);
    return QString::fromStdString(robot.state().failure);
  }

 private Q_SLOTS:
  void theNamedKindsKeepTheirPlacesInTheCatalog() {
    using enum RobotKind;
    std::string names;
    for (const RobotKind kind : {kPioneer, kNomad200, kKhepera, kKoala, kRos, kRolland})
      names += traitsOf(kind).name + ' ';
    QCOMPARE(QString::fromStdString(names), "pioneer nomad200 khepera koala ros rolland ");
  }

  void everyStopShowsOnTheWire() {
    std::vector<TwinOptions> all = {{.robot = RobotKind::kPioneer, .tcp = true},
                                    {.robot = RobotKind::kNomad200, .tcp = true}};
    for (const RobotTraits& traits : allRobots()) all.push_back({traits.kind});
    std::vector<std::future<std::string>> runs;
    runs.reserve(all.size());
    for (const TwinOptions& options : all)
      runs.push_back(std::async(std::launch::async, firstMissingStopUndisturbed, options));
    for (size_t i = 0; i < all.size(); ++i) {
      const std::string missing = runs[i].get();
      QVERIFY2(missing.empty(), (traitsOf(all[i].robot).name + ": " + missing).c_str());
    }
  }

  void aWebSocketsLagIsMeasuredThroughItsFaults() {
    Plugged it({RobotKind::kRos});
    QVERIFY(it.startMoving());
    it.server->setFaults({.stalled_to_robot = true});
    QVERIFY(it.steerUntil([&] { return it.robot->state().health.lag_s > Guard::kLongestLagS + 0.1; }));
    QVERIFY(!it.robot->state().armed && it.robot->state().may_be_moving);
    it.server->setFaults({0.1, 0.05});
    QVERIFY(it.robot->await([](const RobotState& state) { return !state.may_be_moving; }, kTestPatienceS));
    QVERIFY(it.twin.wasStopped() && it.robot->state().health.lag_s >= 0.1);
  }

  void portsThatCannotBeOpenedAreToldApart() {
    Plugged it({RobotKind::kKhepera});
    QVERIFY(it.reaches(Phase::kConnected));
    CAIRN_CONTAINS(failureAt(it.server->port()), "in use");
    CAIRN_CONTAINS(failureAt(it.scratch.path("missing").string()), "not found");
    CAIRN_CONTAINS(failureAt(it.scratch.write("notes.txt", "words").string()), "not a working serial port");
    QCOMPARE(it.scratch.read("notes.txt"), "words");
  }

  void aPortWithoutPermissionNamesTheGroup() {
    Twin twin({RobotKind::kKhepera});
    const std::string port = twin.serve(0);
    std::filesystem::permissions(port, std::filesystem::perms::none);
    auto failure = std::async(std::launch::async, [&] {
      // Root may open anything, so this thread gives up its privileges, for itself and the threads that it starts.
      __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
      std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
      return syscall(SYS_capset, &header, none.data()) == 0 ? failureAt(port) : "the privileges were kept";
    });
    CAIRN_CONTAINS(failure.get(), "not permitted; join the dialout group");
  }

  void nothingIsArmedAfterTheLastStop() {
    Plugged it({RobotKind::kKhepera});
    QVERIFY(it.startMoving());
    std::promise<Result<void>> armed;
    const LastAction late(LastAction::Step::kSave, [&] { armed.set_value(it.robot->arm()); });
    std::raise(SIGQUIT);
    CAIRN_CONTAINS(test::failureOf(armed.get_future().get()), "while the program ends");
    QVERIFY(it.stops() && eventually([] { return !isEnding(); }) && it.startMoving());
  }
};

const test::Registration<RobotTest> kRobotTest;

}  // namespace cairn::devices

#include "robot_test.moc"
