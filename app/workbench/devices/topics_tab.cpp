#include "app/workbench/devices/topics_tab.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>

#include "core/common/text.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

enum TopicColumn { kNameColumn, kAgeColumn, kTypeColumn };

bool isDriveTopic(const ros::Topic& topic) {
  return topic.kind() == ros::Kind::kTwist || topic.kind() == ros::Kind::kTwistStamped;
}

bool isChoosable(const ros::Topic& topic) {
  using enum ros::Kind;
  return isDriveTopic(topic) ||
         std::ranges::count(std::array{kRange, kLaserScan, kPointCloud, kPointCloud2, kOdometry}, topic.kind()) > 0;
}

QString ageOf(const TopicState& state) {
  if (!state.used || isDriveTopic(state.topic)) return {};
  return state.heard_s > kNever ? toQt(fmt::format("{:.1f} s", steadyS() - state.heard_s)) : "no data yet";
}

}  // namespace

TopicsTab::TopicsTab() : list_(new QTreeWidget) {
  list_->setObjectName("topics");
  list_->setHeaderLabels({"Topic", "Age", "Type"});
  list_->setRootIsDecorated(false);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  auto* use = new QPushButton("Use the ticked");
  use->setToolTip("Connects again, with these topics");
  auto* resubscribe = new QPushButton("Resubscribe");
  resubscribe->setToolTip(
      plainTip("Under ROS 2, a topic may stay silent if it was subscribed to before its publisher started."));
  connect(use, &QPushButton::clicked, this, &TopicsTab::useRequested);
  connect(resubscribe, &QPushButton::clicked, this, &TopicsTab::resubscribeRequested);
  auto* row = new QHBoxLayout;
  row->addWidget(use);
  row->addWidget(resubscribe);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 4, 4, 4);
  column->addWidget(list_);
  column->addLayout(row);
}

void TopicsTab::refresh(const std::vector<TopicState>& topics) {
  if (!isVisible()) return;
  std::vector<TopicState> states;
  std::ranges::copy_if(topics, std::back_inserter(states),
                       [](const TopicState& state) { return state.used || isChoosable(state.topic); });
  if (!std::ranges::equal(states, shown_, {}, &TopicState::topic)) {
    list_->clear();
    shown_.clear();
    for (const TopicState& state : states) {
      shown_.push_back(state.topic);
      auto* item = new QTreeWidgetItem(list_, {toQt(state.topic.name), "", toQt(state.topic.type)});
      if (isChoosable(state.topic)) item->setCheckState(kNameColumn, state.used ? Qt::Checked : Qt::Unchecked);
    }
  }
  for (int row = 0; const TopicState& state : states) list_->topLevelItem(row++)->setText(kAgeColumn, ageOf(state));
}

RobotSettings TopicsTab::withTicked(RobotSettings settings) const {
  std::vector<ros::Topic> ticked;
  settings.drive_topic.clear();
  for (int row = 0; const ros::Topic& topic : shown_) {
    if (list_->topLevelItem(row++)->checkState(kNameColumn) != Qt::Checked) continue;
    if (isDriveTopic(topic)) {
      settings.drive_topic = topic.name;
    } else {
      ticked.push_back(topic);
    }
  }
  // A ring's topics are matched to its layout in this order.
  std::ranges::stable_sort(ticked, {},
                           [](const ros::Topic& topic) { return std::pair(topic.name.size(), topic.name); });
  std::vector<std::string> words;
  words.reserve(ticked.size());
  for (const ros::Topic& topic : ticked) words.push_back(topic.name + '=' + topic.type);
  settings.topics = joined(words);
  return settings;
}

}  // namespace cairn::devices
