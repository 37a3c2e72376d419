#include "app/workbench/transport_bar.h"

#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QProxyStyle>
#include <QSlider>

#include "widgets/dialogs.h"

namespace cairn {
namespace {

QPixmap glyph(const std::vector<QPolygonF>& shapes, const QColor& colour) {
  QPixmap pixmap(64, 64);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(4, 4);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  for (const QPolygonF& shape : shapes) painter.drawPolygon(shape);
  return pixmap;
}

/// A click on the slider's groove goes there, instead of a page towards it.
class JumpingStyle : public QProxyStyle {
 public:
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
    return QProxyStyle::styleHint(hint, option, widget, data);
  }
};

}  // namespace

TransportBar::TransportBar()
    : QToolBar("Transport"),
      back_(addAction("Step back")),
      play_(addAction("Play")),
      forward_(addAction("Step forward")),
      slider_(new QSlider(Qt::Horizontal)),
      place_(plainLabel()),
      speed_(new QComboBox) {
  setObjectName("transport");
  setMovable(false);
  setIconSize({16, 16});
  play_->setCheckable(true);
  back_->setShortcut(Qt::Key_Comma);
  play_->setShortcut(Qt::Key_K);
  forward_->setShortcut(Qt::Key_Period);
  back_->setToolTip("Step back (,)");
  play_->setToolTip("Play or pause (K)");
  forward_->setToolTip("Step forward (.)");
  slider_->setObjectName("position");
  auto* jumping = new JumpingStyle;
  jumping->setParent(this);
  slider_->setStyle(jumping);
  place_->setContentsMargins(10, 0, 6, 0);
  place_->setMinimumWidth(fontMetrics().horizontalAdvance("record 000000 · 0000.00 m · 0000.0 s"));
  speed_->setToolTip("Speed of playing");
  for (const double speed : {0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 50.0})
    speed_->addItem(QString::number(speed) + "×", speed);
  for (QWidget* widget : std::initializer_list<QWidget*>{slider_, place_, speed_}) addWidget(widget);

  connect(back_, &QAction::triggered, this, [this] { cursor_->step(-1); });
  connect(forward_, &QAction::triggered, this, [this] { cursor_->step(1); });
  connect(play_, &QAction::triggered, this, [this](bool playing) { cursor_->setPlaying(playing); });
  connect(slider_, &QSlider::valueChanged, this,
          [this](int position) { cursor_->moveTo(static_cast<size_t>(position)); });
  connect(speed_, &QComboBox::activated, this, [this] { cursor_->setSpeed(speed_->currentData().toDouble()); });
  drawIcons();
  showState();
}

void TransportBar::follow(Cursor* cursor) {
  if (cursor == cursor_) return;
  if (cursor_) cursor_->disconnect(this);
  cursor_ = cursor;
  if (cursor_) {
    connect(cursor, &Cursor::moved, this, &TransportBar::showState);
    connect(cursor, &Cursor::changed, this, &TransportBar::showState);
  }
  showState();
}

void TransportBar::showState() {
  const bool usable = cursor_ && cursor_->sequence().count > 0;
  for (QAction* action : actions()) action->setEnabled(usable);
  const QSignalBlocker quiet(slider_);
  slider_->setRange(0, usable ? static_cast<int>(cursor_->sequence().count) - 1 : 0);
  play_->setChecked(usable && cursor_->isPlaying());
  speed_->setCurrentIndex(speed_->findData(usable ? cursor_->speed() : 1.0));
  if (!usable) return place_->clear();
  const Cursor::Sequence& sequence = cursor_->sequence();
  const size_t position = std::min(cursor_->position(), sequence.count - 1);
  slider_->setPageStep(std::max(slider_->maximum() / 20, 1));
  slider_->setValue(static_cast<int>(position));
  const QString place =
      sequence.describe ? sequence.describe(position) : QString("%1 of %2").arg(position + 1).arg(sequence.count);
  place_->setText(sequence.live && cursor_->isPlaying() ? "live · " + place : place);
}

void TransportBar::drawIcons() {
  const QColor ink = palette().color(QPalette::Active, QPalette::ButtonText);
  back_->setIcon(glyph({QRectF(3, 3, 2, 10), QPolygonF({{13, 3}, {13, 13}, {5, 8}})}, ink));
  forward_->setIcon(glyph({QRectF(11, 3, 2, 10), QPolygonF({{3, 3}, {3, 13}, {11, 8}})}, ink));
  QIcon play(glyph({QPolygonF({{4, 2}, {4, 14}, {14, 8}})}, ink));
  play.addPixmap(glyph({QRectF(4, 3, 3, 10), QRectF(9, 3, 3, 10)}, ink), QIcon::Normal, QIcon::On);
  play_->setIcon(play);
}

void TransportBar::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) drawIcons();
  QToolBar::changeEvent(event);
}

}  // namespace cairn
