#include <QSignalSpy>

#include "devices/runtime/gamepad_steering.h"
#include "tests/devices/runtime/virtual_pad.h"
#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class GamepadTest : public QObject {
  Q_OBJECT

  static bool comesTrue(const std::function<bool()>& condition) {
    return QTest::qWaitFor(condition, static_cast<int>(1000 * kTestPatienceS));
  }

 private Q_SLOTS:
  void initTestCase() { VirtualPad::ignoreRealPads(); }

  void onlyAFreshPressWithACentredStickDrives() {
    DeadMan dead_man;
    const auto speed = [&](double forward, bool holds, PadState pad = {.instance = 4}) {
      pad.forward = forward;
      pad.holds_dead_man = holds;
      return dead_man.steer(pad).forward_m_per_s;
    };
    const auto start = [&] { return speed(0, false) + speed(0.1, true) == 0 && speed(1, true) == 1; };
    // Something lay on the pad when it was plugged in.
    QCOMPARE(speed(0, true) + speed(0, true) + speed(1, true), 0.0);
    // Its stick is off centre.
    QCOMPARE(speed(0.6, false) + speed(0.6, true) + speed(0.9, true), 0.0);
    for (const PadState& mishap :
         {PadState(), PadState{.instance = 5}, PadState{.instance = 4, .is_battery_empty = true},
          PadState{.instance = 4, .pressed_stop = true}}) {
      QVERIFY(start());
      QCOMPARE(speed(1, true, mishap) + speed(0, true) + speed(1, true), 0.0);
    }
    QVERIFY(start());
    CAIRN_NEAR(speed(-0.6, true), -0.5, 1e-9);
    QCOMPARE(speed(1, false), 0.0);
  }

  void aPadDrivesMarksAndStops() {
    LiveRobot robot(TwinOptions{RobotKind::kText});
    robot.connectCamera({});
    GamepadSteering steering(orThrow(openPadSource()), [&] { return &robot; });
    const QSignalSpy marks(&steering, &GamepadSteering::markPressed);
    std::optional<VirtualPad> pad(std::in_place);
    const auto speed = [&] { return robot.twin()->chassis().state().commanded.forward_m_per_s; };
    const auto start = [&] {
      if (!comesTrue([&] { return steering.hasPad() && robot.arm(); })) return false;
      pad->push(0);
      pad->hold(SDL_CONTROLLER_BUTTON_LEFTSHOULDER, false);
      pad->hold(SDL_CONTROLLER_BUTTON_LEFTSHOULDER, true);
      pad->push(32'767);
      return comesTrue([&] { return speed() > 0.19; });
    };
    QVERIFY(start());
    pad->hold(SDL_CONTROLLER_BUTTON_A, true);
    pad->hold(SDL_CONTROLLER_BUTTON_LEFTSHOULDER, false);
    QVERIFY(comesTrue([&] { return speed() == 0; }) && robot.state().armed && marks.size() == 1);

    QVERIFY(start());
    pad->hold(SDL_CONTROLLER_BUTTON_B, true);
    QVERIFY(comesTrue([&] { return speed() == 0 && !robot.state().armed; }));
    // The stick and the dead-man button are still held.
    QVERIFY(robot.arm());
    VirtualPad::letItBeSeen();
    QVERIFY(!robot.isSteeredByHand());

    QVERIFY(start());
    pad.reset();
    QVERIFY(comesTrue([&] { return speed() == 0 && !robot.state().armed && !steering.hasPad(); }));
    pad.emplace();
    QVERIFY(start());
  }
};

const test::Registration<GamepadTest> kGamepadTest;

}  // namespace cairn::devices

#include "gamepad_test.moc"
