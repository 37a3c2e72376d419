#include "app/workbench/tuning_panel.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/parameter_panel.h"

namespace cairn {
namespace {

constexpr const char* kSettingsFilter = "Settings (*.json)";

template <class Editor>
void sendEdits(Editor* editor, Document& document, const Tuning& tuning) {
  QObject::connect(editor, &Editor::edited, &document,
                   [&document, &tuning](const std::string& name, const Value& value) {
                     document.tune(tuning, {{name, value}});
                   });
  QObject::connect(editor, &Editor::dragBegan, &document, &Document::beginGesture);
  QObject::connect(editor, &Editor::dragEnded, &document, &Document::endGesture);
}

}  // namespace

ParameterEditor* boundEditor(Document& document, const Tuning& tuning, const Parameter& parameter) {
  auto* editor = new ParameterEditor(parameter);
  const auto show = [editor, &document, &tuning] {
    editor->setValue(document.project().valuesOf(tuning).at(editor->parameter().name));
  };
  show();
  QObject::connect(&document, &Document::changed, editor, show);
  sendEdits(editor, document, tuning);
  return editor;
}

TuningPanel::TuningPanel(Document& document, const Tuning& tuning)
    : document_(document),
      tuning_(tuning),
      presets_(new QComboBox),
      parameters_(new ParameterPanel(*tuning.declarations)) {
  presets_->setObjectName("preset");
  presets_->setToolTip(
      plainTip("Robust is the best that Cairn has; paper is the method as published. A preset only sets the "
               "parameters below, and choosing it again resets them."));
  for (const Tuning::Preset& preset : tuning.presets) presets_->addItem(toQt(preset.name));
  auto* files = new QToolButton;
  files->setText("Settings");
  files->setToolTip(plainTip("A settings file is what the command line and the library read."));
  files->setPopupMode(QToolButton::InstantPopup);
  files->setMenu(new QMenu(files));
  files->menu()->addAction("Load…", this, &TuningPanel::loadSettings);
  files->menu()->addAction("Save…", this, &TuningPanel::saveSettings);

  auto* row = new QHBoxLayout;
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  if (tuning.presets.size() > 1) {
    row->addWidget(plainLabel("Preset"));
    row->addWidget(presets_, 1);
  } else {
    presets_->setParent(this);
    presets_->hide();
    row->addStretch();
  }
  row->addWidget(files);
  column->addLayout(row);
  column->addWidget(parameters_);

  sendEdits(parameters_, document, tuning);
  connect(presets_, &QComboBox::activated, this,
          [this](int index) { document_.tune(tuning_, tuning_.presets.at(static_cast<size_t>(index)).values); });
  connect(&document, &Document::changed, this, &TuningPanel::showValues);
  showValues();
}

void TuningPanel::showValues() {
  const Values values = document_.project().valuesOf(tuning_);
  parameters_->setValues(values);
  const Tuning::Preset& nearest = tuning_.nearestPreset(values);
  for (int index = 0; const Tuning::Preset& preset : tuning_.presets) {
    presets_->setItemText(index,
                          toQt(preset.name) + (&preset == &nearest && preset.values != values ? " (changed)" : ""));
    if (&preset == &nearest) presets_->setCurrentIndex(index);
    ++index;
  }
}

void TuningPanel::loadSettings() {
  for (const Path& path : askWhatToOpen(this, "Load settings", kSettingsFilter)) {
    const auto values = tuning_.load(path);
    if (reportFailure(this, values)) document_.tune(tuning_, *values);
  }
}

void TuningPanel::saveSettings() {
  if (const auto path = askWhereToSave(this, "Save settings", toQt(tuning_.name + "-settings"), kSettingsFilter)) {
    reportFailure(this, tuning_.save(document_.project().valuesOf(tuning_), *path));
  }
}

}  // namespace cairn
