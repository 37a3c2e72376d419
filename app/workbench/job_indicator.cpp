#include "app/workbench/job_indicator.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "widgets/dialogs.h"

namespace cairn {

JobIndicator::JobIndicator(Jobs& jobs) : jobs_(jobs), title_(plainLabel()), bar_(new QProgressBar) {
  setObjectName("jobs");
  bar_->setFixedSize(160, fontMetrics().height());
  auto* cancel = new QToolButton;
  cancel->setText("Cancel");
  cancel->setFixedHeight(fontMetrics().height() + 2);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  for (QWidget* widget : std::initializer_list<QWidget*>{title_, bar_, cancel}) row->addWidget(widget);
  ticks_.setInterval(100);
  connect(cancel, &QToolButton::clicked, &jobs, &Jobs::cancelLongestRunning);
  connect(&ticks_, &QTimer::timeout, this, &JobIndicator::poll);
  connect(&jobs, &Jobs::started, this, [this] {
    if (!ticks_.isActive()) ticks_.start();
  });
  ticks_.start();
  hide();
}

void JobIndicator::poll() {
  constexpr qint64 kMomentMs = 300;
  const auto status = jobs_.longestRunning();
  setVisible(status && status->running_ms >= kMomentMs);
  if (!status) return ticks_.stop();
  title_->setText(status->title);
  bar_->setValue(static_cast<int>(100 * status->share));
}

}  // namespace cairn
