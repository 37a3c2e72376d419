#include "app/workbench/import/column_grid.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QRegularExpressionValidator>

#include "core/common/text.h"
#include "core/formats/log/sensor_columns.h"
#include "core/formats/text/qt_text.h"

namespace cairn {
namespace {

using Role = ColumnUse::Role;

enum ControlRow { kRoleRow, kUnitRow, kBearingRow, kControlRows };

// A laser's table has a column for each beam. Nobody assigns those by hand, and their controls would stall the window.
constexpr int kMostShownColumns = 100;

QStringList unitsFor(Role role) {
  if (role == Role::kSkipped || role >= Role::kQx) return {};
  if (role == Role::kTime) return {"s", "ms", "us", "ns"};
  if (role == Role::kHeading || role == Role::kBeamAngle) return {"deg", "rad", "0.1 deg", "0.01 deg", "0.001 rad"};
  return {"m", "cm", "mm", "in"};
}

}  // namespace

ColumnGrid::ColumnGrid(bool holds_ranges, QWidget* parent) : QTableWidget(parent), holds_ranges_(holds_ranges) {
  setEditTriggers(NoEditTriggers);
  setSelectionBehavior(SelectColumns);
  setAlternatingRowColors(true);
  horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("not stated") * 7 / 4);
}

void ColumnGrid::setTable(const TablePreview& preview, const std::string& columns) {
  uses_ = preview.uses;
  if (const auto listed = guarded([&] { return parseHeadings(columns); }); listed && listed->size() == uses_.size()) {
    std::ranges::transform(*listed, uses_.begin(), [](const Heading& heading) { return ColumnUse::of(heading.text); });
  }
  setColumnCount(0);
  setColumnCount(std::min(static_cast<int>(uses_.size()), kMostShownColumns));
  setRowCount(kControlRows + static_cast<int>(preview.rows.size()));
  QStringList row_titles = {"Holds", "Unit", "Bearing, °"};
  while (row_titles.size() < rowCount()) row_titles << QString::number(row_titles.size() - kControlRows);
  setVerticalHeaderLabels(row_titles);
  setRowHidden(kBearingRow, !holds_ranges_);
  for (int column = 0; column < columnCount(); ++column) {
    const auto index = static_cast<size_t>(column);
    setHorizontalHeaderItem(column, new QTableWidgetItem(toQt(preview.titles[index])));
    for (size_t row = 0; row < preview.rows.size(); ++row) {
      setItem(kControlRows + static_cast<int>(row), column, new QTableWidgetItem(toQt(preview.rows[row][index])));
    }
    addControls(column);
    showUse(column);
  }
}

void ColumnGrid::addControls(int column) {
  auto* role = new QComboBox;
  auto* unit = new QComboBox;
  auto* bearing = new QLineEdit;
  const auto put = [&](ControlRow row, QWidget* control, const char* name) {
    control->setObjectName(name + QString::number(column));
    control->setAccessibleName(QString("%1 of column %2").arg(name).arg(column + 1));
    // The table would take a focused control for its current cell, and drop the selection.
    auto* holder = new QWidget;
    auto* layout = new QHBoxLayout(holder);
    layout->setContentsMargins(1, 1, 1, 1);
    layout->addWidget(control);
    setCellWidget(row, column, holder);
  };
  put(kRoleRow, role, "role");
  put(kUnitRow, unit, "unit");
  put(kBearingRow, bearing, "bearing");
  role->addItems({"Nothing", "Range", "Time", "x", "y", "Heading", "Distance", "Beam angle", "Quat. x", "Quat. y",
                  "Quat. z", "Quat. w"});
  bearing->setValidator(new QRegularExpressionValidator(QRegularExpression(R"((-?\d{1,3}([.,]\d+)?)?)"), bearing));
  bearing->setToolTip("Counter-clockwise from straight ahead. Leave it empty to take it from the layout.");
  connect(role, &QComboBox::activated, this, [this, column](int index) {
    change(column, [&](ColumnUse& use) {
      if (use.role != static_cast<Role>(index)) use = ColumnUse::of(static_cast<Role>(index));
    });
  });
  connect(unit, &QComboBox::activated, this, [this, column, unit] {
    const QString chosen = unit->currentText();
    change(column, [&](ColumnUse& use) {
      if (unitsFor(use.role).contains(chosen)) use.unit = chosen.toStdString();
    });
  });
  connect(bearing, &QLineEdit::editingFinished, this, [this, column, bearing] {
    if (!bearing->isModified()) return;
    bearing->setModified(false);
    const auto bearing_deg = toNumber(bearing->text().replace(',', '.').toStdString());
    uses_[static_cast<size_t>(column)].stem = bearing_deg ? nameForBearing(radians(*bearing_deg)) : kRangeStem;
    report();
  });
}

void ColumnGrid::showUse(int column) {
  const ColumnUse& use = uses_[static_cast<size_t>(column)];
  cellWidget(kRoleRow, column)->findChild<QComboBox*>()->setCurrentIndex(static_cast<int>(use.role));
  auto* unit = cellWidget(kUnitRow, column)->findChild<QComboBox*>();
  QStringList units = unitsFor(use.role);
  unit->setEnabled(!units.empty());
  if (!units.empty() && !use.unit.empty() && !units.contains(toQt(use.unit))) units << toQt(use.unit);
  unit->clear();
  unit->addItems(units);
  unit->setPlaceholderText(units.empty() ? "" : "not stated");
  unit->setCurrentIndex(static_cast<int>(units.indexOf(toQt(use.unit))));
  auto* bearing = cellWidget(kBearingRow, column)->findChild<QLineEdit*>();
  const auto bearing_rad = bearingIn({.stem = use.stem});
  bearing->setEnabled(use.role == Role::kRange);
  bearing->setPlaceholderText(use.role == Role::kRange ? "by layout" : "");
  bearing->setText(bearing_rad ? QString::number(degrees(*bearing_rad)) : "");
}

void ColumnGrid::change(int column, const std::function<void(ColumnUse&)>& edit) {
  const bool among_selected = selectionModel()->isColumnSelected(column);
  for (int other = 0; other < columnCount(); ++other) {
    if (other != column && !(among_selected && selectionModel()->isColumnSelected(other))) continue;
    edit(uses_[static_cast<size_t>(other)]);
    showUse(other);
  }
  report();
}

void ColumnGrid::report() {
  std::vector<std::string> headings;
  std::ranges::transform(uses_, std::back_inserter(headings), &ColumnUse::heading);
  Q_EMIT assigned(listHeadings(headings));
}

}  // namespace cairn
