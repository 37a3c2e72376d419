#include "app/workbench/import/reading_form.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/common/rig.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/parameter_editor.h"

namespace cairn {

ReadingForm::ReadingForm(Path log, const LogPreview& preview, LogOptions& options, QWidget* parent)
    : QWidget(parent), log_(std::move(log)), options_(options), form_(new QFormLayout(this)) {
  form_->setContentsMargins(0, 0, 0, 0);
  const bool is_table = std::holds_alternative<TablePreview>(preview);
  if (std::holds_alternative<CarmenPreview>(preview)) {
    addChoice("stream");
    addChoice("poses");
  } else {
    addLayout();
  }
  addChoice("unit");
  addOdometry(is_table);
  addChoice("laser-mount");
  findChildren<ParameterEditor*>().back()->findChild<QLineEdit*>()->setPlaceholderText(
      "As the file says; or x, y and bearing, as in 0.2,0,180");
}

void ReadingForm::addChoice(const char* name) {
  const Parameter& parameter = *LogOptions::schema().find(name);
  auto* editor = new ParameterEditor(parameter);
  editor->setValue(LogOptions::schema().valuesOf(options_).at(name));
  form_->addRow(toQt(parameter.label), editor);
  connect(editor, &ParameterEditor::edited, this, [this](const std::string& changed, const Value& value) {
    options_ = LogOptions::schema().changed(options_, {{changed, value}}).value_or(options_);
    Q_EMIT edited();
  });
}

void ReadingForm::addLayout() {
  auto* layouts = new QComboBox;
  layouts->setObjectName("layout");
  layouts->addItem("As the file says", "");
  for (const std::string& name : builtInLayouts()) {
    const Rig rig = loadLayout(name).value_or(Rig());
    layouts->addItem(QString("%1, %2 sensors").arg(toQt(rig.name)).arg(rig.sensors.size()), toQt(name));
  }
  layouts->addItem("A layout file…");
  const auto show = [this, layouts] {
    const QString layout = toQt(options_.layout);
    if (layouts->findData(layout) < 0) {
      layouts->insertItem(layouts->count() - 1, toQt(Path(options_.layout).filename()), layout);
    }
    layouts->setCurrentIndex(layouts->findData(layout));
  };
  show();
  form_->addRow("Sensor layout", layouts);
  connect(layouts, &QComboBox::activated, this, [this, layouts, show] {
    if (layouts->currentData().isValid()) {
      options_.layout = layouts->currentData().toString().toStdString();
    } else if (const auto files = askWhatToOpen(this, "Choose a layout", "Layouts (*.json)"); !files.empty()) {
      options_.layout = files.front();
    }
    show();
    Q_EMIT edited();
  });
}

QDoubleSpinBox* ReadingForm::addNumber(const char* name, double value, double usual) {
  const Parameter& parameter = *LogOptions::schema().find(name);
  auto* box = new QDoubleSpinBox;
  box->setObjectName(name);
  box->setDecimals(4);
  box->setRange(0.0001, parameter.max);
  box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  box->setSuffix(" " + toQt(parameter.unit));
  box->setValue(value > 0 ? value : usual);
  form_->addRow(toQt(parameter.label), box);
  connect(box, &QDoubleSpinBox::valueChanged, this, &ReadingForm::takeOdometry);
  return box;
}

void ReadingForm::addOdometry(bool is_table) {
  source_ = new QComboBox;
  source_->setObjectName("odometry");
  source_->addItems({"In this log", "None: a fixed step for each record", "None: a steady speed"});
  if (is_table) source_->addItem("In a second table, joined by time");
  const bool joined = is_table && !options_.pose_file.empty();
  source_->setCurrentIndex(options_.step_m > 0          ? kStep
                           : options_.speed_m_per_s > 0 ? kSpeed
                           : joined                     ? kPoseFile
                                                        : kOwn);
  form_->addRow("Odometry", source_);
  step_ = addNumber("step", options_.step_m, 0.05);
  speed_ = addNumber("speed", options_.speed_m_per_s, 0.3);

  pose_file_ = new QLineEdit(toQt(options_.pose_file));
  pose_file_->setObjectName("pose-file");
  auto* browse = new QPushButton("Choose…");
  browse->setAutoDefault(false);
  auto* holder = new QWidget;
  auto* row = new QHBoxLayout(holder);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(pose_file_);
  row->addWidget(browse);
  form_->addRow("Pose file", holder);
  showSource();

  connect(source_, &QComboBox::activated, this, &ReadingForm::takeOdometry);
  connect(pose_file_, &QLineEdit::textChanged, this, &ReadingForm::takeOdometry);
  connect(browse, &QPushButton::clicked, this, [this] {
    const auto files = askWhatToOpen(this, "Choose the table of poses", "All files (*)");
    if (files.empty()) return;
    // By its name alone, it is still found when both files move.
    pose_file_->setText(
        toQt(files.front().parent_path() == log_.parent_path() ? files.front().filename() : files.front()));
  });
}

void ReadingForm::showSource() {
  form_->setRowVisible(step_, source_->currentIndex() == kStep);
  form_->setRowVisible(speed_, source_->currentIndex() == kSpeed);
  form_->setRowVisible(pose_file_->parentWidget(), source_->currentIndex() == kPoseFile);
}

void ReadingForm::takeOdometry() {
  const int source = source_->currentIndex();
  options_.step_m = source == kStep ? step_->value() : 0;
  options_.speed_m_per_s = source == kSpeed ? speed_->value() : 0;
  options_.pose_file = source == kPoseFile ? pose_file_->text().toStdString() : "";
  showSource();
  Q_EMIT edited();
}

}  // namespace cairn
