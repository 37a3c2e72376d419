#pragma once

#include <QTreeWidget>

#include "devices/robot/driver.h"

namespace cairn::devices {

/// The topics of a ROS robot that Cairn can use, with the age of each one's last message.
class TopicsTab : public QWidget {
  Q_OBJECT

 public:
  TopicsTab();

  void refresh(const std::vector<TopicState>& topics);
  /// `settings` with the ticked topics.
  [[nodiscard]] RobotSettings withTicked(RobotSettings settings) const;

 Q_SIGNALS:
  void useRequested();
  void resubscribeRequested();

 private:
  QTreeWidget* list_;
  std::vector<ros::Topic> shown_;
};

}  // namespace cairn::devices
