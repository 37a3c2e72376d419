#pragma once

#include <QWidget>

namespace cairn {

struct Pane {
  QWidget* widget;
  /// Its share of the room at first, in percent.
  int share;
};

/// Panes side by side or stacked. How the user divides them is remembered under `name`.
QWidget* splitter(const QString& name, Qt::Orientation orientation, std::initializer_list<Pane> panes);

}  // namespace cairn
