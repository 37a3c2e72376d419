#pragma once

#include <QPointer>
#include <map>

#include "app/project/item_id.h"
#include "devices/runtime/live_robot.h"

namespace cairn::devices {

/// Through this a page reaches the robot behind a live run.
class Robots {
 public:
  void add(ItemId run, LiveRobot& robot) { robots_[run] = &robot; }
  /// Null if there is none.
  [[nodiscard]] LiveRobot* find(ItemId run) const { return robots_.contains(run) ? robots_.at(run).data() : nullptr; }

 private:
  std::map<ItemId, QPointer<LiveRobot>> robots_;
};

}  // namespace cairn::devices
