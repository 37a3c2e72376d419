#pragma once

#include <QWidget>

#include "app/project/navigate/navigate_state.h"

class QLabel;
class QPushButton;

namespace cairn::navigate {

/// One line above the plan: what the robot with the controls knows and does, and the buttons for the next step.
class GoBar : public QWidget {
 public:
  /// `hint_tool` is the action of the tool that says where the robot is.
  GoBar(NavigateState& state, QAction& hint_tool);

 private:
  struct Line {
    std::string text;
    std::vector<QPushButton*> buttons;
  };

  QPushButton* addButton(const QString& text, const QString& help, const std::function<void()>& act);
  [[nodiscard]] Line line() const;
  [[nodiscard]] Line lineOf(const Monitor::Watched& robot) const;
  [[nodiscard]] const Dispatcher::Mission* mission() const;
  void refresh();

  NavigateState& state_;
  QLabel* text_;
  std::vector<QPushButton*> buttons_;
  QPushButton* simulate_;
  QPushButton* keep_;
  QPushButton* hint_;
  QPushButton* go_;
  QPushButton* cancel_;
  QPushButton* pause_;
  QPushButton* end_;
};

}  // namespace cairn::navigate
