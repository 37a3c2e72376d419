#pragma once

#include "devices/emulation/emulator.h"
#include "devices/robot/driver.h"

// A Khepera I or II or an original Koala, by SerCom.
namespace cairn::devices::kteam {

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);

inline RobotTraits khepera() {
  return {.name = "khepera",
          .title = "Khepera",
          .layout = "khepera",
          .body = Body::round(0.035),
          .limit = {0.1, 1.5},
          .top_speed_m_per_s = 0.5,
          .serial = {38400, 2},
          .camera = RobotTraits::Camera::kMirror,
          .world_scale = 0.15,
          .make_driver = makeDriver,
          .make_emulator = makeEmulator};
}

inline RobotTraits koala() {
  return {.name = "koala",
          .title = "Koala",
          .layout = "koala",
          .body = {0.16, 0.16, 0.16, 0.04},
          .limit = {0.15, 0.6},
          .top_speed_m_per_s = 0.45,
          .serial = {38400, 2},
          .camera = RobotTraits::Camera::kStereoHead,
          .make_driver = makeDriver,
          .make_emulator = makeEmulator};
}

}  // namespace cairn::devices::kteam
