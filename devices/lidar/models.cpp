#include "devices/lidar/ldrobot.h"
#include "devices/lidar/rplidar.h"

namespace cairn::devices::lidar {

const std::vector<Model>& allModels() {
  static const auto kModels = [] {
    // Clearing DTR starts the motor.
    const auto slamtec = [](const char* name, const char* title, int baud, int code, double turns_per_s,
                            double samples_per_s) {
      return Model{name,
                   title,
                   {.baud = baud, .clears_dtr = true},
                   12,
                   code,
                   turns_per_s,
                   samples_per_s,
                   rplidar::makeProtocol,
                   rplidar::makeEmulator};
    };
    const auto ld = [](const char* name, const char* title) {
      return Model{name, title, {.baud = 230'400}, 12, 0, 10, 4500, ldrobot::makeProtocol, ldrobot::makeEmulator};
    };
    return std::vector{slamtec("rplidar", "RPLIDAR A1 or A2M8", 115'200, 0x18, 5.5, 2000),
                       slamtec("rplidar-a2", "RPLIDAR A2M7 or A2M12", 256'000, 0x2C, 10, 4000),
                       slamtec("rplidar-c1", "RPLIDAR C1", 460'800, 0x41, 10, 5000), ld("ld06", "LD06 lidar"),
                       ld("ld19", "LD19 lidar")};
  }();
  return kModels;
}

const Model& modelOf(LidarKind kind) {
  if (kind == LidarKind::kNone) throw Error("no lidar is chosen");
  return allModels().at(static_cast<size_t>(kind) - 1);
}

}  // namespace cairn::devices::lidar
