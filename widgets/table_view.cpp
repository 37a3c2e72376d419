#include "widgets/table_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>

#include "core/formats/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {

class TableView::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  [[nodiscard]] const Table& table() const { return table_; }

  // While the columns stay, so do the scroll position and the widths.
  void setTable(Table table) {
    const int before = rowCount({});
    const auto after = static_cast<int>(table.row_count);
    const bool reshaped = table.columns != table_.columns;
    if (reshaped) {
      beginResetModel();
    } else if (after != before) {
      after > before ? beginInsertRows({}, before, after - 1) : beginRemoveRows({}, after, before - 1);
    }
    table_ = std::move(table);
    if (reshaped) {
      endResetModel();
    } else if (after != before) {
      after > before ? endInsertRows() : endRemoveRows();
    }
  }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.row_count);
  }
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    if (role != Qt::DisplayRole && role != Qt::TextAlignmentRole && role != Qt::ToolTipRole) return {};
    const Cell cell = table_.row(static_cast<size_t>(index.row())).at(static_cast<size_t>(index.column()));
    if (role == Qt::ToolTipRole)
      return cell.isText() && !cell.text().empty() ? plainTip(toQt(cell.text())) : QVariant();
    if (role == Qt::DisplayRole) return toQt(cell.text());
    return static_cast<int>(Qt::AlignVCenter | (cell.isText() ? Qt::AlignLeft : Qt::AlignRight));
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    return role == Qt::DisplayRole && orientation == Qt::Horizontal
               ? toQt(table_.columns.at(static_cast<size_t>(section)))
               : QVariant();
  }

 private:
  Table table_;
};

TableView::TableView(const QString& name, QWidget* parent) : QTableView(parent), model_(new Model(this)) {
  setObjectName(name);
  setModel(model_);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setFrameShape(NoFrame);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setResizeContentsPrecision(20);
  horizontalHeader()->setMinimumSectionSize(52);
  horizontalHeader()->setMaximumSectionSize(260);
  offerExport(*this);
}

void TableView::setTable(Table table) {
  const QScopedValueRollback marking(marking_, true);
  const bool fresh = table.columns != model_->table().columns || model_->table().row_count == 0;
  model_->setTable(std::move(table));
  if (fresh) resizeColumnsToContents();
  viewport()->update();
}

Table TableView::table() const { return model_->table(); }

void TableView::setHint(const QString& hint) {
  hint_ = hint;
  viewport()->update();
}

void TableView::markRows(const std::vector<size_t>& rows) {
  if (rows == chosenRows()) return;
  const QScopedValueRollback marking(marking_, true);
  QItemSelection selection;
  for (const size_t row : rows)
    selection.select(model_->index(static_cast<int>(row), 0), model_->index(static_cast<int>(row), 0));
  selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  if (!selection.empty()) selectionModel()->setCurrentIndex(selection.front().topLeft(), QItemSelectionModel::NoUpdate);
  if (!selection.empty()) scrollTo(selection.front().topLeft());
}

std::vector<size_t> TableView::chosenRows() const {
  std::vector<size_t> rows;
  for (const QModelIndex& index : selectionModel()->selectedRows()) rows.push_back(static_cast<size_t>(index.row()));
  std::ranges::sort(rows);
  return rows;
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
  QTableView::selectionChanged(selected, deselected);
  if (!marking_) Q_EMIT rowsChosen(chosenRows());
}

void TableView::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
  std::vector<Table::Row> rows;
  for (const size_t row : chosenRows()) rows.push_back(model_->table().row(row));
  QGuiApplication::clipboard()->setText(toQt(toCsv(Table::of(model_->table().columns, std::move(rows)))));
}

void TableView::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (model_->table().row_count > 0) return;
  QPainter painter(viewport());
  painter.setPen(palette().color(QPalette::PlaceholderText));
  painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, hint_);
}

}  // namespace cairn
