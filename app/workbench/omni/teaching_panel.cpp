#include "app/workbench/omni/teaching_panel.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/formats/omni/mirror_file.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/parameter_panel.h"

namespace cairn::omni {
namespace {

template <class Control>
Control* named(Control* control, const char* name, const QString& help) {
  control->setObjectName(name);
  control->setToolTip(plainTip(help));
  return control;
}

}  // namespace

TeachingPanel::TeachingPanel(PanoramaState& state)
    : workspace_(state.workspace),
      session_(state.session),
      glimpser_(state.glimpser),
      live_(named(new QCheckBox("Show the live camera"), "live",
                  "Locate the robot's frames in place of the set's images.")),
      topic_(named(new QLineEdit, "topic", "The camera's topic, if the bag has several.")),
      every_(named(new QSpinBox, "every",
                   "Teach every Nth image and test on the others. This clears the choices made by hand.")),
      taught_(named(new QCheckBox("Teach this image"), "taught",
                    "The image at the cursor. Ctrl and a click on a place does the same.")),
      panoramas_(named(new QCheckBox("Images are panoramas already"), "panoramas",
                       "Images at least 2.5 times as wide as high are taken so anyway.")),
      save_(named(new QPushButton("Save model…"), "save-model", "For cairn-cli omni locate and for the library.")),
      mirror_switch_(named(new QPushButton("Mirror"), "mirror-switch", "Show the mirror's parameters.")),
      mirror_(new ParameterPanel(Mirror::schema())) {
  every_->setRange(0, 1000);
  every_->setSpecialValueText("as listed");
  every_->setKeyboardTracking(false);
  mirror_switch_->setCheckable(true);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(mirror_switch_);
  buttons->addWidget(save_);
  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->setVerticalSpacing(3);
  form->addRow(live_);
  topic_->setPlaceholderText("Camera topic");
  form->addRow(topic_);
  form->addRow("Teach every", every_);
  form->addRow(taught_);
  form->addRow(panoramas_);
  form->addRow(buttons);
  form->addRow(makeMirrorBox());
  connectEdits();
  connect(&state.workspace.document(), &Document::changed, this, &TeachingPanel::refresh);
  connect(&state.workspace.runs(), &Runs::changed, this, &TeachingPanel::refresh);
  connect(&session_, &PanoramaSession::changed, this, &TeachingPanel::refresh);
  connect(&session_.cursor(), &Cursor::moved, this, &TeachingPanel::refresh);
  refresh();
}

QWidget* TeachingPanel::makeMirrorBox() {
  auto* box = new QWidget;
  auto* buttons = new QGridLayout;
  const auto add = [&](const QString& text, const auto& act) {
    auto* button = new QPushButton(text);
    connect(button, &QPushButton::clicked, this, act);
    buttons->addWidget(button, buttons->count() / 2, buttons->count() % 2);
  };
  add("Find again", [this] { session_.findMirrorAgain(); });
  add("Add a strut", [this] {
    const std::string struts = session_.mirror().value_or(Mirror()).struts;
    session_.adjustMirror({{"struts", struts + (struts.empty() ? "180:10" : " 270:10")}});
  });
  add("Load mirror…", [this] {
    for (const Path& path : askWhatToOpen(this, "Load a mirror", "Mirror and OCamCalib files (*.json *.txt)")) {
      reportFailure(this, session_.useMirrorFile(path));
    }
  });
  add("Save mirror…", [this] { saveMirrorFile(); });
  auto* column = new QVBoxLayout(box);
  column->setContentsMargins({});
  column->addLayout(buttons);
  column->addWidget(mirror_);
  box->hide();
  connect(mirror_switch_, &QPushButton::toggled, box, &QWidget::setVisible);
  return box;
}

void TeachingPanel::connectEdits() {
  connect(live_, &QCheckBox::clicked, &glimpser_, &Glimpser::setLive);
  connect(every_, &QSpinBox::valueChanged, this, [this](int every) {
    session_.editOptions("Choose taught images", [&](SetOptions& options) {
      options.every = every;
      options.toggled.clear();
    });
  });
  connect(topic_, &QLineEdit::editingFinished, this, [this] {
    session_.editOptions("Change the camera",
                         [&](SetOptions& options) { options.topic = topic_->text().trimmed().toStdString(); });
  });
  connect(taught_, &QCheckBox::clicked, this, [this] { session_.toggleTaught(session_.cursor().position()); });
  connect(panoramas_, &QCheckBox::clicked, this, [this](bool panoramas) {
    session_.editOptions("Change the camera", [&](SetOptions& options) { options.panoramas = panoramas; });
  });
  connect(save_, &QPushButton::clicked, this, &TeachingPanel::saveModel);
  connect(mirror_, &ParameterPanel::edited, this, [this](const std::string& name, const Value& value) {
    session_.adjustMirror({{name, value}});
  });
  connect(mirror_, &ParameterPanel::dragBegan, &workspace_.document(), &Document::beginGesture);
  connect(mirror_, &ParameterPanel::dragEnded, &workspace_.document(), &Document::endGesture);
}

void TeachingPanel::refresh() {
  const auto study = session_.study();
  const SetOptions options = session_.options();
  const bool is_adjustable = session_.item() != nullptr && !study->has_given_model;
  const size_t image = session_.cursor().position();
  const std::optional<Mirror> mirror = session_.mirror();
  live_->setVisible(glimpser_.hasLiveCamera());
  live_->setChecked(glimpser_.isLive());
  topic_->setVisible(study->is_bag);
  if (!topic_->hasFocus()) topic_->setText(toQt(options.topic));
  const QSignalBlocker quiet(every_);
  every_->setValue(options.every);
  every_->setEnabled(is_adjustable && study->has_places);
  taught_->setEnabled(every_->isEnabled());
  taught_->setChecked(image < study->set.size() && study->set.taught[image]);
  panoramas_->setEnabled(is_adjustable);
  panoramas_->setChecked(options.panoramas);
  save_->setEnabled(study->own.model.has_value());
  mirror_switch_->setEnabled(is_adjustable && mirror);
  if (!mirror_switch_->isEnabled()) mirror_switch_->setChecked(false);
  mirror_->setValues(Mirror::schema().valuesOf(mirror.value_or(Mirror())));
}

void TeachingPanel::saveModel() {
  const Model model = *session_.study()->own.model;
  const auto path = askWhereToSave(this, "Save the model", "places", "Panorama model (*.model)");
  if (!path) return;
  const auto save = [model, file = *path](const Progress&) {
    orThrow(model.save(file));
    return "Saved " + toQt(file);
  };
  workspace_.perform("Saving " + toQt(path->filename()), save,
                     [&workspace = workspace_](const QString& text) { Q_EMIT workspace.announced(text); });
}

void TeachingPanel::saveMirrorFile() {
  const Mirror mirror = session_.mirror().value_or(Mirror());
  if (const auto path = askWhereToSave(this, "Save the mirror", "mirror", "Mirror (*.json)"))
    reportFailure(this, saveMirror(mirror, *path));
}

}  // namespace cairn::omni
