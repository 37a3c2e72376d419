#include "devices/runtime/wheel_calibration.h"

#include "core/common/text.h"
#include "devices/text/text_codec.h"
#include "tests/devices/scripted_board.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class WheelCalibrationTest : public QObject {
  Q_OBJECT

  using Leg = WheelCalibration::Leg;

  /// It goes a fifth further than it counts, and turns a tenth less.
  struct MiscountingCart {
    explicit MiscountingCart(const RobotSettings& settings) : board(settings) {
      board.print("x_m,y_m,heading_deg,range_0deg,ack\n");
      for (int i = 0; i < 5; ++i) step({});
    }

    void step(const Velocity& wanted) {
      board.session->submit({wanted, Source::kAutomatic, board.now_s});
      const std::vector<std::string> words =
          text::cellsOf(board.heard.substr(std::min(board.heard.rfind('V'), board.heard.size())));
      const bool is_told = words.size() == 4;
      const Velocity told =
          is_told ? Velocity{toNumber(words[1]).value(), radians(toNumber(words[2]).value())} : Velocity();
      counted = movedOn(counted, told, 0.05);
      truth = movedOn(truth, {1.2 * told.forward_m_per_s, 0.9 * told.turn_rad_per_s}, 0.05);
      turned_deg += degrees(0.9 * told.turn_rad_per_s * 0.05);
      board.print(fmt::format("{},{},{},inf,{}\n", counted.position.x_m, counted.position.y_m,
                              degrees(counted.heading_rad), is_told ? words[3] : "0"));
    }

    void run(Procedure procedure) {
      const FrameFeed no_frames;
      for (int i = 0; i < 1000; ++i) {
        const Procedure::Step next = procedure.step(board.state(), {}, no_frames, board.now_s);
        if (next.ending) break;
        step(next.velocity);
      }
      for (int i = 0; i < 5; ++i) step({});
    }

    ScriptedBoard board;
    Pose counted;
    Pose truth;
    double turned_deg = 0;
  };

 private Q_SLOTS:
  void aMetreAndATurnFindTheScales() {
    // Earlier scales, wrong as they are, do not mislead it.
    const RobotSettings settings{.robot = RobotKind::kText, .distance_scale = 0.8, .turn_scale = 1.1};
    WheelCalibration calibration(settings);
    MiscountingCart cart(settings);
    QVERIFY(cart.board.session->arm());
    cart.run(calibration.begin(Leg::kStraight, cart.board.state()));
    CAIRN_CONTAINS(test::failureOf(calibration.measure(150, cart.board.state())), "check the unit");
    QVERIFY(calibration.measure(length(cart.truth.position), cart.board.state()));
    cart.run(calibration.begin(Leg::kTurn, cart.board.state()));
    QVERIFY(calibration.measure(cart.turned_deg, cart.board.state()));
    CAIRN_NEAR(calibration.result().distance_scale, 1.2, 0.001);
    CAIRN_NEAR(calibration.result().turn_scale, 0.9, 0.001);

    MiscountingCart mended(calibration.result());
    QVERIFY(mended.board.session->arm());
    for (int i = 0; i < 100; ++i) mended.step({0.1, 0.4});
    CAIRN_NEAR(mended.truth.heading_rad, 2, 0.04);
    CAIRN_NEAR(length(mended.board.state().telemetry->odometry.position - mended.truth.position), 0, 0.002);
  }
};

const test::Registration<WheelCalibrationTest> kWheelCalibrationTest;

}  // namespace cairn::devices

#include "wheel_calibration_test.moc"
