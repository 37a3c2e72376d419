#pragma once

#include "devices/emulation/emulator_server.h"

namespace cairn::devices {

/// A simulated robot that speaks its real protocol.
class Twin {
 public:
  /// Throws Error.
  explicit Twin(const TwinOptions& options);

  /// Starts to serve, and returns the port to connect to. Throws Error.
  std::string serve(int network_port = 0);

  /// Only after serve().
  [[nodiscard]] EmulatorServer& server() { return server_.value(); }
  /// Only after serve(), and if the options add a lidar.
  [[nodiscard]] EmulatorServer& lidarServer() { return lidar_server_.value(); }
  [[nodiscard]] bool hasLidar() const { return lidar_ != nullptr; }
  [[nodiscard]] Chassis& chassis() { return *chassis_; }
  [[nodiscard]] Emulator& emulator() { return *emulator_; }
  [[nodiscard]] Transport transport() const { return transport_; }

 private:
  std::unique_ptr<Chassis> chassis_;
  std::unique_ptr<Emulator> emulator_;
  Transport transport_ = Transport::kPseudoTerminal;
  std::optional<EmulatorServer> server_;
  std::unique_ptr<Emulator> lidar_;
  std::optional<EmulatorServer> lidar_server_;
};

}  // namespace cairn::devices
