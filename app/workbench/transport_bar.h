#pragma once

#include <QPointer>
#include <QToolBar>

#include "app/project/cursor.h"

class QComboBox;
class QLabel;
class QSlider;

namespace cairn {

/// Plays, steps and scrubs the cursor of the page in view.
class TransportBar : public QToolBar {
 public:
  TransportBar();

  /// May be null.
  void follow(Cursor* cursor);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void showState();
  void drawIcons();

  QPointer<Cursor> cursor_;
  QAction* back_;
  QAction* play_;
  QAction* forward_;
  QSlider* slider_;
  QLabel* place_;
  QComboBox* speed_;
};

}  // namespace cairn
