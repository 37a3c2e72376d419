#pragma once

#include <QWidget>

#include "app/project/document.h"

class QComboBox;

namespace cairn {

class ParameterEditor;
class ParameterPanel;

/// A method's preset and parameters, as they stand in the project.
class TuningPanel : public QWidget {
 public:
  TuningPanel(Document& document, const Tuning& tuning);

 private:
  void showValues();
  void loadSettings();
  void saveSettings();

  Document& document_;
  const Tuning& tuning_;
  QComboBox* presets_;
  ParameterPanel* parameters_;
};

/// An editor of one of a method's parameters that follows the project, for a page's main slider.
ParameterEditor* boundEditor(Document& document, const Tuning& tuning, const Parameter& parameter);

}  // namespace cairn
