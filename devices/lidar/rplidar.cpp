#include "devices/lidar/rplidar.h"

#include "devices/link/bytes.h"

namespace cairn::devices::lidar::rplidar {
namespace {

constexpr int kStepsPerDegree = 64;
constexpr float kStepsPerMetre = 4000;
constexpr int kUsualQuality = 15;
constexpr size_t kInfoBytes = 20;
constexpr size_t kHealthBytes = 3;
constexpr int kBrokenHealth = 2;
constexpr int kUsualPwm = 600;
constexpr double kAfterStopS = 0.1;
constexpr double kAfterResetS = 1;
constexpr double kAwaitAnswerS = 1.5;
constexpr size_t kLongestGreeting = 4096;
// A quarter of all noise passes one node's check bits. A byte lost within a node shows only in those after it.
constexpr size_t kNodesInARow = 8;
constexpr double kWidestNodeStepRad = radians(20);
// Read out of step, the quality passes for an angle that stands still.
constexpr double kLeastAdvanceRad = radians(0.1);
constexpr int kFewestAdvances = 3;

/// Whether a row of sound nodes begin the bytes, with angles that lie near each other and often grow.
bool beginsWithNodes(std::string_view bytes) {
  std::optional<Sample> last;
  int advances = 0;
  for (size_t i = 0; i < kNodesInARow; ++i) {
    const auto node = decodeNode(bytes.substr(i * kNodeBytes));
    if (!node) return false;
    const double step_rad = last ? wrapped(node->clockwise_rad - last->clockwise_rad) : 0;
    if (std::abs(step_rad) > kWidestNodeStepRad) return false;
    if (step_rad > kLeastAdvanceRad) ++advances;
    last = node;
  }
  return advances >= kFewestAdvances;
}

class Handshake final : public Protocol {
 public:
  std::string tick(double now_s) override {
    const double spent_s = now_s - since_s_;
    const auto enter = [&](Stage stage, std::string bytes) {
      stage_ = stage;
      since_s_ = now_s;
      waiting_.clear();
      return bytes;
    };
    if (stage_ == Stage::kScanning) return {};
    if (stage_ == Stage::kPausing) return spent_s > pause_s_ ? enter(Stage::kInfo, encode(Request::kInfo)) : "";
    if (const auto info = answer(Stage::kInfo, Request::kInfo, kInfoBytes)) {
      // The A2 and A3 have a motor that must be told its speed.
      const int series = byteAt(*info, 0) >> 4;
      has_pwm_ = series == 2 || series == 3;
      return enter(Stage::kHealth, encode(Request::kHealth));
    }
    if (const auto health = answer(Stage::kHealth, Request::kHealth, kHealthBytes)) {
      if (byteAt(*health, 0) != kBrokenHealth) return enter(Stage::kSpinning, motor(kUsualPwm));
      if (std::exchange(pause_s_, kAfterResetS) == kAfterResetS)
        throw Error("the lidar reports the fault {:#06x}, even after a reset; check its power", wordAt(*health, 1));
      return enter(Stage::kPausing, encode(Request::kReset));
    }
    if (stage_ == Stage::kSpinning) return spent_s > kAfterStopS ? enter(Stage::kStarting, encode(Request::kScan)) : "";
    // It may be streaming still, from an earlier program.
    return spent_s > kAwaitAnswerS ? enter(Stage::kPausing, encode(Request::kStop)) : "";
  }

  std::vector<Sample> receive(std::string_view bytes) override {
    if (stage_ == Stage::kScanning) return nodes_.take(bytes);
    waiting_ += bytes;
    const std::string descriptor = descriptorOf(Request::kScan);
    if (const size_t at = waiting_.find(descriptor); stage_ == Stage::kStarting && at != std::string::npos) {
      stage_ = Stage::kScanning;
      return nodes_.take(std::string_view(waiting_).substr(at + descriptor.size()));
    }
    if (waiting_.size() > kLongestGreeting) waiting_.erase(0, waiting_.size() - kLongestGreeting);
    return {};
  }

  // The motor comes first, since a lidar is deaf for a moment after a stop.
  [[nodiscard]] std::string farewell() const override { return motor(0) + encode(Request::kStop); }
  int takeFaults() override { return nodes_.takeFaults(); }

 private:
  enum class Stage { kNew, kPausing, kInfo, kHealth, kSpinning, kStarting, kScanning };

  [[nodiscard]] std::string motor(int pwm) const { return has_pwm_ ? encode(Request::kMotor, wordOf(pwm)) : ""; }

  [[nodiscard]] std::optional<std::string> answer(Stage stage, Request request, size_t size) const {
    const std::string descriptor = descriptorOf(request);
    const size_t at = waiting_.find(descriptor);
    if (stage_ != stage || at == std::string::npos || waiting_.size() < at + descriptor.size() + size)
      return std::nullopt;
    return waiting_.substr(at + descriptor.size(), size);
  }

  Stage stage_ = Stage::kNew;
  double since_s_ = kNever;
  double pause_s_ = kAfterStopS;
  bool has_pwm_ = false;
  std::string waiting_;
  NodeScanner nodes_;
};

}  // namespace

std::string encode(Request request, std::string_view payload) {
  std::string bytes = byteOf(0xA5) + byteOf(static_cast<int>(request));
  if (payload.empty()) return bytes;
  bytes += byteOf(static_cast<int>(payload.size())) + std::string(payload);
  int checksum = 0;
  for (size_t at = 0; at < bytes.size(); ++at) checksum ^= byteAt(bytes, at);
  return bytes + byteOf(checksum);
}

std::string descriptorOf(Request request) {
  const auto descriptor = [](size_t size, int endless, int type) {
    return wordOf(0x5AA5) + wordOf(static_cast<int>(size)) + wordOf(endless << 14) + byteOf(type);
  };
  if (request == Request::kScan) return descriptor(kNodeBytes, 1, 0x81);
  return request == Request::kInfo ? descriptor(kInfoBytes, 0, 0x04) : descriptor(kHealthBytes, 0, 0x06);
}

std::optional<Sample> decodeNode(std::string_view node) {
  const int flags = byteAt(node, 0) & 3;
  const int angle = wordAt(node, 1);
  if (flags == 0 || flags == 3 || (angle & 1) == 0 || (angle >> 1) >= 360 * kStepsPerDegree) return std::nullopt;
  const int range = wordAt(node, 3);
  return Sample{radians(static_cast<double>(angle >> 1) / kStepsPerDegree),
                range > 0 ? static_cast<float>(range) / kStepsPerMetre : kNoReading};
}

std::string encodeNode(const Sample& sample, bool begins_turn) {
  const bool is_echo = sample.range_m > 0;
  const int angle =
      static_cast<int>(std::lround(degrees(sample.clockwise_rad) * kStepsPerDegree)) % (360 * kStepsPerDegree);
  return byteOf((is_echo ? kUsualQuality << 2 : 0) | (begins_turn ? 1 : 2)) + wordOf(angle << 1 | 1) +
         wordOf(is_echo ? static_cast<int>(std::lround(sample.range_m * kStepsPerMetre)) : 0);
}

std::vector<Sample> NodeScanner::take(std::string_view bytes) {
  waiting_ += bytes;
  std::string_view rest = waiting_;
  std::vector<Sample> samples;
  while (rest.size() >= kNodesInARow * kNodeBytes) {
    const bool is_sound = beginsWithNodes(rest);
    const bool was_in_step = std::exchange(in_step_, is_sound);
    if (was_in_step && !is_sound) ++faults_;
    // The first node after a fault may be pieced together from two.
    if (was_in_step && is_sound) samples.push_back(decodeNode(rest).value());
    // A row that ends in a fault is given up whole, or its bytes could be read out of step with those after the fault.
    const size_t given_up_bytes = was_in_step ? (kNodesInARow - 1) * kNodeBytes : 1;
    rest.remove_prefix(is_sound ? kNodeBytes : given_up_bytes);
  }
  waiting_.erase(0, waiting_.size() - rest.size());
  return samples;
}

std::unique_ptr<Protocol> makeProtocol() { return std::make_unique<Handshake>(); }

}  // namespace cairn::devices::lidar::rplidar
