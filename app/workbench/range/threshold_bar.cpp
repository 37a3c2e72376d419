#include "app/workbench/range/threshold_bar.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "app/project/range/range_tuner.h"
#include "app/workbench/threshold_slider.h"
#include "widgets/dialogs.h"

namespace cairn::range {

ThresholdBar::ThresholdBar(RangeState& state)
    : session_(state.session),

      count_(plainLabel()),
      fit_(new QPushButton("Fit to")),
      pin_(new QPushButton("Pin")) {
  setObjectName("threshold-bar");
  count_->setObjectName("count");
  // A width that followed the text would move the slider under the pointer.
  count_->setFixedWidth(fontMetrics().horizontalAdvance("00000 landmarks, 0.00 /m"));
  RangeTuner& tuner = state.tuner;
  auto* density = new QDoubleSpinBox;
  density->setObjectName("density");
  density->setLocale(QLocale::c());
  density->setRange(0.01, 50);
  density->setSingleStep(0.05);
  density->setValue(tuner.wantedDensity());
  density->setSuffix(" /m");
  density->setToolTip("The wanted number of landmarks a metre: 0.50 is one each 2 m");
  fit_->setObjectName("fit");
  fit_->setToolTip("Set the threshold for this many landmarks a metre");
  pin_->setObjectName("pin");
  pin_->setCheckable(true);
  pin_->setToolTip("Keep this result in the plot, to compare the next with");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 4, 0);
  row->addWidget(new ThresholdSlider(state.workspace.document()), 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{count_, fit_, density, pin_}) row->addWidget(widget);

  connect(density, &QDoubleSpinBox::valueChanged, &tuner, &RangeTuner::setWantedDensity);
  connect(fit_, &QPushButton::clicked, &tuner, &RangeTuner::fitDensity);
  connect(pin_, &QPushButton::clicked, &session_, &RangeSession::setPinned);
  connect(&session_, &RangeSession::changed, this, &ThresholdBar::showResult);
  showResult();
}

void ThresholdBar::showResult() {
  const Analysis* analysis = session_.current();
  count_->setText(
      analysis == nullptr
          ? QString()
          : QString("%1 landmarks, %2 /m").arg(analysis->landmarks().size()).arg(analysis->density(), 0, 'f', 2));
  fit_->setEnabled(analysis != nullptr);
  pin_->setEnabled(analysis != nullptr);
  pin_->setChecked(session_.pinned() != nullptr);
}

}  // namespace cairn::range
