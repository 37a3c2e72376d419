#pragma once

#include "devices/robot/session.h"
#include "tests/devices/wire.h"

namespace cairn::devices {

/// A session and a twin, joined in memory and run on a made-up clock, so that times can be checked exactly.
class TestBench {
 public:
  static constexpr double kTickS = 0.01;

  explicit TestBench(const TwinOptions& options, RobotSettings settings = {}, std::unique_ptr<Link> lidar_link = {})
      : twin(options) {
    settings.robot = options.robot;
    session = std::make_unique<Session>(
        settings, std::make_unique<MemoryLink>(*this), [this] { return now_s; }, traffic, std::move(lidar_link));
  }
  ~TestBench() { session.reset(); }

  void tick() {
    now_s += kTickS;
    twin.advanceTo(now_s);
    if (listener_ != nullptr && twin.transport() == Transport::kWebSocket && ++ticks_ % 10 == 0) ping();
    if (!faults.stalled_to_robot) to_robot.deliverUntil(now_s);
    for (const Emulator::Output& output : twin.takeOutput()) {
      answer([this, bytes = output.bytes] {
        for (const std::string& piece : spoil(bytes)) listener_->onReceived(piece);
      });
    }
    if (!faults.stalled_from_robot) from_robot.deliverUntil(now_s);
    has_touched |= twin.chassis().state().telemetry.contact.any();
    if (before_tick) before_tick();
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
    to_robot.clear();
    from_robot.clear();
    listener_->onFailed("unplugged");
  }
  const RobotState& state() { return session->state(); }

  double now_s = 1000;
  TappedTwin twin;
  TrafficLog traffic;
  std::unique_ptr<Session> session;
  bool plugged = true;
  /// Whether the link says that it leads to an emulator.
  bool is_labelled = true;
  /// The link says that it is backed up, though data still comes.
  bool choked = false;
  LinkFaults faults;
  DelayLine to_robot;
  DelayLine from_robot;
  bool has_touched = false;
  /// For more emulators on the same clock.
  std::function<void()> before_tick;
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
      if (nature().network) bench_.twin.welcome(0);
      listener.onOpened();
    }
    void close() override { bench_.listener_ = nullptr; }
    void send(std::string_view bytes) override {
      if (!bench_.plugged || bench_.listener_ == nullptr) return;
      bench_.to_robot.add(bench_.now_s, bench_.faults,
                          [&twin = bench_.twin, copy = std::string(bytes)] { twin.receive(0, copy); });
    }
    [[nodiscard]] bool isClear() const override { return !bench_.choked; }
    [[nodiscard]] Nature nature() const override {
      return {.network = bench_.twin.transport() != Transport::kPseudoTerminal, .simulated = bench_.is_labelled};
    }

   private:
    TestBench& bench_;
  };

  void answer(const std::function<void()>& delivery) {
    if (listener_ == nullptr) return;
    from_robot.add(now_s, faults, [this, delivery] {
      if (listener_ != nullptr) delivery();
    });
  }
  void ping() {
    if (plugged)
      to_robot.add(now_s, faults,
                   [this, sent_s = now_s] { answer([this, sent_s] { listener_->onAnswered(sent_s); }); });
  }

  Link::Listener* listener_ = nullptr;
  int ticks_ = 0;
};

}  // namespace cairn::devices
