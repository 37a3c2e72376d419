#include "widgets/table_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScopedValueRollback>

#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {
namespace {

/// The heading for people of a column that is named for programs: "Distance (m)" for distance_m.
QString headingOf(const std::string& column) {
  static const QRegularExpression kUnit("_((?:[a-z]+_per_)?(?:m|cm|mm|m2|s|ms|deg|rad|px|hz))$");
  QString name = toQt(column);
  QString unit = kUnit.match(name).captured(1);
  if (name.endsWith("_per_" + unit)) unit.clear();
  if (!unit.isEmpty()) name.chop(unit.size() + 1);
  name.replace('_', ' ').replace("lmc", "LMC");
  if (name.section(' ', 0, 0).size() > 1) name[0] = name[0].toUpper();
  return unit.isEmpty() ? name : QString("%1 (%2)").arg(name, unit.replace("_per_", "/"));
}

/// -1 unless the cell is a plain number.
int decimalsOf(const Cell& cell) {
  const std::string text = cell.text();
  if (cell.isText() || text.empty() || text.find_first_not_of("-.0123456789") != std::string::npos) return -1;
  return text.find('.') == std::string::npos ? 0 : static_cast<int>(text.size() - text.find('.') - 1);
}

/// For each column, the decimals that it was rounded to, judging by its first rows; 0 if they have none in common.
std::vector<int> sharedDecimals(const Table& table) {
  constexpr size_t kRowsJudged = 20;
  constexpr int kMostDecimals = 6;
  std::vector<std::vector<int>> columns(table.columns.size());
  // Each row of these is another quantity, and a count among shares has no decimals.
  if (!columns.empty() && QStringList{"measure", "property", "parameter"}.contains(toQt(table.columns.front())))
    return std::vector<int>(columns.size());
  for (size_t row = 0; row < std::min(table.row_count, kRowsJudged); ++row) {
    const Table::Row cells = table.row(row);
    for (size_t i = 0; i < std::min(cells.size(), columns.size()); ++i) {
      if (const int decimals = decimalsOf(cells[i]); decimals >= 0) columns[i].push_back(decimals);
    }
  }
  std::vector<int> shared;
  for (const std::vector<int>& decimals : columns) {
    const int most = decimals.empty() ? 0 : std::ranges::max(decimals);
    const auto fine = std::ranges::count_if(decimals, [most](int own) { return own >= std::max(most - 1, 1); });
    shared.push_back(most <= kMostDecimals && 2 * fine >= std::ssize(decimals) ? most : 0);
  }
  return shared;
}

/// With the zeros that line its point up with the others.
QString paddedText(const Cell& cell, int decimals) {
  const int own = decimalsOf(cell);
  if (own < 0 || own >= decimals) return toQt(cell.text());
  return toQt(cell.text()) + (own == 0 ? "." : "") + QString(decimals - own, '0');
}

}  // namespace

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
    decimals_ = sharedDecimals(table_);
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
    if (role == Qt::DisplayRole) return paddedText(cell, decimals_.at(static_cast<size_t>(index.column())));
    return static_cast<int>(Qt::AlignVCenter | (cell.isText() ? Qt::AlignLeft : Qt::AlignRight));
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    return role == Qt::DisplayRole && orientation == Qt::Horizontal
               ? headingOf(table_.columns.at(static_cast<size_t>(section)))
               : QVariant();
  }

 private:
  Table table_;
  std::vector<int> decimals_;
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

void TableView::markRow(std::optional<size_t> row) {
  markRows(row && *row < model_->table().row_count ? std::vector{*row} : std::vector<size_t>());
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
