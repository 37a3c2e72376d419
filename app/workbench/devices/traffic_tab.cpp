#include "app/workbench/devices/traffic_tab.h"

#include <QBoxLayout>
#include <QFontDatabase>

#include "core/formats/text/qt_text.h"

namespace cairn::devices {

TrafficTab::TrafficTab() : text_(new QPlainTextEdit), paused_(new QCheckBox("Pause")) {
  text_->setObjectName("traffic");
  text_->setReadOnly(true);
  text_->setMaximumBlockCount(500);
  text_->setLineWrapMode(QPlainTextEdit::NoWrap);
  text_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  text_->setToolTip("Seconds since connecting, then > for sent or < for received");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 4, 4, 4);
  column->addWidget(text_);
  column->addWidget(paused_);
}

void TrafficTab::clear() {
  text_->clear();
  shown_ = 0;
}

void TrafficTab::refresh(const TrafficLog& traffic) {
  if (!isVisible() || paused_->isChecked()) return;
  QStringList lines;
  for (const TrafficLog::Entry& entry : traffic.after(shown_)) {
    const char arrow = entry.direction == TrafficLog::Direction::kSent ? '>' : '<';
    lines << toQt(fmt::format("{:.2f} {} {}", entry.time_s, arrow, entry.spelled())).simplified();
    shown_ = entry.number;
  }
  if (!lines.empty()) text_->appendPlainText(lines.join('\n'));
}

}  // namespace cairn::devices
