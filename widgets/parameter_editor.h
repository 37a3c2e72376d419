#pragma once

#include <QWidget>
#include <functional>

#include "core/common/parameter.h"

namespace cairn {

/// The control that suits one parameter: a slider with a number, a choice, a switch or a line of text.
/// Its object name is the parameter's name.
class ParameterEditor : public QWidget {
  Q_OBJECT

 public:
  /// `parameter` must outlive this.
  explicit ParameterEditor(const Parameter& parameter, QWidget* parent = nullptr);

  [[nodiscard]] const Parameter& parameter() const { return parameter_; }
  /// Emits nothing.
  void setValue(const Value& value);

 Q_SIGNALS:
  void edited(const std::string& name, const cairn::Value& value);
  /// Around the edits of one drag of the slider.
  void dragBegan();
  void dragEnded();

 private:
  void addNumber();
  void addChoice();
  void addSwitch();
  void addText();
  void report(const Value& value);

  const Parameter& parameter_;
  std::function<void(const Value&)> show_;
  std::optional<Value> value_;
  bool showing_ = false;
};

}  // namespace cairn
