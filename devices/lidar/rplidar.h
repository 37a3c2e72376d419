#pragma once

#include "devices/lidar/lidar.h"

// Slamtec's RPLIDAR A1, A2 and C1, in the standard scan that all of them have.
namespace cairn::devices::lidar::rplidar {

enum class Request { kScan = 0x20, kStop = 0x25, kReset = 0x40, kInfo = 0x50, kHealth = 0x52, kMotor = 0xF0 };

inline constexpr size_t kNodeBytes = 5;

std::string encode(Request request, std::string_view payload = {});
/// What comes before the answer to kScan, kInfo or kHealth.
std::string descriptorOf(Request request);

/// Nothing if its check bits or its angle are wrong.
std::optional<Sample> decodeNode(std::string_view node);
std::string encodeNode(const Sample& sample, bool begins_turn);

/// Nodes have no checksum, so each is judged by its neighbours.
class NodeScanner {
 public:
  std::vector<Sample> take(std::string_view bytes);
  int takeFaults() { return std::exchange(faults_, 0); }

 private:
  std::string waiting_;
  bool in_step_ = false;
  int faults_ = 0;
};

std::unique_ptr<Protocol> makeProtocol();
std::unique_ptr<Emulator> makeEmulator(const Model& model, const Chassis& chassis, const Mounting& mounting);

}  // namespace cairn::devices::lidar::rplidar
