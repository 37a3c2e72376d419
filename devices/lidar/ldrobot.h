#pragma once

#include <array>

#include "devices/lidar/lidar.h"

// LDROBOT's LD06 and LD19, which take no commands and stream once powered.
namespace cairn::devices::lidar::ldrobot {

struct Packet {
  static constexpr size_t kPoints = 12;

  int speed_deg_per_s = 0;
  int time_ms = 0;
  std::array<Sample, kPoints> samples;
};

/// For a FrameScanner.
std::optional<size_t> probe(std::string_view bytes);
/// Of a frame that probe() has accepted.
Packet decode(std::string_view frame);
std::string encode(const Packet& packet);

std::unique_ptr<Protocol> makeProtocol();
std::unique_ptr<Emulator> makeEmulator(const Model& model, const Chassis& chassis, const Mounting& mounting);

}  // namespace cairn::devices::lidar::ldrobot
