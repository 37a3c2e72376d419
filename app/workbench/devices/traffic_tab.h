#pragma once

#include <QCheckBox>
#include <QPlainTextEdit>

#include "devices/link/traffic_log.h"

namespace cairn::devices {

/// The raw traffic of a robot's link.
class TrafficTab : public QWidget {
  Q_OBJECT

 public:
  TrafficTab();

  void clear();
  void refresh(const TrafficLog& traffic);

 private:
  QPlainTextEdit* text_;
  QCheckBox* paused_;
  uint64_t shown_ = 0;
};

}  // namespace cairn::devices
