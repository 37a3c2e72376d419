#pragma once

#include "devices/robot/session.h"

namespace cairn::devices {

/// A session with a text robot whose bytes a test supplies, on a made-up clock.
class ScriptedBoard {
 public:
  explicit ScriptedBoard(RobotSettings settings = {}) {
    settings.robot = RobotKind::kText;
    session = std::make_unique<Session>(
        settings, std::make_unique<Wire>(*this), [this] { return now_s; }, traffic);
    session->tick();
  }
  ~ScriptedBoard() { session.reset(); }

  /// The bytes come, and then so much time goes by.
  void print(const std::string& bytes, double duration_s = 0.05) {
    if (!bytes.empty()) listener_->onReceived(bytes);
    for (const double end_s = now_s + duration_s; now_s < end_s - 0.005;) {
      now_s += 0.01;
      session->tick();
    }
  }
  const RobotState& state() { return session->state(); }

  double now_s = 1000;
  TrafficLog traffic;
  std::unique_ptr<Session> session;
  /// All that Cairn has sent.
  std::string heard;

 private:
  class Wire final : public Link {
   public:
    explicit Wire(ScriptedBoard& board) : board_(board) {}

    void open(Listener& listener) override {
      board_.listener_ = &listener;
      listener.onOpened();
    }
    void close() override {}
    void send(std::string_view bytes) override { board_.heard += bytes; }
    [[nodiscard]] bool isClear() const override { return true; }
    [[nodiscard]] Nature nature() const override { return {}; }

   private:
    ScriptedBoard& board_;
  };

  Link::Listener* listener_ = nullptr;
};

}  // namespace cairn::devices
