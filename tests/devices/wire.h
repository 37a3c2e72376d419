#pragma once

#include <QByteArray>
#include <atomic>
#include <mutex>
#include <thread>

#include "devices/emulation/twin.h"

namespace cairn::devices {

/// Generous, as the machine may be busy. No test waits this long unless it fails.
inline constexpr double kTestPatienceS = 30;

inline std::string fromHex(const char* hex) { return QByteArray::fromHex(hex).toStdString(); }

inline bool eventually(const std::function<bool()>& condition) {
  for (const double deadline_s = steadyS() + kTestPatienceS; steadyS() < deadline_s;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

/// Notes whether the machine held this process up for so long that the guard was right to disarm.
class StallWatch {
 public:
  [[nodiscard]] bool sawStall() const { return longest_s_ > 0.2; }

 private:
  std::atomic<double> longest_s_ = 0;
  std::jthread thread_{[this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const double before_s = steadyS();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      longest_s_ = std::max<double>(longest_s_, steadyS() - before_s);
    }
  }};
};

/// A stop as it looks on the wire, written out here and not made by the codecs.
inline std::string stopBytesOf(RobotKind robot) {
  if (robot == RobotKind::kPioneer) return fromHex("FAFB060B3B00000B3B FAFB06153B0000153B FAFB031D001D");
  if (robot == RobotKind::kNomad200) return fromHex("010800050000000000000E5C");
  if (robot == RobotKind::kKhepera || robot == RobotKind::kKoala) return "D,0,0\n";
  if (robot == RobotKind::kText) return "V 0.000 0.0 ";
  return R"({"angular":{"x":0,"y":0,"z":0},"linear":{"x":0,"y":0,"z":0}})";
}

/// A twin, and all that it has been sent. May be used from any thread.
class TappedTwin final : public Emulator {
 public:
  explicit TappedTwin(const TwinOptions& options) : options_(options), twin_(std::make_unique<Twin>(options)) {}

  [[nodiscard]] Chassis& chassis() { return twin_->chassis(); }
  [[nodiscard]] Transport transport() const { return twin_->transport(); }
  [[nodiscard]] bool isToldToMove() { return !chassis().state().commanded.isZero(); }
  /// Since forget().
  [[nodiscard]] std::string heard() const {
    const std::scoped_lock lock(mutex_);
    return heard_;
  }
  void forget() {
    const std::scoped_lock lock(mutex_);
    heard_.clear();
  }
  [[nodiscard]] bool wasStopped() {
    return heard().find(stopBytesOf(options_.robot)) != std::string::npos && !isToldToMove();
  }
  /// As if switched off and on. Not while it is being served.
  void restart() { twin_ = std::make_unique<Twin>(options_); }
  /// Sets the robot down with a wall just ahead.
  void faceWall(double gap_m) {
    const double scale = traitsOf(options_.robot).world_scale;
    chassis().place({{scale, traitsOf(options_.robot).body.front_m + gap_m}, -kPi / 2});
  }

  void welcome(Client client) override { twin_->emulator().welcome(client); }
  void dismiss(Client client) override { twin_->emulator().dismiss(client); }
  void receive(Client client, std::string_view bytes) override {
    {
      const std::scoped_lock lock(mutex_);
      heard_ += bytes;
    }
    twin_->emulator().receive(client, bytes);
    passOn();
  }
  void advanceTo(double time_s) override {
    twin_->emulator().advanceTo(time_s);
    passOn();
  }

  /// The robot still hears, but its answers are lost.
  std::atomic<bool> mute = false;

 private:
  void passOn() {
    for (Output& output : twin_->emulator().takeOutput()) {
      if (!mute) send(output.client, std::move(output.bytes));
    }
  }

  TwinOptions options_;
  std::unique_ptr<Twin> twin_;
  mutable std::mutex mutex_;
  std::string heard_;
};

}  // namespace cairn::devices
