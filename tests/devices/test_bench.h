#pragma once

#include "devices/robot/session.h"
#include "tests/devices/wire.h"

namespace cairn::devices {

/// A session and a twin, joined in memory and run on a made-up clock, so that times can be checked exactly.
class TestBench {
 public:
  static constexpr double kTickS = 0.01;

  explicit TestBench(const TwinOptions& options, RobotSettings settings = {}) : twin(options) {
    settings.robot = options.robot;
    session = std::make_unique<Session>(
        settings, std::make_unique<MemoryLink>(*this), [this] { return now_s; }, traffic);
  }
  ~TestBench() { session.reset(); }

  void tick() {
    now_s += kTickS;
    twin.advanceTo(now_s);
    if (!stalled) {
      for (const std::string& bytes : std::exchange(in_flight, {})) twin.receive(0, bytes);
    }
    for (const Emulator::Output& output : twin.takeOutput()) {
      if (listener_ == nullptr || stalled) continue;
      answered_ = true;
      for (const std::string& piece : spoil(output.bytes)) listener_->onReceived(piece);
    }
    session->tick();
  }

  void run(double duration_s) {
    for (const double end_s = now_s + duration_s; now_s < end_s - kTickS / 2;) tick();
  }

  /// Renews the command 20 times a second.
  void drive(const Velocity& velocity, Source source, double duration_s) {
    for (const double end_s = now_s + duration_s; now_s < end_s - kTickS / 2; run(0.05))
      session->submit({velocity, source, now_s});
  }

  /// How long it took; infinite if it never came true.
  double runUntil(const std::function<bool()>& condition) {
    const double start_s = now_s;
    while (!condition() && now_s < start_s + 20) tick();
    return condition() ? now_s - start_s : std::numeric_limits<double>::infinity();
  }

  bool connect() {
    return runUntil([&] { return state().phase == Phase::kClosed || state().log.size() > 8; }) < 20 &&
           state().phase == Phase::kConnected;
  }
  bool connectAndArm() { return connect() && session->arm().has_value(); }
  void unplug() {
    plugged = false;
    in_flight.clear();
    listener_->onFailed("unplugged");
  }
  const RobotState& state() { return session->state(); }

  double now_s = 1000;
  TappedTwin twin;
  TrafficLog traffic;
  std::unique_ptr<Session> session;
  bool plugged = true;
  /// The link says that it is backed up, though data still comes.
  bool choked = false;
  /// Nothing arrives at either end, and what the driver sends waits in `in_flight`.
  bool stalled = false;
  std::vector<std::string> in_flight;
  /// What reaches the driver, for what the twin sent.
  std::function<std::vector<std::string>(const std::string&)> spoil = [](const std::string& bytes) {
    return std::vector{bytes};
  };

 private:
  class MemoryLink final : public Link {
   public:
    explicit MemoryLink(TestBench& bench) : bench_(bench) {}

    void open(Listener& listener) override {
      if (!bench_.plugged) return listener.onFailed("not found");
      bench_.listener_ = &listener;
      listener.onOpened();
    }
    void close() override { bench_.listener_ = nullptr; }
    void send(std::string_view bytes) override {
      if (bench_.plugged && bench_.listener_ != nullptr) bench_.in_flight.emplace_back(bytes);
      bench_.answered_ = false;
    }
    // A serial line cannot tell that the other end has stalled. A WebSocket can.
    [[nodiscard]] bool isClear() const override {
      return !bench_.choked && (bench_.answered_ || bench_.twin.transport() != Transport::kWebSocket);
    }
    [[nodiscard]] Nature nature() const override { return {.simulated = true}; }

   private:
    TestBench& bench_;
  };

  Link::Listener* listener_ = nullptr;
  bool answered_ = true;
};

}  // namespace cairn::devices
