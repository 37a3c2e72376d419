#pragma once

#include <QTableWidget>
#include <functional>

#include "core/formats/log/log_preview.h"

namespace cairn {

/// The first rows of a table, under controls that say what each column holds. A change made in a selected column
/// goes to all selected columns. The controls are named role0, unit0, bearing0 and so on.
class ColumnGrid : public QTableWidget {
  Q_OBJECT

 public:
  explicit ColumnGrid(bool holds_ranges, QWidget* parent = nullptr);

  /// `columns` is as in LogOptions; if it does not fit the table, the table's own headings are shown. Emits nothing.
  void setTable(const TablePreview& preview, const std::string& columns);

 Q_SIGNALS:
  void assigned(const std::string& columns);

 private:
  void addControls(int column);
  void showUse(int column);
  void change(int column, const std::function<void(ColumnUse&)>& edit);
  void report();

  bool holds_ranges_;
  std::vector<ColumnUse> uses_;
};

}  // namespace cairn
