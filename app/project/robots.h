#pragma once

#include <QPointer>
#include <map>

#include "app/project/project.h"
#include "devices/runtime/live_robot.h"

namespace cairn {
class Workspace;
}

namespace cairn::devices {

/// A session of the workspace, through which a page reaches the robot behind a live run.
class Robots {
 public:
  explicit Robots(Workspace& /*workspace*/) {}

  void add(ItemId run, LiveRobot& robot) { robots_[run] = &robot; }
  /// Null if there is none.
  [[nodiscard]] LiveRobot* find(ItemId run) const { return robots_.contains(run) ? robots_.at(run).data() : nullptr; }

 private:
  std::map<ItemId, QPointer<LiveRobot>> robots_;
};

}  // namespace cairn::devices
