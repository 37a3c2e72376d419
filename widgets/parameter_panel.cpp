#include "widgets/parameter_panel.h"

#include <QFormLayout>
#include <QLabel>

#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {

ParameterPanel::ParameterPanel(const Declarations& declarations, QWidget* parent)
    : QWidget(parent), form_(new QFormLayout(this)) {
  form_->setContentsMargins({});
  form_->setVerticalSpacing(3);
  for (const std::string& stage : declarations.stages) {
    QLabel* heading = headingLabel(toQt(stage));
    form_->addRow(heading);
    for (const Parameter& parameter : declarations.parameters) {
      if (parameter.stage != std::ssize(headings_)) continue;
      auto* editor = editors_.emplace_back(new ParameterEditor(parameter));
      // The word joiner keeps a unit such as deg/m on one line.
      QLabel* label = plainLabel(toQt(parameter.caption()).replace('/', "/\u2060"));
      label->setToolTip(editor->toolTip());
      label->setWordWrap(true);
      label->setFixedWidth(fontMetrics().averageCharWidth() * 20);
      form_->addRow(label, editor);
      connect(editor, &ParameterEditor::edited, this, &ParameterPanel::edited);
      connect(editor, &ParameterEditor::dragBegan, this, &ParameterPanel::dragBegan);
      connect(editor, &ParameterEditor::dragEnded, this, &ParameterPanel::dragEnded);
    }
    headings_.push_back(heading);
  }
}

void ParameterPanel::setValues(const Values& values) {
  const auto show_row = [this](QWidget* row, bool shown) {
    if (row->isVisibleTo(this) != shown) form_->setRowVisible(row, shown);
  };
  std::vector<bool> stage_used(headings_.size());
  for (ParameterEditor* editor : editors_) {
    const Parameter& parameter = editor->parameter();
    const auto value = values.find(parameter.name);
    editor->setValue(value == values.end() ? parameter.default_value : value->second);
    show_row(editor, parameter.isUsed(values));
    if (parameter.isUsed(values)) stage_used[static_cast<size_t>(parameter.stage)] = true;
  }
  for (size_t stage = 0; stage < headings_.size(); ++stage) show_row(headings_[stage], stage_used[stage]);
}

}  // namespace cairn
