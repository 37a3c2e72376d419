#pragma once

#include <QWidget>

#include "app/project/navigate/navigate_state.h"

class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QListWidget;
class QPushButton;

namespace cairn::navigate {

/// The plan's round with its stops and what the last lap found, and the simulated odometry.
class RoundPanel : public QWidget {
 public:
  explicit RoundPanel(NavigateState& state);

 private:
  QPushButton* makeButton(const QString& text, const QString& help, const std::function<void()>& act);
  /// Does nothing unless a stop is selected.
  void editStop(const QString& what, const std::function<void(std::vector<RoundStop>&, size_t)>& change);
  void showStops();
  void showRobot();

  NavigateState& state_;
  PlanStore& store_;
  QFormLayout* form_;
  QListWidget* stops_;
  QDoubleSpinBox* wait_;
  QWidget* editing_;
  QLabel* advice_;
  QPushButton* add_route_;
  QLabel* changes_;
  QDoubleSpinBox* drift_;
};

}  // namespace cairn::navigate
