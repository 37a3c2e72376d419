#include "app/workbench/threshold_slider.h"

#include <QHBoxLayout>
#include <QLabel>

#include "app/workbench/tuning_panel.h"
#include "core/range/tuning.h"
#include "widgets/dialogs.h"
#include "widgets/parameter_editor.h"

namespace cairn {

ThresholdSlider::ThresholdSlider(Document& document) : document_(document) {
  setObjectName("main-slider");
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  (new QHBoxLayout(this))->setContentsMargins(6, 0, 0, 0);
  layout()->addWidget(plainLabel("Threshold"));
  connect(&document, &Document::changed, this, &ThresholdSlider::follow);
  follow();
}

void ThresholdSlider::follow() {
  const Parameter& threshold = document_.project().settingsOf<range::Settings>(range::tuning()).thresholdParameter();
  if (editor_ != nullptr && &editor_->parameter() == &threshold) return;
  delete editor_;
  editor_ = boundEditor(document_, range::tuning(), threshold);
  layout()->addWidget(editor_);
}

}  // namespace cairn
