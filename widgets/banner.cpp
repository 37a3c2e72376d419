#include "widgets/banner.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "widgets/dialogs.h"
#include "widgets/theme.h"

namespace cairn {

Banner::Banner(QWidget* parent) : QFrame(parent), label_(plainLabel()), buttons_(new QHBoxLayout) {
  setObjectName("banner");
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 4, 4, 4);
  row->addWidget(label_, 1);
  row->addLayout(buttons_);
  hide();
}

void Banner::say(const QString& message, Tone tone, const std::vector<Remedy>& remedies) {
  const QString text = withoutOptions(message);
  tone_ = tone;
  remedies_ = remedies;
  if (tone == Tone::kNote) remedies_.push_back({"Dismiss", [this] { hide(); }});
  if (text == label_->text()) return;
  label_->setText(text);
  update();
  while (const QLayoutItem* item = buttons_->takeAt(0)) {
    item->widget()->hide();
    item->widget()->deleteLater();
    delete item;
  }
  for (size_t i = 0; i < remedies_.size(); ++i) {
    auto* button = new QPushButton(remedies_[i].label);
    // A copy, because a remedy may well change what the banner says.
    connect(button, &QPushButton::clicked, this, [this, i] { std::function(remedies_.at(i).apply)(); });
    buttons_->addWidget(button);
  }
  setHidden(text.isEmpty());
}

// Not by a style sheet, under which the children would keep their colours when the theme changes.
void Banner::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(Theme().colour(tone_ == Tone::kNote ? Hue::kSky : Hue::kOrange, 0.25));
  painter.drawRoundedRect(rect(), 3, 3);
}

QString Banner::text() const { return label_->text(); }

}  // namespace cairn
