#pragma once

#include <QPointer>
#include <vector>

#include "app/project/item_id.h"
#include "devices/runtime/live_robot.h"

namespace cairn::devices {

/// The window's robots, and which one of them has the controls. Motion starts only on that one.
class Robots {
 public:
  /// What the window's robot panels do on request.
  struct Panels {
    std::function<void()> reveal;
    std::function<LiveRobot*(const TwinOptions&)> simulate;
    std::function<void(LiveRobot&)> dismiss;
  };

  void setPanels(Panels panels) { panels_ = std::move(panels); }
  /// Opens a panel with this twin, and gives it the controls. Null if that fails.
  LiveRobot* simulate(const TwinOptions& options) const {
    return panels_.simulate ? panels_.simulate(options) : nullptr;
  }
  /// Closes the robot's panel without asking about its run.
  void dismiss(LiveRobot& robot) const {
    if (panels_.dismiss) panels_.dismiss(robot);
  }
  /// For the twins that the user asks for by kind alone.
  std::function<TwinOptions(RobotKind)> twin_options = [](RobotKind kind) { return TwinOptions{kind}; };

  /// Ties the robot to its live run, which may be none yet. The first time, the robot gets its name.
  void add(ItemId run, LiveRobot& robot) {
    std::erase_if(entries_, [](const Entry& entry) { return entry.robot == nullptr; });
    for (Entry& entry : entries_) {
      if (entry.robot != &robot) continue;
      entry.run = run;
      return;
    }
    const QString kind = QString::fromStdString(robot.settings().traits().title).section(" 2-DX", 0, 0);
    QString name = kind;
    for (int number = 2; std::ranges::count(entries_, name, &Entry::name) > 0; ++number)
      name = QString("%1 #%2").arg(kind).arg(number);
    entries_.push_back({&robot, run, name});
  }

  /// Null if there is none.
  [[nodiscard]] LiveRobot* find(ItemId run) const {
    const auto found = std::ranges::find(entries_, run, &Entry::run);
    return found != entries_.end() && run != ItemId::kNone ? found->robot.data() : nullptr;
  }

  /// Nothing until it has sent readings.
  [[nodiscard]] std::optional<ItemId> runOf(const LiveRobot* robot) const {
    for (const Entry& entry : entries_) {
      if (entry.robot == robot && entry.run != ItemId::kNone) return entry.run;
    }
    return std::nullopt;
  }

  /// No two robots have the same. Empty for null.
  [[nodiscard]] QString nameOf(LiveRobot* robot) const {
    for (const Entry& entry : entries_) {
      if (robot == nullptr || entry.robot != robot) continue;
      return robot->twin() != nullptr || robot->state().identity.simulated ? entry.name + " (simulated)" : entry.name;
    }
    return {};
  }

  /// Null if none is connected. Whenever the current run is a connected robot's, this is that robot.
  [[nodiscard]] LiveRobot* controlled() const { return controlled_; }

  /// The robot that had them is no longer steered by hand. Its procedure goes on.
  void giveControls(LiveRobot* robot) {
    if (controlled_ != nullptr && controlled_ != robot) controlled_->steerByHand({});
    controlled_ = robot;
  }

  /// Brings the panel of the robot that has the controls into sight. For whatever is about to move it.
  void reveal() const {
    if (panels_.reveal) panels_.reveal();
  }

  /// Reveals the robot and runs the procedure. Fails unless the robot has the controls and is armed.
  [[nodiscard]] Result<void> start(LiveRobot& robot, Procedure procedure) const {
    const std::string name = nameOf(&robot).toStdString();
    if (controlled_ != nullptr && controlled_ != &robot)
      return tl::unexpected(Error("{} does not have the controls; click its panel first", name));
    reveal();
    return robot.state().armed ? robot.run(std::move(procedure))
                               : tl::unexpected(Error("arm the robot first: {}", name));
  }

 private:
  struct Entry {
    QPointer<LiveRobot> robot;
    ItemId run;
    QString name;
  };

  std::vector<Entry> entries_;
  QPointer<LiveRobot> controlled_;
  Panels panels_;
};

}  // namespace cairn::devices
