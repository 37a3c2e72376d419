#include "devices/lidar/lidar_port.h"
#include "devices/lidar/scan_motion.h"

namespace cairn::devices::lidar {
namespace {

// Odometry is carried no further than this, to the moment of a sweep.
constexpr double kOldestOdometryS = 0.3;
// A robot that has given no odometry for so long after its handshake has none.
constexpr double kAwaitOdometryS = 2;

/// Stands between a robot's driver and its host. The lidar's sweeps become the run's ranges, and the robot's own
/// sensors, which may see glass and low things, go on holding it back.
class MountedLidar final : public Driver, private DriverHost {
 public:
  MountedLidar(const RobotSettings& settings, DriverHost& host, std::unique_ptr<Link> link)
      : host_(host),
        settings_(settings),
        model_(modelOf(settings.lidar)),
        port_(model_, std::move(link)),
        robot_(settings.traits().make_driver(settings, *this)) {}

  void start() override {
    identified_s_.reset();
    robot_->start();
  }
  void receive(std::string_view bytes) override { robot_->receive(bytes); }
  void linkAnswered(double sent_s) override { robot_->linkAnswered(sent_s); }

  void tick() override {
    robot_->tick();
    for (const Sweep& sweep : port_.tick(nowS())) take(sweep);
    host_.countBadPackets(port_.takeFaults());
    if (const bool is_lost = !port_.failure().empty(); is_lost != std::exchange(is_lost_, is_lost))
      notify(is_lost ? "the lidar is blind, so automatic motion is held: " + port_.failure() : "the lidar sees again");
  }

  void prepareToMove() override { robot_->prepareToMove(); }
  void stop() override { robot_->stop(); }
  void leave() override {
    robot_->leave();
    port_.close();
  }
  [[nodiscard]] std::string lastWords() const override { return robot_->lastWords(); }
  [[nodiscard]] std::vector<TopicState> topics() const override { return robot_->topics(); }
  void resubscribe() override { robot_->resubscribe(); }

 private:
  void take(const Sweep& sweep) {
    if (!identified_s_) return;
    Readings readings{.times_s = std::vector(rig_.sensors.size(), sweep.middle_s)};
    if (scan_motion_ || (!telemetry_ && nowS() - *identified_s_ > kAwaitOdometryS)) {
      if (!scan_motion_) scan_motion_.emplace(rig_, mounting_);
      readings.ranges_m = scan_motion_->take(sweep);
      host_.report(scan_motion_->telemetry());
      host_.report(readings, scan_motion_->telemetry().odometry);
    } else if (telemetry_ && nowS() - telemetry_s_ < kOldestOdometryS) {
      const Velocity& velocity = telemetry_->velocity;
      readings.ranges_m = deskewed(sweep, mounting_, {{velocity.forward_m_per_s, 0}, velocity.turn_rad_per_s});
      host_.report(readings,
                   movedOn(telemetry_->odometry, velocity, sweep.middle_s - telemetry_s_ + telemetry_->age_s));
    }
  }

  void identified(const Identity& identity) override {
    Identity with_lidar = identity;
    with_lidar.model += " with " + model_.title;
    // Its own sensors can now only hold it back, whatever their order.
    with_lidar.sensor_order_assumed = false;
    // At the slowest, a sweep is this old when its turn is complete.
    with_lidar.sensor_delay_s = std::max(identity.sensor_delay_s, 1 / model_.turns_per_s);
    host_.identified(with_lidar);
    mounting_ = mountingOf(settings_, identity.body);
    rig_ = rigOf(model_.name, model_.reach_m, mounting_);
    host_.described(rig_, true);
    identified_s_ = nowS();
  }
  void described(const Rig& rig, bool mounting_known) override { own_rig_ = mounting_known ? rig : Rig(); }
  void report(const Telemetry& telemetry) override {
    if (scan_motion_) return;
    telemetry_ = telemetry;
    telemetry_s_ = nowS();
    host_.report(telemetry);
  }
  void report(const Readings& readings, const std::optional<Pose>& odometry) override {
    const auto pose = scan_motion_ ? scan_motion_->telemetry().odometry : odometry;
    if (pose) host_.reportEchoes(own_rig_, readings, *pose);
  }

  [[nodiscard]] double nowS() const override { return host_.nowS(); }
  [[nodiscard]] Link::Nature linkNature() const override { return host_.linkNature(); }
  [[nodiscard]] bool isLinkClear() const override { return host_.isLinkClear(); }
  void send(std::string_view bytes) override { host_.send(bytes); }
  Velocity allowedVelocity() override { return host_.allowedVelocity(); }
  void confirm(double sent_s) override { host_.confirm(sent_s); }
  void reportEchoes(const Rig& rig, const Readings& readings, const Pose& odometry) override {
    host_.reportEchoes(rig, readings, odometry);
  }
  void countBadPackets(int count) override { host_.countBadPackets(count); }
  void notify(const std::string& text) override { host_.notify(text); }

  DriverHost& host_;
  RobotSettings settings_;
  const Model& model_;
  LidarPort port_;
  Mounting mounting_;
  Rig rig_;
  Rig own_rig_;
  std::optional<double> identified_s_;
  std::optional<Telemetry> telemetry_;
  double telemetry_s_ = kNever;
  std::optional<ScanMotion> scan_motion_;
  bool is_lost_ = false;
  std::unique_ptr<Driver> robot_;
};

}  // namespace

Mounting mountingOf(const RobotSettings& settings, const Body& robot) {
  return {{{settings.lidar_x_m, settings.lidar_y_m}, radians(settings.lidar_heading_deg)},
          settings.lidar_upside_down,
          robot};
}

std::unique_ptr<Driver> withLidar(const RobotSettings& settings, DriverHost& host, std::unique_ptr<Link> lidar_link) {
  return std::make_unique<MountedLidar>(settings, host, std::move(lidar_link));
}

}  // namespace cairn::devices::lidar
