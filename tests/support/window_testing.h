#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QFileDialog>
#include <QLineEdit>
#include <QMouseEvent>
#include <QTimer>

#include "app/workbench/batch_export.h"
#include "app/workbench/page_stack.h"
#include "tests/support/testing.h"

// Drives the real window as a user does. For tests that link a page.
namespace cairn::test {

class Window : public MainWindow {
 public:
  Window() {
    resize(1366, 768);
    show();
    activateWindow();
    if (!QTest::qWaitForWindowActive(this)) throw Error("the window did not become active");
  }

  /// Waits until all jobs are done and their results are shown.
  void settle() { finishJobs(workspace()); }
  [[nodiscard]] const Project& project() { return workspace().project(); }

  /// The widget of this name; of several, one that is in sight.
  template <class T = QWidget>
  T& get(const QString& name) {
    T* found = nullptr;
    for (QWidget* widget : findChildren<QWidget*>(name)) {
      if (auto* typed = dynamic_cast<T*>(widget); typed != nullptr && (found == nullptr || !found->isVisible()))
        found = typed;
    }
    if (found == nullptr) throw Error("there is no widget named {}", name.toStdString());
    return *found;
  }

  /// Clicks the button in sight that has this text or name.
  void click(const QString& text) {
    clickButton(*this, text);
    settle();
  }

  void press(const QKeySequence& keys) {
    activateWindow();
    if (!QTest::qWaitForWindowActive(this)) throw Error("the window did not become active");
    QTest::keySequence(this, keys);
    settle();
  }

  static void clickButton(QWidget& parent, const QString& text) {
    for (QAbstractButton* button : parent.findChildren<QAbstractButton*>()) {
      if (!button->isVisible() || (button->text().remove('&') != text && button->objectName() != text)) continue;
      return QTest::mouseClick(button, Qt::LeftButton);
    }
    throw Error("there is no button {} in sight", text.toStdString());
  }
};

inline void dragMouse(QWidget& widget, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {}) {
  constexpr int kSteps = 5;
  QTest::mousePress(&widget, Qt::LeftButton, modifiers, from.toPoint());
  for (int step = 1; step <= kSteps; ++step) {
    const QPointF place = (from + (to - from) * step / kSteps).toPoint();
    QMouseEvent move(QEvent::MouseMove, place, widget.mapToGlobal(place), Qt::NoButton, Qt::LeftButton, modifiers);
    QApplication::sendEvent(&widget, &move);
  }
  QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to.toPoint());
}

/// Replaces the text of a field, and confirms it.
inline void typeInto(QWidget& field, const QString& text) {
  field.setFocus();
  QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&field, text);
  QTest::keyClick(&field, Qt::Key_Return);
}

/// Answers the next modal dialog, which would otherwise hold up the test.
inline void whenDialog(std::function<void(QDialog&)> answer) {
  QTimer::singleShot(5, [answer = std::move(answer)] {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    // Until it is the active window, the page's shortcuts would take its keys.
    if (dialog != nullptr && QApplication::activeWindow() == dialog) return answer(*dialog);
    if (dialog != nullptr) dialog->activateWindow();
    whenDialog(answer);
  });
}

inline void whenAskedForFile(const Path& path) {
  whenDialog([path](QDialog& dialog) {
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(QString::fromStdString(path.string()));
    // Return does nothing until the dialog has listed the folder, which it does in its own time.
    dialog.accept();
  });
}

}  // namespace cairn::test
