#pragma once

#include "devices/emulation/emulator.h"
#include "devices/robot/driver.h"

// A Nomad 200, by the direct protocol of its robotd.
namespace cairn::devices::nomad {

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);

inline RobotTraits nomad200() {
  return {.name = "nomad200",
          .title = "Nomad 200",
          .layout = "nomad200",
          .body = Body::round(0.265),
          .limit = {0.3, 0.52, 0.26},
          .top_speed_m_per_s = 0.5,
          .serial = {38400, 1},
          .network_port = 65001,
          .make_driver = makeDriver,
          .make_emulator = makeEmulator};
}

}  // namespace cairn::devices::nomad
