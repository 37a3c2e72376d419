#include "devices/lidar/ldrobot.h"

#include <boost/crc.hpp>

#include "devices/lidar/rotor.h"
#include "devices/link/bytes.h"

namespace cairn::devices::lidar::ldrobot {
namespace {

constexpr std::string_view kOpening = "\x54\x2C";
constexpr size_t kPacketBytes = 47;
constexpr int kStepsPerTurn = 36'000;
constexpr int kClockPeriodMs = 30'000;
constexpr int kUsualConfidence = 200;
// Sunlight and dust give echoes this faint.
constexpr int kFaintConfidence = 15;
constexpr int kFaintWithinMm = 5000;

int crcOf(std::string_view bytes) { return boost::crc<8, 0x4D, 0, 0, false, false>(bytes.data(), bytes.size()); }

int stepsOf(const Sample& sample) {
  return static_cast<int>(std::lround(100 * degrees(sample.clockwise_rad))) % kStepsPerTurn;
}

class Listener final : public Protocol {
 public:
  std::vector<Sample> receive(std::string_view bytes) override {
    std::vector<Sample> samples;
    frames_.add(bytes);
    while (const auto frame = frames_.next()) std::ranges::copy(decode(*frame).samples, std::back_inserter(samples));
    return samples;
  }
  int takeFaults() override { return frames_.takeFaults(); }

 private:
  FrameScanner frames_{probe};
};

class LdEmulator final : public Emulator {
 public:
  LdEmulator(const Model& model, const Chassis& chassis, const Mounting& mounting)
      : rotor_(model, chassis, mounting), packet_{.speed_deg_per_s = static_cast<int>(360 * model.turns_per_s)} {}

  void receive(Client /*client*/, std::string_view /*bytes*/) override {}

  void advanceTo(double time_s) override {
    std::string bytes;
    packet_.time_ms = static_cast<int>(std::fmod(1000 * time_s, kClockPeriodMs));
    for (const Sample& sample : rotor_.measureUntil(time_s)) {
      packet_.samples.at(filled_) = sample;
      filled_ = (filled_ + 1) % Packet::kPoints;
      if (filled_ == 0) bytes += encode(packet_);
    }
    if (!bytes.empty()) send(0, bytes);
  }

 private:
  Rotor rotor_;
  Packet packet_;
  size_t filled_ = 0;
};

}  // namespace

std::optional<size_t> probe(std::string_view bytes) {
  if (!kOpening.starts_with(bytes.substr(0, kOpening.size()))) return 0;
  if (bytes.size() < kPacketBytes) return std::nullopt;
  const bool is_sound = crcOf(bytes.substr(0, kPacketBytes - 1)) == byteAt(bytes, kPacketBytes - 1) &&
                        std::max(wordAt(bytes, 4), wordAt(bytes, 42)) <= kStepsPerTurn;
  return is_sound ? kPacketBytes : 0;
}

Packet decode(std::string_view frame) {
  Packet packet{.speed_deg_per_s = wordAt(frame, 2), .time_ms = wordAt(frame, 44)};
  const int first = wordAt(frame, 4);
  const int span = (wordAt(frame, 42) - first + kStepsPerTurn) % kStepsPerTurn;
  for (size_t i = 0; i < Packet::kPoints; ++i) {
    const double steps = std::fmod(first + span * static_cast<double>(i) / (Packet::kPoints - 1), kStepsPerTurn);
    const int range_mm = wordAt(frame, 6 + 3 * i);
    const bool is_echo = range_mm > 0 && (byteAt(frame, 8 + 3 * i) > kFaintConfidence || range_mm > kFaintWithinMm);
    packet.samples.at(i) = {radians(steps / 100), is_echo ? static_cast<float>(range_mm) / 1000 : kNoReading};
  }
  return packet;
}

std::string encode(const Packet& packet) {
  std::string bytes = std::string(kOpening) + wordOf(packet.speed_deg_per_s) + wordOf(stepsOf(packet.samples.front()));
  for (const Sample& sample : packet.samples) {
    const bool is_echo = sample.range_m > 0;
    bytes += wordOf(is_echo ? static_cast<int>(std::lround(1000 * sample.range_m)) : 0);
    bytes += byteOf(is_echo ? kUsualConfidence : 0);
  }
  bytes += wordOf(stepsOf(packet.samples.back())) + wordOf(packet.time_ms);
  return bytes + byteOf(crcOf(bytes));
}

std::unique_ptr<Protocol> makeProtocol() { return std::make_unique<Listener>(); }

std::unique_ptr<Emulator> makeEmulator(const Model& model, const Chassis& chassis, const Mounting& mounting) {
  return std::make_unique<LdEmulator>(model, chassis, mounting);
}

}  // namespace cairn::devices::lidar::ldrobot
