#include "devices/emulation/bearer.h"

#include <tuple>

namespace cairn::devices {
namespace {

class Bearer final : public Emulator {
 public:
  Bearer(std::unique_ptr<Emulator> sensor, Chassis& chassis) : sensor_(std::move(sensor)), chassis_(chassis) {}

  void receive(Client client, std::string_view bytes) override { sensor_->receive(client, bytes); }

  void advanceTo(double time_s) override {
    constexpr double kBetweenLooksS = 0.1;
    if (time_s - looked_s_ > kBetweenLooksS) {
      chassis_.command(stride());
      looked_s_ = time_s;
    }
    chassis_.advanceTo(time_s);
    sensor_->advanceTo(time_s);
    for (Output& output : sensor_->takeOutput()) send(output.client, std::move(output.bytes));
  }

 private:
  /// How far someone could walk at this bearing without brushing anything.
  [[nodiscard]] double roomM(const Pose& walker, double bearing_rad) const {
    constexpr double kStepM = 0.2;
    constexpr double kElbowM = 0.4;
    constexpr int kSteps = 10;
    const sim::Surroundings surroundings = chassis_.surroundings();
    const auto gap_m = [&](int steps) {
      return surroundings.gapM({walker.toOuter(steps * kStepM * unitVector(bearing_rad))}, Body(), kElbowM);
    };
    const double wanted_m = gap_m(0);
    int steps = 0;
    while (steps < kSteps && gap_m(steps + 1) >= wanted_m) ++steps;
    return steps * kStepM;
  }

  [[nodiscard]] Velocity stride() const {
    constexpr double kPaceMPerS = 0.5;
    constexpr double kFastestTurnRadPerS = 0.7;
    constexpr double kLeastRoomM = 0.7;
    const Pose walker = chassis_.state().truth;
    if (roomM(walker, 0) < kLeastRoomM) return {0, kFastestTurnRadPerS};
    double best_rad = 0;
    double best_m = 0;
    for (const double bearing_deg : {0, 15, -15, 30, -30, 50, -50}) {
      const double room_m = roomM(walker, radians(bearing_deg));
      if (room_m > best_m) std::tie(best_m, best_rad) = std::pair(room_m, radians(bearing_deg));
    }
    return {kPaceMPerS * std::cos(best_rad), std::clamp(best_rad, -kFastestTurnRadPerS, kFastestTurnRadPerS)};
  }

  std::unique_ptr<Emulator> sensor_;
  Chassis& chassis_;
  double looked_s_ = kNever;
};

}  // namespace

std::unique_ptr<Emulator> walkWith(std::unique_ptr<Emulator> sensor, Chassis& chassis) {
  return std::make_unique<Bearer>(std::move(sensor), chassis);
}

}  // namespace cairn::devices
