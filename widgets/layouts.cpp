#include "widgets/layouts.h"

#include <QBoxLayout>
#include <QLabel>

#include "widgets/dialogs.h"

namespace cairn {

void stackRows(QWidget& page, std::initializer_list<QWidget*> rows) {
  auto* column = new QVBoxLayout(&page);
  column->setContentsMargins(0, 4, 0, 0);
  column->setSpacing(4);
  for (QWidget* row : rows) column->addWidget(row);
  column->setStretch(column->count() - 1, 1);
}

QWidget* withControls(std::initializer_list<QWidget*> controls, std::initializer_list<QWidget*> views) {
  auto* above = new QHBoxLayout;
  for (QWidget* control : controls)
    above->addWidget(control, control->sizePolicy().horizontalPolicy() == QSizePolicy::Ignored ? 1 : 0);
  above->addStretch();
  auto* below = new QHBoxLayout;
  for (QWidget* view : views) below->addWidget(view);
  auto* tab = new QWidget;
  auto* column = new QVBoxLayout(tab);
  column->setContentsMargins(0, 2, 0, 0);
  column->setSpacing(2);
  column->addLayout(above);
  column->addLayout(below, 1);
  return tab;
}

QLabel* shrinkingLabel() {
  QLabel* label = plainLabel();
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  return label;
}

}  // namespace cairn
