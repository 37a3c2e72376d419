#include "devices/lidar/rotor.h"
#include "devices/lidar/rplidar.h"
#include "devices/link/bytes.h"

namespace cairn::devices::lidar::rplidar {
namespace {

std::optional<size_t> probeRequest(std::string_view bytes) {
  if (byteAt(bytes, 0) != 0xA5) return 0;
  if (bytes.size() < 2) return std::nullopt;
  if (byteAt(bytes, 1) < 0x80) return 2;
  if (bytes.size() < 3) return std::nullopt;
  const auto size = static_cast<size_t>(byteAt(bytes, 2));
  if (bytes.size() < size + 4) return std::nullopt;
  return bytes.starts_with(encode(static_cast<Request>(byteAt(bytes, 1)), bytes.substr(3, size))) ? size + 4 : 0;
}

class RplidarEmulator final : public Emulator {
 public:
  RplidarEmulator(const Model& model, const Chassis& chassis, const Mounting& mounting)
      : code_(model.code), spins_(model.code >> 4 != 2), rotor_(model, chassis, mounting) {}

  void receive(Client client, std::string_view bytes) override {
    requests_.add(bytes);
    while (const auto frame = requests_.next()) {
      const auto request = static_cast<Request>(byteAt(*frame, 1));
      scans_ = request == Request::kScan;
      if (scans_) send(client, descriptorOf(request));
      if (request == Request::kInfo)
        send(client, descriptorOf(request) + byteOf(code_) + "\x18\x01\x04simulated lidar ");
      if (request == Request::kHealth) send(client, descriptorOf(request) + byteOf(0) + wordOf(0));
      if (request == Request::kMotor) spins_ = wordAt(*frame, 3) > 0;
    }
  }

  void advanceTo(double time_s) override {
    if (!scans_ || !spins_) return;
    std::string bytes;
    for (const Sample& sample : rotor_.measureUntil(time_s))
      bytes += encodeNode(sample, sample.clockwise_rad < std::exchange(last_rad_, sample.clockwise_rad));
    if (!bytes.empty()) send(0, bytes);
  }

 private:
  int code_;
  bool spins_;
  bool scans_ = false;
  double last_rad_ = 0;
  Rotor rotor_;
  FrameScanner requests_{probeRequest};
};

}  // namespace

std::unique_ptr<Emulator> makeEmulator(const Model& model, const Chassis& chassis, const Mounting& mounting) {
  return std::make_unique<RplidarEmulator>(model, chassis, mounting);
}

}  // namespace cairn::devices::lidar::rplidar
