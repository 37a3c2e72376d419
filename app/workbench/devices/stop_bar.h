#pragma once

#include <QLabel>
#include <QPointer>
#include <QPushButton>
#include <QToolBar>
#include <vector>

namespace cairn::devices {

/// The stop button, and Space as its key in every window of the program.
class StopBar : public QToolBar {
  Q_OBJECT

 public:
  struct Line {
    QString robot;
    QString activity;
    bool has_controls = false;
  };

  explicit StopBar(QWidget* parent);
  ~StopBar() override;

  /// To be called often, with a line for each robot. Space is taken only while something `can_move`.
  void showState(const std::vector<Line>& lines, bool can_move);

 Q_SIGNALS:
  void stopRequested();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QPushButton* makeButton(QWidget* parent);
  void followModalDialog();

  QPushButton* button_;
  QLabel* summary_;
  /// Stands in for the button while a modal dialog blocks this window.
  QPointer<QPushButton> deputy_;
  bool connected_ = false;
  bool can_move_ = false;
  /// The press of Space was taken, so its repeats and its release must not reach a button or a field either.
  bool holds_space_ = false;
};

}  // namespace cairn::devices
