#pragma once

#include <QTableView>

#include "widgets/exportable.h"

namespace cairn {

/// Lists a Table. Only the rows in sight are ever made. Ctrl+C copies the selected rows.
class TableView : public QTableView, public Exportable {
  Q_OBJECT

 public:
  explicit TableView(const QString& name, QWidget* parent = nullptr);

  void setTable(Table table);
  /// Shown while there are no rows.
  void setHint(const QString& hint);
  /// Selects the rows and brings the first into sight, without a signal.
  void markRows(const std::vector<size_t>& rows);
  /// Marks none if there is no such row.
  void markRow(std::optional<size_t> row);

  void drawFigure(QPainter& /*painter*/, QSize /*size*/) override {}
  [[nodiscard]] QSize figureSize() const override { return {}; }
  [[nodiscard]] Table table() const override;

 Q_SIGNALS:
  /// By the user's hand.
  void rowsChosen(const std::vector<size_t>& rows);

 protected:
  void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  class Model;

  [[nodiscard]] std::vector<size_t> chosenRows() const;

  Model* model_;
  QString hint_;
  bool marking_ = false;
};

}  // namespace cairn
