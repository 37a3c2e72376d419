#include "devices/camera/lone_camera.h"
#include "devices/kteam/kteam.h"
#include "devices/lidar/lidar.h"
#include "devices/nomad/nomad.h"
#include "devices/pioneer/pioneer.h"
#include "devices/rosbridge/rosbridge.h"
#include "devices/text/text_robot.h"

namespace cairn::devices {

const std::vector<RobotTraits>& allDevices() {
  static const auto kDevices = [] {
    // A new robot goes last in this list. Menus, options and twins all come from it.
    std::vector<RobotTraits> devices = {
        pioneer::pioneer(),    nomad::nomad200(),    kteam::khepera(),  kteam::koala(),
        rosbridge::anyRobot(), rosbridge::rolland(), text::textRobot(),
    };
    for (const lidar::Model& model : lidar::allModels()) devices.push_back(lidar::carried(model));
    devices.push_back(loneCamera());
    for (size_t i = 0; i < devices.size(); ++i) devices[i].kind = static_cast<RobotKind>(i);
    return devices;
  }();
  return kDevices;
}

std::span<const RobotTraits> allRobots() {
  const auto is_robot = [](const RobotTraits& traits) { return traits.role == RobotTraits::Role::kRobot; };
  return {allDevices().begin(), std::ranges::find_if_not(allDevices(), is_robot)};
}

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host, std::unique_ptr<Link> lidar_link) {
  if (settings.lidar == LidarKind::kNone || settings.traits().role != RobotTraits::Role::kRobot)
    return settings.traits().make_driver(settings, host);
  if (!lidar_link) {
    if (settings.lidar_port.empty()) throw Error("the added lidar needs its port");
    lidar_link = makeSerialLink(settings.lidar_port, lidar::modelOf(settings.lidar).serial);
  }
  return lidar::withLidar(settings, host, std::move(lidar_link));
}

}  // namespace cairn::devices
