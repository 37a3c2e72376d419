#include "devices/robot/catalog.h"

#include "devices/kteam/kteam_driver.h"
#include "devices/nomad/nomad_driver.h"
#include "devices/pioneer/pioneer_driver.h"
#include "devices/rosbridge/rosbridge_driver.h"

namespace cairn::devices {

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host) {
  if (settings.traits().speaksRos()) return rosbridge::makeDriver(settings, host);
  if (settings.robot == RobotKind::kPioneer) return pioneer::makeDriver(settings, host);
  if (settings.robot == RobotKind::kNomad200) return nomad::makeDriver(settings, host);
  return kteam::makeDriver(settings, host);
}

std::unique_ptr<Link> makeLink(const RobotSettings& settings, const std::string& port) {
  const RobotTraits& traits = settings.traits();
  if (traits.speaksRos()) return makeWebSocketLink(port, traits.network_port);
  // The names under /dev/serial/by-path hold colons too.
  if (!port.starts_with('/') && port.find(':') != std::string::npos) return makeTcpLink(port, traits.network_port);
  return makeSerialLink(port, {settings.baud > 0 ? settings.baud : traits.serial.baud, traits.serial.stop_bits});
}

}  // namespace cairn::devices
