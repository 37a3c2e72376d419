#pragma once

#include <QWidget>

#include "app/project/plan/plan_state.h"

class QLabel;
class QLineEdit;

namespace cairn::plan {

/// The name and note of the selected mark, and buttons for the page's actions.
class MarkPanel : public QWidget {
  Q_OBJECT

 public:
  MarkPanel(PlanState& state, const QList<QAction*>& mark_actions, const QList<QAction*>& run_actions);

  /// A picked landmark is accepted first.
  void editName();
  /// After a mark is added, what is typed in this view is its name, and no shortcut.
  void takeNamesFrom(QWidget& view);

 Q_SIGNALS:
  void finished();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void showSelection();
  void bind(QLineEdit* field, std::string Mark::*text, const QString& what);

  Document& document_;
  PlanStore& store_;
  MarkEditor& marks_;
  QLabel* heading_;
  QLineEdit* name_;
  QLineEdit* note_;
  bool expects_name_ = false;
};

}  // namespace cairn::plan
