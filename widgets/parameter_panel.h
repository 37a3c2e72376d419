#pragma once

#include "widgets/parameter_editor.h"

class QFormLayout;

namespace cairn {

/// An editor for each declared parameter, stage by stage. Those that the present choices leave unused are hidden.
class ParameterPanel : public QWidget {
  Q_OBJECT

 public:
  /// `declarations` must outlive this.
  explicit ParameterPanel(const Declarations& declarations, QWidget* parent = nullptr);

  /// Emits nothing.
  void setValues(const Values& values);

 Q_SIGNALS:
  void edited(const std::string& name, const cairn::Value& value);
  void dragBegan();
  void dragEnded();

 private:
  QFormLayout* form_;
  std::vector<QWidget*> headings_;
  std::vector<ParameterEditor*> editors_;
};

}  // namespace cairn
