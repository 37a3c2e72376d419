#pragma once

#include <QWidget>

#include "app/project/route/route_state.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace cairn::route {

/// Teach, follow and stop, and in words where the robot is.
class RouteBar : public QWidget {
 public:
  explicit RouteBar(RouteState& state);

  void refresh();

 private:
  void showGoals();
  [[nodiscard]] QString describe() const;

  Workspace& workspace_;
  RouteSession& session_;
  RouteActions& actions_;
  QPushButton* teach_;
  QComboBox* starts_;
  QComboBox* goals_;
  QPushButton* follow_;
  QPushButton* stop_;
  QLabel* status_;
  std::vector<RouteMark> listed_marks_;
};

}  // namespace cairn::route
