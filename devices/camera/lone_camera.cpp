#include "devices/camera/lone_camera.h"

#include <QTimer>

#include "devices/emulation/bearer.h"
#include "devices/robot/driver.h"

namespace cairn::devices {
namespace {

class IdleLink final : public Link {
 public:
  void open(Listener& listener) override {
    constexpr std::chrono::milliseconds kBetweenSignsOfLife(200);
    timer_ = std::make_unique<QTimer>();
    timer_->callOnTimeout([&listener] { listener.onReceived({}); });
    timer_->start(kBetweenSignsOfLife);
    listener.onOpened();
  }
  void close() override { timer_.reset(); }
  void send(std::string_view /*bytes*/) override {}
  [[nodiscard]] bool isClear() const override { return true; }
  [[nodiscard]] Nature nature() const override { return {}; }

 private:
  std::unique_ptr<QTimer> timer_;
};

class NoRobot final : public Driver {
 public:
  explicit NoRobot(DriverHost& host) : host_(host) {}

  void start() override {
    host_.identified({.model = "Camera",
                      .on_lost_link = "It can be watched and recorded.",
                      .has_watchdog = true,
                      .watch_only_because = "a camera alone has no wheels"});
  }
  void receive(std::string_view /*bytes*/) override {}
  void tick() override { host_.confirm(host_.nowS()); }
  void stop() override {}

 private:
  DriverHost& host_;
};

class MuteEmulator final : public Emulator {
 public:
  void receive(Client /*client*/, std::string_view /*bytes*/) override {}
  void advanceTo(double /*time_s*/) override {}
};

}  // namespace

RobotTraits loneCamera() {
  return {.name = "camera",
          .title = "Camera or stereo pair",
          .body = Body::round(0.1),
          .top_speed_m_per_s = 2,
          .role = RobotTraits::Role::kCamera,
          .make_driver = [](const RobotSettings&, DriverHost& host) -> std::unique_ptr<Driver> {
            return std::make_unique<NoRobot>(host);
          },
          .make_emulator = [](const TwinOptions&,
                              Chassis& chassis) { return walkWith(std::make_unique<MuteEmulator>(), chassis); },
          .emulated_rig = [](const TwinOptions&) { return Rig(); }};
}

std::unique_ptr<Link> makeIdleLink() { return std::make_unique<IdleLink>(); }

}  // namespace cairn::devices
