#pragma once

#include <QWidget>
#include <set>

#include "core/common/drive.h"

namespace cairn::devices {

/// Steers by pointer or keys, and springs back the moment it can no longer be sure that it is held.
class DriveStick : public QWidget {
  Q_OBJECT

 public:
  explicit DriveStick(QWidget* parent = nullptr);

  /// An inactive stick still takes the focus, so that stray keys reach nothing else.
  void setActive(bool active);

 Q_SIGNALS:
  /// Each part from -1 to 1.
  void steered(const cairn::Velocity& shares);
  /// It was pushed while inactive.
  void refused();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  void letGo();
  void followKeys();
  void steer(const Velocity& shares);
  [[nodiscard]] double travelPx() const;

  bool active_ = false;
  bool dragging_ = false;
  std::set<int> held_keys_;
  Velocity shares_;
};

}  // namespace cairn::devices
