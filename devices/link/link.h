#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cairn::devices {

/// A way to one device. It belongs to the thread that opens it, which must run an event loop.
class Link {
 public:
  /// Any of these may be called from within open() or send().
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void onOpened() = 0;
    /// Any piece of a stream, or one whole WebSocket message. Empty for a mere sign of life.
    virtual void onReceived(std::string_view bytes) = 0;
    /// The far end has got all that was sent up to this time on steadyS(). Only a WebSocket tells.
    virtual void onAnswered(double /*sent_s*/) { onReceived({}); }
    /// May come many times, until the link is closed.
    virtual void onFailed(const std::string& cause) = 0;
  };

  struct Nature {
    bool network = false;
    /// The other end is one of Cairn's emulators.
    bool simulated = false;
    /// False where the same name may next belong to something else, as a pseudo-terminal's does.
    bool reopenable = true;
    /// For another process to write to; negative if it cannot, as under TLS.
    int descriptor = -1;
  };

  virtual ~Link() = default;

  virtual void open(Listener& listener) = 0;
  virtual void close() = 0;
  /// Hands the bytes to the system before it returns, and never waits.
  virtual void send(std::string_view bytes) = 0;
  /// Whether all that was sent has left, so that a new command would not wait behind it.
  [[nodiscard]] virtual bool isClear() const = 0;
  [[nodiscard]] virtual Nature nature() const = 0;
  /// What send() writes to the descriptor for these bytes.
  [[nodiscard]] virtual std::string onTheWire(std::string_view bytes) const { return std::string(bytes); }
};

struct SerialFormat {
  int baud = 9600;
  int stop_bits = 1;
  /// While the port is open. An RPLIDAR's motor runs only then.
  bool clears_dtr = false;
};

std::unique_ptr<Link> makeSerialLink(std::string port, SerialFormat format);
/// The address is `host`, `host:port` or `tcp://host:port`.
std::unique_ptr<Link> makeTcpLink(const std::string& address, int usual_port);
/// The address is `host`, `host:port`, or a ws:// or wss:// URL.
std::unique_ptr<Link> makeWebSocketLink(const std::string& address, int usual_port);

}  // namespace cairn::devices
