#pragma once

#include <QTimer>
#include <QWidget>

#include "app/project/jobs.h"

class QLabel;
class QProgressBar;

namespace cairn {

/// Shows a job that takes longer than a moment, with a button to cancel it.
class JobIndicator : public QWidget {
 public:
  explicit JobIndicator(Jobs& jobs);

 private:
  void poll();

  Jobs& jobs_;
  QLabel* title_;
  QProgressBar* bar_;
  QTimer ticks_;
};

}  // namespace cairn
