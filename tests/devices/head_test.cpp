#include "devices/head/head.h"

#include <future>

#include "devices/head/head_codecs.h"
#include "devices/head/head_emulators.h"
#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class HeadTest : public QObject {
  Q_OBJECT

  struct Served {
    explicit Served(std::unique_ptr<Emulator> made) : emulator(std::move(made)) {}

    std::unique_ptr<Emulator> emulator;
    EmulatorServer server{*emulator, Transport::kPseudoTerminal};
  };

 private Q_SLOTS:
  void maestroCommandsMatchTheManual() {
    QCOMPARE(maestro::command(maestro::Op::kTarget, 0, 1500 * 4), fromHex("8400702E"));
    QCOMPARE(maestro::command(maestro::Op::kSpeed, 5, 140), fromHex("87050C01"));
    const auto emulator = makeMaestroEmulator();
    for (const char byte : fromHex("0102 8400702E 9000")) emulator->receive(0, {&byte, 1});
    QCOMPARE(emulator->takeOutput().at(0).bytes, fromHex("7017"));
  }

  void ptuRepliesAreReadInEveryForm() {
    using Kind = ptu::Reply::Kind;
    QCOMPARE(ptu::decodeReply("* -500").number, -500.0);
    QCOMPARE(ptu::decodeReply("PP * Current Pan position is 1000").number, 1000.0);
    QCOMPARE(ptu::decodeReply("PR * 185.1428 seconds arc per position").number, 185.1428);
    QCOMPARE(ptu::decodeReply("! Pan is limited to 3090").kind, Kind::kRefused);
    QCOMPARE(ptu::decodeReply("\x01\x7F start").kind, Kind::kNoise);
    const ptu::Reply swept = ptu::decodeReply("!T!T!P!P*");
    QVERIFY(swept.hit_limit && swept.kind == Kind::kDone);
  }

  void twoPtusTurnWithinLimitsAndInverted() {
    const Served left(makePtuEmulator());
    const Served right(makePtuEmulator());
    Head head({.port = left.server.port(),
               .right_port = right.server.port(),
               .min_pan_deg = -20,
               .min_tilt_deg = -90,
               .invert_right_pan = true,
               .invert_right_tilt = true});
    const Gaze reached = orThrow(head.turnTo({radians(30), radians(-50), 0.1}, {}));
    CAIRN_NEAR(degrees(reached.left_pan_rad), 583 * 185.1428 / 3600, 1e-9);
    CAIRN_NEAR(degrees(reached.right_pan_rad), -20, 0.03);
    CAIRN_NEAR(degrees(head.limits().min_tilt_rad), -31.06, 0.01);
    head.close();
    Head plain({.port = right.server.port()});
    QVERIFY(eventually([&] { return plain.state().connected; }) && plain.state().simulated);
    CAIRN_NEAR(degrees(plain.state().gaze.left_pan_rad), 20, 0.03);
  }

  void aMaestroTurnsAndHalts() {
    const Served maestro(makeMaestroEmulator());
    Head head({.head = HeadSettings::Kind::kMaestro, .port = maestro.server.port(), .pan_zero_deg = 5});
    const Gaze reached = orThrow(head.turnTo({radians(-70), radians(10), radians(5)}, {}));
    CAIRN_NEAR(degrees(reached.left_pan_rad), -50.8, 0.03);
    CAIRN_NEAR(degrees(reached.tilt_rad), 5, 0.03);
    const auto turned = head.turnTo({radians(45), 0, 0}, Progress([&](double) {
                                      if (head.state().gaze != reached) head.halt();
                                      return true;
                                    }));
    CAIRN_CONTAINS(test::failureOf(turned), "halted");
    QVERIFY(eventually([&] { return head.state().at_rest; }));
    QVERIFY(degrees(head.state().gaze.left_pan_rad) < 44);
  }

  void aPtuIsSlowedToTheLimit() {
    const auto emulator = makePtuEmulator();
    {
      const EmulatorServer server(*emulator, Transport::kPseudoTerminal);
      const Head head({.port = server.port()});
      QVERIFY(eventually([&] { return head.state().connected; }));
    }
    emulator->receive(0, "TS ");
    QCOMPARE(emulator->takeOutput().back().bytes, "* 1750\r\n");
  }

  void aHaltBetweenTwoTurnsEndsAScan() {
    const Served ptu(makePtuEmulator());
    Head head({.port = ptu.server.port()});
    QVERIFY(head.turnTo({}, {}) && head.state().at_rest && head.isBusy());
    head.halt();
    QVERIFY(!head.isBusy());
    CAIRN_CONTAINS(test::failureOf(head.turnTo({0.5, 0.5, 0}, {})), "halted");
    QCOMPARE(head.state().gaze, Gaze());
  }

  void aScanEndsWhenNobodySupervisesIt() {
    const Served ptu(makePtuEmulator());
    Head head({.port = ptu.server.port()});
    head.supervise();
    Result<Gaze> turned;
    QVERIFY(eventually([&] { return !(turned = head.turnTo({}, {})); }));
    CAIRN_CONTAINS(test::failureOf(turned), "stopped responding");
  }

  void aMissingHeadIsNamed() {
    const test::Scratch scratch;
    Head head({.port = scratch.path("ttyHead").string()});
    CAIRN_CONTAINS(test::failureOf(head.turnTo({}, {})), "ttyHead: not found");
  }
};

const test::Registration<HeadTest> kHeadTest;

}  // namespace cairn::devices

#include "head_test.moc"
