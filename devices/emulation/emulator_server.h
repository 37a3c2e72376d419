#pragma once

#include <QThread>
#include <mutex>

#include "devices/emulation/delay_line.h"
#include "devices/emulation/emulator.h"

namespace cairn::devices {

/// Sockets listen on loopback only.
enum class Transport { kPseudoTerminal, kTcp, kWebSocket };

/// Serves an emulator from a thread of its own, until it is destroyed.
class EmulatorServer {
 public:
  /// `emulator` must outlive this. A `network_port` of zero takes any that is free. Throws Error.
  EmulatorServer(Emulator& emulator, Transport transport, int network_port = 0);
  EmulatorServer(const EmulatorServer&) = delete;
  EmulatorServer& operator=(const EmulatorServer&) = delete;
  ~EmulatorServer();

  /// What to connect to.
  [[nodiscard]] const std::string& port() const { return port_; }
  /// Without its cable the device runs on, and what either side sends is lost.
  void setPlugged(bool plugged);
  [[nodiscard]] bool isPlugged() const;
  /// For what is sent from now on.
  void setFaults(const LinkFaults& faults);

 private:
  mutable std::mutex mutex_;
  bool plugged_ = true;
  LinkFaults faults_;
  std::unique_ptr<QThread> thread_;
  std::string port_;
};

}  // namespace cairn::devices
