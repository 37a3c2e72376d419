#pragma once

#include <QWidget>

class QLabel;

namespace cairn {

/// Lays a page out: its banner and bars from the top, and in the rest of the room the last of `rows`.
void stackRows(QWidget& page, std::initializer_list<QWidget*> rows);

/// The content of a tab: a row of controls, and under it the views side by side.
QWidget* withControls(std::initializer_list<QWidget*> controls, std::initializer_list<QWidget*> views);

/// A label that takes the room that is left, so that a long text does not widen the window.
QLabel* shrinkingLabel();

}  // namespace cairn
