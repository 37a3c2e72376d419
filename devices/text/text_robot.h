#pragma once

#include "devices/emulation/emulator.h"
#include "devices/robot/driver.h"

// Any microcontroller that prints lines of text, as docs/hardware.md describes them.
namespace cairn::devices::text {

/// It stops by itself when no command has come for this long.
inline constexpr double kWatchdogS = 0.5;
/// An HC-SR04's.
inline constexpr double kUsualReachM = 4;
inline constexpr double kUsualBeamRad = radians(30);

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);
Rig emulatedRig(const TwinOptions& options);

inline RobotTraits textRobot() {
  return {.name = "text",
          .title = "Arduino or similar",
          .body = Body::round(0.15),
          .limit = {0.2, 0.8},
          .top_speed_m_per_s = 1,
          .serial = {115'200},
          .make_driver = makeDriver,
          .make_emulator = makeEmulator,
          .emulated_rig = emulatedRig};
}

}  // namespace cairn::devices::text
