#include "resources/sketch/cairn_robot/cairn_protocol.h"
#include "tests/devices/scripted_board.h"
#include "tests/support/testing.h"

namespace cairn::devices {

/// The example sketch's protocol part, against the driver.
class SketchTest : public QObject {
  Q_OBJECT

  /// As much of Arduino's Serial as the sketch uses.
  struct Serial {
    [[nodiscard]] int available() const { return static_cast<int>(in.size()); }
    int read() {
      const char byte = in.front();
      in.erase(0, 1);
      return byte;
    }
    void print(const auto& value) { out += fmt::format("{}", value); }
    void print(float value, int decimals) { out += fmt::format("{:.{}f}", value, decimals); }
    void println(const auto& value) { out += fmt::format("{}\r\n", value); }

    std::string in;
    std::string out;
  };
  using SketchLink = CairnLink<Serial>;

  /// Its wheels turn exactly as told.
  struct Cart {
    static constexpr float kTrackMm = 140;

    void run(const Velocity& velocity, int rounds) {
      for (; rounds > 0; --rounds) {
        board.session->submit({velocity, Source::kHand, board.now_s});
        if (std::string sent = std::exchange(board.heard, ""); is_plugged) serial.in += sent;
        link.poll(now_ms += 40);
        odometry.advance(0.04F * link.wheelSpeedMmPerS(-1, kTrackMm), 0.04F * link.wheelSpeedMmPerS(1, kTrackMm),
                         kTrackMm);
        const std::array<int, 3> ranges_mm = {810, SketchLink::kNoEcho, SketchLink::kUnknown};
        link.printRecord(now_ms, odometry, ranges_mm.data(), 3);
        board.print(std::exchange(serial.out, ""), 0.04);
      }
    }
    [[nodiscard]] bool moves() const { return link.wheelSpeedMmPerS(1, kTrackMm) != 0; }

    ScriptedBoard board;
    Serial serial;
    SketchLink link{serial, "range_90deg_mm,range_0deg_mm,range_-90deg_mm"};
    Odometry odometry;
    // Just before millis() runs over.
    uint32_t now_ms = 0xFFFFF000;
    bool is_plugged = true;
  };

 private Q_SLOTS:
  void itIsDrivenAlongAnArcAndStops() {
    Cart cart;
    cart.run({}, 30);
    const std::span ranges_m = cart.board.state().log.rangesM(0);
    QVERIFY(ranges_m[0] == 0.81F && isNoEcho(ranges_m[1]) && isUnknown(ranges_m[2]));
    QVERIFY(cart.board.session->arm());
    cart.run({0.2, kPi / 8}, 100);
    cart.run({}, 10);
    QVERIFY(cart.board.state().armed && !cart.board.state().may_be_moving && !cart.moves());
    // A quarter of a circle.
    const Pose end = cart.board.state().telemetry->odometry;
    CAIRN_NEAR(length(end.position - (1.6 / kPi) * Point{1, 1}), 0, 0.025);
    CAIRN_NEAR(degrees(end.heading_rad), 90, 2);
  }

  void itsWatchdogStopsItInHalfASecond() {
    Cart cart;
    cart.run({}, 30);
    QVERIFY(cart.board.session->arm());
    cart.run({0.2, 0}, 10);
    cart.is_plugged = false;
    cart.run({0.2, 0}, 10);
    QVERIFY(cart.moves());
    cart.run({0.2, 0}, 3);
    QVERIFY(!cart.moves());
  }

  void itObeysOnlyWholeCommands() {
    for (const char* line : {"V 0.2 -15\n", "V 0.2 0 V 0.2 0 4\n", "V 200 0 4\n", "V nan 0 4\n", "V 0.2-15 4\n",
                             "0.2 0 4\n", "V 0.2 0 4444444444444444444444444444444444444444\n"}) {
      Serial serial{line};
      SketchLink link(serial, "");
      link.poll(0);
      QVERIFY2(link.wheelSpeedMmPerS(1, 100) == 0, line);
      serial.in = "V 0.20 -15.0 18\r\n";
      link.poll(10);
      CAIRN_NEAR(link.wheelSpeedMmPerS(1, 100), 200 - 50 * radians(15), 1e-3);
    }
  }
};

const test::Registration<SketchTest> kSketchTest;

}  // namespace cairn::devices

#include "sketch_test.moc"
