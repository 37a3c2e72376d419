#include "app/workbench/plan/mark_panel.h"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <QCoreApplication>
#include <QKeyEvent>
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn::plan {
namespace {

QLayout* buttonsFor(const QList<QAction*>& actions) {
  auto* buttons = new QGridLayout;
  buttons->setSpacing(3);
  for (int i = 0; QAction * action : actions) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    buttons->addWidget(button, i / 2, i % 2);
    ++i;
  }
  return buttons;
}

}  // namespace

MarkPanel::MarkPanel(PlanState& state, const QList<QAction*>& mark_actions, const QList<QAction*>& run_actions)
    : document_(state.workspace.document()),
      store_(state.workspace.plans()),
      marks_(state.marks),
      heading_(headingLabel({})),
      name_(new QLineEdit),
      note_(new QLineEdit) {
  name_->setObjectName("mark-name");
  note_->setObjectName("mark-note");
  auto* form = new QFormLayout(this);
  form->setContentsMargins(0, 0, 0, 12);
  form->addRow(headingLabel("The current run"));
  form->addRow(buttonsFor(run_actions));
  form->addRow(heading_);
  form->addRow("Name", name_);
  form->addRow("Note", note_);
  form->addRow(buttonsFor(mark_actions));
  bind(name_, &Mark::name, "Name a mark");
  bind(note_, &Mark::note, "Annotate a mark");
  connect(&marks_, &MarkEditor::selectionChanged, this, &MarkPanel::showSelection);
  connect(&store_, &PlanStore::changed, this, &MarkPanel::showSelection);
  showSelection();
}

// Each key press goes to the project at once, so that neither a click elsewhere nor a kill can lose it.
void MarkPanel::bind(QLineEdit* field, std::string Mark::*text, const QString& what) {
  connect(field, &QLineEdit::textEdited, this, [=, this](const QString& typed) {
    if (!document_.isInGesture()) document_.beginGesture();
    marks_.changeSelected(what, [&](Mark& mark) { mark.*text = typed.toStdString(); });
  });
  connect(field, &QLineEdit::editingFinished, &document_, &Document::endGesture);
  connect(field, &QLineEdit::returnPressed, this, &MarkPanel::finished);
}

void MarkPanel::editName() {
  marks_.judgeSelectedLandmark(Mark::Kind::kAccepted);
  // Its dock may be closed, and typing must not reach the shortcuts then.
  for (QWidget* outer = parentWidget(); outer != nullptr && !isVisible(); outer = outer->parentWidget()) {
    if (outer->inherits("QDockWidget")) outer->show();
  }
  name_->setFocus();
  name_->selectAll();
}

void MarkPanel::takeNamesFrom(QWidget& view) {
  view.installEventFilter(this);
  connect(&marks_, &MarkEditor::selectionChanged, this, [this] { expects_name_ = false; });
  connect(&marks_, &MarkEditor::added, this, [this] { expects_name_ = true; });
}

bool MarkPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::FocusOut) expects_name_ = false;
  if (!expects_name_ || (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)) return false;
  auto* key = static_cast<QKeyEvent*>(event);
  if (key->text().isEmpty() || !key->text().front().isLetterOrNumber() ||
      (key->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) != 0)
    return false;
  event->accept();
  if (event->type() == QEvent::KeyPress) {
    editName();
    QCoreApplication::sendEvent(name_, key);
  }
  return true;
}

void MarkPanel::showSelection() {
  const Mark* mark = marks_.single();
  const size_t count = marks_.selection().size();
  heading_->setText(mark != nullptr ? QString("Mark (%1)").arg(mark->kindName())
                    : count == 0    ? "No mark selected"
                                    : QString("%1 marks").arg(count));
  for (const auto& [field, text] : {std::pair(name_, &Mark::name), std::pair(note_, &Mark::note)}) {
    const QString wanted = mark != nullptr ? toQt(mark->*text) : QString();
    if (field->text() != wanted) field->setText(wanted);
    field->setEnabled(mark != nullptr);
  }
}

}  // namespace cairn::plan
