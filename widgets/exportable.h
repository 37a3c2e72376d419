#pragma once

#include <QWidget>

#include "core/common/files.h"
#include "core/common/table.h"

namespace cairn {

/// A view that can be saved as a figure, and its numbers as a table. Its object name is its name for --export.
class Exportable {
 public:
  virtual ~Exportable() = default;

  /// Draws what the view shows, in the light theme and without cursors, to fill `size`.
  virtual void drawFigure(QPainter& painter, QSize size) = 0;
  /// Empty if the view has only numbers.
  [[nodiscard]] virtual QSize figureSize() const = 0;
  [[nodiscard]] virtual Table table() const = 0;
};

/// PNG, SVG, PDF or CSV, by the file's ending.
[[nodiscard]] Result<void> exportView(Exportable& view, const Path& path, std::optional<QSize> size = {});

/// Asks where to, exports, and reports a failure. `view` must be an Exportable.
void askAndExport(QWidget& view);

/// Adds Export to the actions of a view's context menu.
void offerExport(QWidget& view);

}  // namespace cairn
