#pragma once

#include <QWidget>

#include "app/project/document.h"

namespace cairn {

class ParameterEditor;

/// Moves the bound of whichever range detector is chosen.
class ThresholdSlider : public QWidget {
 public:
  explicit ThresholdSlider(Document& document);

 private:
  void follow();

  Document& document_;
  ParameterEditor* editor_ = nullptr;
};

}  // namespace cairn
