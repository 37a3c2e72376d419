#include "app/workbench/devices/drive_stick.h"

#include <QKeyEvent>
#include <QPainter>
#include <map>

#include "widgets/theme.h"

namespace cairn::devices {
namespace {

constexpr int kStickPx = 104;
constexpr double kKnobPx = 12;
constexpr double kDeadShare = 0.12;

const std::map<int, Velocity>& steeringKeys() {
  static const std::map<int, Velocity> kKeys = {
      {Qt::Key_Up, {1, 0}},   {Qt::Key_W, {1, 0}},    {Qt::Key_Down, {-1, 0}},  {Qt::Key_S, {-1, 0}},
      {Qt::Key_Left, {0, 1}}, {Qt::Key_A, {0, 1}},    {Qt::Key_Right, {0, -1}}, {Qt::Key_D, {0, -1}},
      {Qt::Key_Q, {0, 0, 1}}, {Qt::Key_E, {0, 0, -1}}};
  return kKeys;
}

// Ctrl+S must save, not reverse.
bool isSteering(const QKeyEvent& event) {
  return steeringKeys().contains(event.key()) &&
         !event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier);
}

double beyondDeadZone(double share) {
  return std::copysign(std::clamp((std::abs(share) - kDeadShare) / (1 - kDeadShare), 0.0, 1.0), share);
}

}  // namespace

DriveStick::DriveStick(QWidget* parent) : QWidget(parent) {
  setObjectName("stick");
  setAccessibleName("Drive stick");
  setToolTip(
      "<p>Drag the knob, or hold the arrow keys or W, A, S and D. Q and E turn a Nomad's turret. "
      "The robot stops when you let go.</p>");
  setFocusPolicy(Qt::StrongFocus);
  setFixedSize(kStickPx, kStickPx);
}

void DriveStick::setActive(bool active) {
  if (active == active_) return;
  active_ = active;
  letGo();
}

void DriveStick::letGo() {
  dragging_ = false;
  held_keys_.clear();
  steer({});
}

void DriveStick::steer(const Velocity& shares) {
  shares_ = shares;
  update();
  Q_EMIT steered(shares);
}

bool DriveStick::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::FocusOut:
    case QEvent::WindowDeactivate:
    case QEvent::WindowBlocked:
    case QEvent::Hide:
    case QEvent::EnabledChange:
      letGo();
      break;
    case QEvent::ShortcutOverride:
      event->setAccepted(isSteering(*static_cast<QKeyEvent*>(event)));
      return true;
    default:
      break;
  }
  return QWidget::event(event);
}

void DriveStick::followKeys() {
  Velocity sum;
  for (const auto part : {&Velocity::forward_m_per_s, &Velocity::turn_rad_per_s, &Velocity::turret_rad_per_s}) {
    for (const int key : held_keys_) sum.*part += steeringKeys().at(key).*part;
    sum.*part = std::clamp(sum.*part, -1.0, 1.0);
  }
  dragging_ = false;
  steer(sum);
}

// A key that was down before the robot was armed only repeats, and so moves nothing.
void DriveStick::keyPressEvent(QKeyEvent* event) {
  if (!isSteering(*event)) return QWidget::keyPressEvent(event);
  if (event->isAutoRepeat() || visibleRegion().isEmpty()) return;
  if (!active_) return Q_EMIT refused();
  held_keys_.insert(event->key());
  followKeys();
}

void DriveStick::keyReleaseEvent(QKeyEvent* event) {
  if (event->isAutoRepeat()) return;
  // A key may come up under another name than it went down, as when the keyboard layout has changed.
  if (held_keys_.erase(event->key()) == 0) held_keys_.clear();
  followKeys();
}

double DriveStick::travelPx() const { return width() / 2.0 - kKnobPx - 2; }

void DriveStick::mousePressEvent(QMouseEvent* event) {
  if (!active_) Q_EMIT refused();
  dragging_ = active_ && event->button() == Qt::LeftButton;
  mouseMoveEvent(event);
}

void DriveStick::mouseMoveEvent(QMouseEvent* event) {
  if (!dragging_ || !event->buttons().testFlag(Qt::LeftButton)) return letGo();
  const QPointF offset = (QRectF(rect()).center() - event->position()) / travelPx();
  steer({beyondDeadZone(offset.y()), beyondDeadZone(offset.x())});
}

void DriveStick::mouseReleaseEvent(QMouseEvent* /*event*/) { letGo(); }

void DriveStick::paintEvent(QPaintEvent* /*event*/) {
  const Theme theme = Theme::of(palette());
  const QRectF pad = QRectF(rect()).adjusted(1, 1, -1, -1);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(active_ && hasFocus() ? QPen(theme.colour(Hue::kBlue), 2) : QPen(theme.colour(Hue::kGrey, 0.6)));
  painter.setBrush(theme.paper());
  painter.drawRoundedRect(pad, kKnobPx, kKnobPx);
  painter.translate(pad.center());
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.colour(Hue::kGrey, 0.6));
  for (int side = 0; side < 4; ++side) {
    const double tip = -travelPx() - 6;
    painter.drawPolygon(QPolygonF({{0, tip}, {-6, tip + 8}, {6, tip + 8}}));
    painter.rotate(90);
  }
  painter.setBrush(active_ ? theme.colour(Hue::kBlue) : theme.colour(Hue::kGrey, 0.5));
  painter.drawEllipse(-travelPx() * QPointF(shares_.turn_rad_per_s, shares_.forward_m_per_s), kKnobPx, kKnobPx);
}

}  // namespace cairn::devices
