#pragma once

#include "devices/emulation/emulator.h"
#include "devices/robot/driver.h"

// A Pioneer 2 or 3, under P2OS, AROS or ARCOS.
namespace cairn::devices::pioneer {

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);
Rig emulatedSonars(const TwinOptions& options);

inline RobotTraits pioneer() {
  return {.name = "pioneer",
          .title = "Pioneer 2-DX or 3-DX",
          .layout = "pioneer",
          .body = {0.21, 0.301, 0.2125, 0.15},
          .limit = {0.3, 0.8},
          .top_speed_m_per_s = 1.2,
          .serial = {9600, 1},
          .network_port = 8101,
          .camera = RobotTraits::Camera::kMirror,
          .make_driver = makeDriver,
          .make_emulator = makeEmulator,
          .emulated_rig = emulatedSonars};
}

}  // namespace cairn::devices::pioneer
