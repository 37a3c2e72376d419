#include "widgets/parameter_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSlider>
#include <QWheelEvent>
#include <cmath>

#include "core/common/table.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {
namespace {

/// Scrolling a panel must not change the values that pass under the pointer.
template <class Control>
class WheelShy : public Control {
 public:
  WheelShy() { this->setFocusPolicy(Qt::StrongFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override { this->hasFocus() ? Control::wheelEvent(event) : event->ignore(); }
};

class NumberBox : public WheelShy<QDoubleSpinBox> {
 public:
  [[nodiscard]] QString textFromValue(double value) const override {
    return QString::number(significant(value, 9), 'f', QLocale::FloatingPointShortest);
  }
};

}  // namespace

ParameterEditor::ParameterEditor(const Parameter& parameter, QWidget* parent) : QWidget(parent), parameter_(parameter) {
  setObjectName(toQt(parameter.name));
  setToolTip(plainTip(toQt(fmt::format("{}\n\n--{}: {}", parameter.help, parameter.name, parameter.domain()))));
  (new QHBoxLayout(this))->setContentsMargins({});
  if (parameter.isNumber()) {
    addNumber();
  } else if (std::holds_alternative<bool>(parameter.default_value)) {
    addSwitch();
  } else {
    parameter.choices.empty() ? addText() : addChoice();
  }
  setValue(parameter.default_value);
}

void ParameterEditor::setValue(const Value& value) {
  if (std::exchange(value_, value) == value) return;
  const QScopedValueRollback showing(showing_, true);
  show_(value);
}

void ParameterEditor::report(const Value& value) {
  const auto accepted = parameter_.accept(value);
  if (showing_ || !accepted || value_ == *accepted) return;
  setValue(*accepted);
  Q_EMIT edited(parameter_.name, *accepted);
}

void ParameterEditor::addNumber() {
  const bool whole = std::holds_alternative<int>(parameter_.default_value);
  const int steps = whole && parameter_.max - parameter_.min < 20
                        ? std::max(static_cast<int>(parameter_.max - parameter_.min), 1)
                        : 500;
  auto* slider = new WheelShy<QSlider>;
  slider->setOrientation(Qt::Horizontal);
  slider->setRange(0, steps);
  slider->setSingleStep(std::max(steps / 100, 1));
  slider->setPageStep(std::max(steps / 20, 1));
  slider->setMinimumWidth(44);
  auto* box = new NumberBox;
  box->setLocale(QLocale::c());
  box->setDecimals(whole ? 0 : 9);
  box->setRange(parameter_.min, parameter_.max);
  box->setKeyboardTracking(false);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setAlignment(Qt::AlignRight);
  box->setFixedWidth(fontMetrics().horizontalAdvance("0.0000") + 10);
  if (!whole) box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  layout()->addWidget(slider);
  layout()->addWidget(box);
  show_ = [=, this](const Value& value) {
    box->setValue(toDouble(value));
    // Several places of the slider can stand for one value; it stays on the one that it was moved to.
    if (parameter_.valueAt(1.0 * slider->value() / steps) != value)
      slider->setValue(static_cast<int>(std::lround(parameter_.shareOf(value) * steps)));
  };
  connect(slider, &QSlider::valueChanged, this,
          [this, steps](int step) { report(parameter_.valueAt(1.0 * step / steps)); });
  connect(slider, &QSlider::sliderPressed, this, &ParameterEditor::dragBegan);
  connect(slider, &QSlider::sliderReleased, this, &ParameterEditor::dragEnded);
  connect(box, &QDoubleSpinBox::valueChanged, this, [this](double number) { report(number); });
}

void ParameterEditor::addChoice() {
  auto* box = new WheelShy<QComboBox>;
  for (const std::string& choice : parameter_.choices) box->addItem(toQt(choice));
  layout()->addWidget(box);
  show_ = [box](const Value& value) { box->setCurrentText(toQt(toText(value))); };
  connect(box, &QComboBox::currentTextChanged, this, [this](const QString& text) { report(text.toStdString()); });
}

void ParameterEditor::addSwitch() {
  auto* box = new QCheckBox;
  layout()->addWidget(box);
  show_ = [box](const Value& value) { box->setChecked(std::get<bool>(value)); };
  connect(box, &QCheckBox::toggled, this, [this](bool on) { report(on); });
}

void ParameterEditor::addText() {
  auto* line = new QLineEdit;
  layout()->addWidget(line);
  show_ = [line](const Value& value) { line->setText(toQt(toText(value))); };
  connect(line, &QLineEdit::editingFinished, this, [this, line] { report(line->text().toStdString()); });
}

}  // namespace cairn
