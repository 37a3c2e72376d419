#include "devices/robot/ports.h"

#include <QSerialPortInfo>
#include <array>

#include "core/common/text.h"
#include "devices/camera/eyes.h"

namespace cairn::devices {
namespace {

// Silicon Labs' CP210x is on both makers' lidar adapters, and on some ESP32 boards.
constexpr std::pair kLidarAdapter(0x10C4, 0xEA60);
// Arduino twice, the CH340 of its clones, Raspberry Pi, Espressif, Adafruit, SparkFun and Teensy.
constexpr std::array kBoardVendors = {0x2341, 0x2A03, 0x1A86, 0x2E8A, 0x303A, 0x239A, 0x1B4F, 0x16C0};

}  // namespace

std::vector<RobotKind> Port::likelyKinds() const {
  const bool is_adapter = std::pair(usb_vendor, usb_product) == kLidarAdapter;
  std::vector<RobotKind> kinds;
  for (const RobotTraits& traits : allDevices()) {
    if ((traits.role == RobotTraits::Role::kCamera && is_camera) ||
        (traits.role == RobotTraits::Role::kSensor && is_adapter))
      kinds.push_back(traits.kind);
  }
  if (is_adapter || std::ranges::count(kBoardVendors, usb_vendor) > 0) kinds.push_back(RobotKind::kText);
  return kinds;
}

std::string Port::guess() const {
  if (likelyKinds().empty()) return "";
  if (is_camera) return "a camera";
  return likelyKinds().front() == RobotKind::kText ? "a board" : "a lidar";
}

std::vector<Port> listPorts() {
  std::vector<Port> ports;
  for (const QSerialPortInfo& info : QSerialPortInfo::availablePorts()) {
    const QString name = info.description().isEmpty() ? info.manufacturer() : info.description();
    ports.push_back(
        {info.systemLocation().toStdString(), name.toStdString(), info.vendorIdentifier(), info.productIdentifier()});
  }
  for (const std::string& path : listCameras()) {
    const auto name = readFile(Path("/sys/class/video4linux") / Path(path).filename() / "name", 65'536);
    ports.push_back({.path = path, .name = std::string(trimmed(name.value_or(""))), .is_camera = true});
  }
  std::ranges::stable_partition(ports, [](const Port& port) { return port.usb_vendor != 0; });
  return ports;
}

}  // namespace cairn::devices
