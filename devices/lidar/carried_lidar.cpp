#include "devices/emulation/bearer.h"
#include "devices/lidar/lidar.h"
#include "devices/lidar/scan_motion.h"

namespace cairn::devices::lidar {
namespace {

// Whoever carries it walks behind it, and would seem to be a wall that never moves.
constexpr Mounting kInHands{.carrier = {.front_m = 0.1, .back_m = 0.8, .half_width_m = 0.35, .corner_m = 0.1}};

const Model& modelOfEntry(RobotKind kind) { return *std::ranges::find(allModels(), traitsOf(kind).name, &Model::name); }

class CarriedLidar final : public Driver {
 public:
  CarriedLidar(const RobotSettings& settings, DriverHost& host)
      : host_(host),
        model_(modelOfEntry(settings.robot)),
        mounting_{{{}, radians(settings.lidar_heading_deg)}, settings.lidar_upside_down, kInHands.carrier},
        rig_(rigOf(model_.name, model_.reach_m, mounting_)),
        motion_(rig_, mounting_) {}

  void start() override {
    protocol_ = model_.make_protocol();
    is_known_ = false;
  }

  void tick() override {
    if (const std::string bytes = protocol_->tick(host_.nowS()); !bytes.empty()) host_.send(bytes);
  }

  void receive(std::string_view bytes) override {
    for (const Sweep& sweep : cutter_.take(protocol_->receive(bytes), host_.nowS())) report(sweep);
    host_.countBadPackets(protocol_->takeFaults());
  }

  void stop() override {}
  void leave() override {
    if (const std::string bytes = protocol_->farewell(); !bytes.empty()) host_.send(bytes);
  }

 private:
  void report(const Sweep& sweep) {
    if (!std::exchange(is_known_, true)) {
      host_.identified({.model = model_.title,
                        .on_lost_link = "Its motion comes from its scans.",
                        .has_watchdog = true,
                        .watch_only_because = "a lidar alone has no wheels"});
      host_.described(rig_, true);
    }
    const bool was_tracking = motion_.isTracking();
    const Readings readings{motion_.take(sweep), std::vector(rig_.sensors.size(), sweep.middle_s)};
    if (was_tracking && !motion_.isTracking())
      host_.notify(
          "the scans no longer fit each other, so the motion here is a guess; go slowly and hold the lidar level");
    host_.confirm(host_.nowS());
    host_.report(motion_.telemetry());
    host_.report(readings, motion_.telemetry().odometry);
  }

  DriverHost& host_;
  const Model& model_;
  Mounting mounting_;
  Rig rig_;
  ScanMotion motion_;
  SweepCutter cutter_;
  std::unique_ptr<Protocol> protocol_;
  bool is_known_ = false;
};

}  // namespace

RobotTraits carried(const Model& model) {
  return {.name = model.name,
          .title = model.title,
          .body = Body::round(0.1),
          .top_speed_m_per_s = 2,
          .serial = model.serial,
          .role = RobotTraits::Role::kSensor,
          .make_driver = [](const RobotSettings& settings, DriverHost& host) -> std::unique_ptr<Driver> {
            return std::make_unique<CarriedLidar>(settings, host);
          },
          .make_emulator =
              [](const TwinOptions& options, Chassis& chassis) {
                const Model& emulated = modelOfEntry(options.robot);
                return walkWith(emulated.make_emulator(emulated, chassis, kInHands), chassis);
              },
          .emulated_rig =
              [](const TwinOptions& options) {
                const Model& emulated = modelOfEntry(options.robot);
                return rigOf(emulated.name, emulated.reach_m, kInHands);
              }};
}

}  // namespace cairn::devices::lidar
