#include "core/common/text.h"
#include "devices/link/bytes.h"
#include "devices/text/text_robot.h"

namespace cairn::devices::text {
namespace {

constexpr double kBetweenRecordsS = 0.05;

class TextEmulator final : public Emulator {
 public:
  explicit TextEmulator(Chassis& chassis) : chassis_(chassis) {}

  void welcome(Client client) override { client_ = client; }

  void receive(Client client, std::string_view bytes) override {
    lines_.add(bytes);
    while (const auto line = lines_.next()) {
      const std::vector<std::string> words = splitAt(*line, " ");
      if (*line == "?") sendHeader(client);
      if (words.size() != 4 || words[0] != "V" || !std::all_of(words.begin() + 1, words.end(), toNumber)) continue;
      chassis_.command({toNumber(words[1]).value_or(0), radians(toNumber(words[2]).value_or(0))});
      ack_ = words[3];
      commanded_s_ = now_s_;
    }
  }

  void advanceTo(double time_s) override {
    if (std::exchange(now_s_, time_s) == kNever) {
      started_s_ = time_s;
      sendHeader(client_);
    }
    if (commanded_s_ && time_s - *commanded_s_ > kWatchdogS) {
      chassis_.command({});
      commanded_s_.reset();
    }
    chassis_.advanceTo(time_s);
    if (time_s < next_record_s_) return;
    next_record_s_ = std::max(next_record_s_, time_s - kBetweenRecordsS / 2) + kBetweenRecordsS;
    const Pose pose = chassis_.state().telemetry.odometry;
    std::string line = fmt::format("{:.0f},{:.0f},{:.0f},{:.2f}", 1000 * (time_s - started_s_),
                                   1000 * pose.position.x_m, 1000 * pose.position.y_m, degrees(pose.heading_rad));
    for (const float range_m : chassis_.sense()) line += std::isnan(range_m) ? "," : fmt::format(",{:.3f}", range_m);
    send(client_, line + ',' + ack_ + "\r\n");
  }

 private:
  void sendHeader(Client client) {
    std::string header = fmt::format("# {}\r\ntime_ms,x_mm,y_mm,heading_deg", kSimulatorName);
    for (const Sensor& sensor : chassis_.rig().sensors) header += ',' + nameForBearing(sensor.mount.heading_rad);
    send(client, header + ",ack\r\n");
  }

  Chassis& chassis_;
  LineScanner lines_;
  Client client_ = 0;
  std::string ack_ = "0";
  double now_s_ = kNever;
  double started_s_ = 0;
  double next_record_s_ = kNever;
  std::optional<double> commanded_s_;
};

}  // namespace

Rig emulatedRig(const TwinOptions& /*options*/) {
  Rig rig{.name = "text", .reach_m = kUsualReachM, .beam_rad = kUsualBeamRad};
  for (const double bearing_rad : {kPi / 2, 0.0, -kPi / 2})
    rig.sensors.push_back({nameForBearing(bearing_rad), {{}, bearing_rad}});
  return rig;
}

std::unique_ptr<Emulator> makeEmulator(const TwinOptions& /*options*/, Chassis& chassis) {
  return std::make_unique<TextEmulator>(chassis);
}

}  // namespace cairn::devices::text
