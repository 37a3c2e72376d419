#include "app/workbench/route/route_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "core/formats/text/qt_text.h"
#include "core/navigate/repeat/repeater.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"

namespace cairn::route {

RouteBar::RouteBar(RouteState& state)
    : workspace_(state.workspace),
      session_(state.session),
      actions_(state.actions),
      teach_(new QPushButton("Teach")),
      starts_(new QComboBox),
      goals_(new QComboBox),
      follow_(new QPushButton("Follow")),
      stop_(new QPushButton("Stop")),
      status_(shrinkingLabel()) {
  teach_->setToolTip("Makes a route of the current run, as far as it has come");
  follow_->setToolTip("Lets the connected robot drive the route, under the safety guard. Arm it first.");
  stop_->setToolTip("Stops and disarms the robot");
  follow_->setObjectName("route-follow");
  stop_->setObjectName("route-stop");
  goals_->setObjectName("route-goal");
  goals_->setAccessibleName("Where to drive");
  goals_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  goals_->setMinimumContentsLength(9);
  goals_->addItem("to the end");
  goals_->addItem("to the start", kStartGoal);
  starts_->setObjectName("route-start");
  starts_->setAccessibleName("Where the robot stands");
  starts_->setToolTip("Tells a robot that does not know its place where it stands, facing along the route");
  starts_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  starts_->setMinimumContentsLength(6);
  starts_->setPlaceholderText("It is at…");
  starts_->addItem("the start", 0.0);
  starts_->setCurrentIndex(-1);
  connect(starts_, &QComboBox::activated, this, [this](int index) {
    if (session_.tracking()) session_.tracking()->hint(starts_->itemData(index).toDouble());
    starts_->setCurrentIndex(-1);
  });
  status_->setObjectName("route-status");
  status_->setWordWrap(true);
  status_->setFixedHeight(2 * fontMetrics().lineSpacing());

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 0, 6, 0);
  for (QWidget* widget : std::initializer_list<QWidget*>{teach_, starts_, follow_, goals_, stop_})
    row->addWidget(widget);
  row->addSpacing(6);
  row->addWidget(status_, 1);

  connect(teach_, &QPushButton::clicked, &actions_, &RouteActions::teachCurrentRun);
  connect(stop_, &QPushButton::clicked, &actions_, &RouteActions::stop);
  connect(follow_, &QPushButton::clicked, this, [this] {
    const std::string goal = goals_->currentData().toString().toStdString();
    const auto started = actions_.startRepeat(goal.empty() ? std::nullopt : std::optional(goal));
    if (!started) workspace_.fail(started.error());
  });
}

void RouteBar::refresh() {
  teach_->setEnabled(session_.source() != nullptr);
  follow_->setEnabled(actions_.robot() != nullptr && session_.atlas());
  stop_->setEnabled(std::ranges::any_of(workspace_.runs().all(), &RunEntry::isLive));
  starts_->setVisible(session_.tracking() != nullptr);
  showGoals();
  status_->setText(describe());
}

void RouteBar::showGoals() {
  if (!session_.atlas() || session_.atlas()->route().marks == listed_marks_) return;
  listed_marks_ = session_.atlas()->route().marks;
  const QString chosen = goals_->currentText();
  while (goals_->count() > 1) goals_->removeItem(1);
  while (starts_->count() > 1) starts_->removeItem(1);
  for (const RouteMark& mark : listed_marks_) starts_->addItem(toQt(mark.name), mark.route_m);
  for (const RouteMark& mark : listed_marks_) goals_->addItem(toQt("to " + mark.name), toQt(mark.name));
  if (!session_.atlas()->route().markNamed(kStartGoal)) goals_->addItem("to the start", kStartGoal);
  goals_->setCurrentIndex(std::max(goals_->findText(chosen), 0));
}

QString RouteBar::describe() const {
  if (session_.item() == nullptr) return "Drive or open a run, then press Teach.";
  if (workspace_.runs().current() == nullptr) return "Open a log or connect a robot to locate it on this route.";
  const Fix* fix = session_.fix();
  if (fix == nullptr) return {};
  if (fix->status == Status::kSearching) return "Searching: no place on the route stands out yet";
  if (fix->status == Status::kLost) return "Lost: the sensors no longer agree with the route";
  const PathPosition& place = fix->place;
  std::string text = fmt::format("Located at {:.2f} ± {:.2f} m", place.route_m, fix->spread.along_m);
  if (!session_.journey()->atlas->chain().isStraight()) {
    const auto side = [](double leftward) { return leftward >= 0 ? "left" : "right"; };
    text += fmt::format(", {:.0f} cm {}, turned {:.0f}° {}", 100 * std::abs(place.side_m), side(place.side_m),
                        degrees(std::abs(place.turned_rad)), side(place.turned_rad));
  }
  return toQt(text);
}

}  // namespace cairn::route
