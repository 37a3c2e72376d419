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
  [[nodiscard]] Chassis& chassis() { return *chassis_; }
  [[nodiscard]] Emulator& emulator() { return *emulator_; }
  [[nodiscard]] Transport transport() const { return transport_; }

 private:
  std::unique_ptr<Chassis> chassis_;
  std::unique_ptr<Emulator> emulator_;
  Transport transport_ = Transport::kPseudoTerminal;
  std::optional<EmulatorServer> server_;
};

}  // namespace cairn::devices
