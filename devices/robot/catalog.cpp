#include "devices/kteam/kteam.h"
#include "devices/nomad/nomad.h"
#include "devices/pioneer/pioneer.h"
#include "devices/rosbridge/rosbridge.h"

namespace cairn::devices {

const std::vector<RobotTraits>& allRobots() {
  static const auto kRobots = [] {
    // A new robot goes last. Menus, options and twins all come from this list.
    std::vector<RobotTraits> robots = {
        pioneer::pioneer(), nomad::nomad200(),     kteam::khepera(),
        kteam::koala(),     rosbridge::anyRobot(), rosbridge::rolland(),
    };
    for (size_t i = 0; i < robots.size(); ++i) robots[i].kind = static_cast<RobotKind>(i);
    return robots;
  }();
  return kRobots;
}

}  // namespace cairn::devices
