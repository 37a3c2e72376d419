#include "app/workbench/devices/stop_bar.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>

#include "widgets/dialogs.h"

namespace cairn::devices {

StopBar::StopBar(QWidget* parent) : QToolBar("Stop", parent), button_(makeButton(this)), summary_(plainLabel()) {
  setObjectName("stop bar");
  setMovable(false);
  toggleViewAction()->setVisible(false);
  summary_->setObjectName("activities");
  summary_->setTextFormat(Qt::RichText);
  summary_->setIndent(8);
  summary_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  summary_->setMinimumWidth(1);
  addWidget(button_);
  addWidget(summary_);
  hide();
}

StopBar::~StopBar() { delete deputy_.data(); }

QPushButton* StopBar::makeButton(QWidget* parent) {
  auto* button = new QPushButton("STOP  (Space)", parent);
  button->setObjectName("stop");
  button->setToolTip("Stops and disarms every robot, and halts the heads. So does Space.");
  button->setFocusPolicy(Qt::NoFocus);
  button->setAutoDefault(false);
  button->setFixedSize(150, 28);
  button->setStyleSheet(
      "QPushButton { color: white; background: #c62828; border: none; border-radius: 4px; font-weight: bold }"
      "QPushButton:pressed { background: #8e1b1b }");
  connect(button, &QPushButton::pressed, this, &StopBar::stopRequested);
  return button;
}

void StopBar::showState(const std::vector<Line>& lines, bool can_move) {
  const bool connected = !lines.empty();
  if (connected != connected_) {
    // The desktop's own dialogs would take the keys away from this program.
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs, connected);
    connected ? qApp->installEventFilter(this) : qApp->removeEventFilter(this);
  }
  connected_ = connected;
  can_move_ = can_move;
  QStringList rows;
  for (const Line& line : lines) {
    const QString robot = line.robot.toHtmlEscaped();
    const QString mark = lines.size() > 1 ? " has the controls" : "";
    rows << (line.has_controls ? "<b>" + robot + mark + ":</b> " : robot + ": ") + line.activity.toHtmlEscaped();
  }
  summary_->setText(rows.join("<br>"));
  summary_->setToolTip("<p>" + summary_->text() + "</p>");
  setVisible(connected);
  followModalDialog();
}

// A modal dialog blocks every window but its own children, so the deputy is one of those, laid over the real button.
void StopBar::followModalDialog() {
  QWidget* dialog = connected_ ? QApplication::activeModalWidget() : nullptr;
  if (deputy_ != nullptr && deputy_->parentWidget() != dialog) delete deputy_.data();
  if (dialog == nullptr) return;
  if (deputy_ == nullptr) {
    deputy_ = makeButton(dialog);
    deputy_->setWindowFlags(Qt::Tool | Qt::FramelessWindowHint | Qt::WindowStaysOnTopHint |
                            Qt::WindowDoesNotAcceptFocus);
    deputy_->setAttribute(Qt::WA_ShowWithoutActivating);
  }
  deputy_->move(button_->mapToGlobal(QPoint()));
  deputy_->show();
}

bool StopBar::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  // An open menu takes every click, if only to close.
  if (type == QEvent::MouseButtonPress && QApplication::activePopupWidget() != nullptr) {
    const QPoint place = static_cast<QMouseEvent*>(event)->globalPosition().toPoint();
    const bool on_menu = QApplication::activePopupWidget()->geometry().contains(place);
    if (!on_menu && button_->rect().contains(button_->mapFromGlobal(place))) Q_EMIT stopRequested();
  }
  if (type != QEvent::ShortcutOverride && type != QEvent::KeyPress && type != QEvent::KeyRelease) return false;
  const auto* key = static_cast<QKeyEvent*>(event);
  if (key->key() != Qt::Key_Space) return false;
  if (type == QEvent::KeyRelease) return key->isAutoRepeat() ? holds_space_ : std::exchange(holds_space_, false);
  if (!can_move_ && !holds_space_) return false;
  // In a text field it is typed as well, where it can set nothing off.
  if (qobject_cast<QLineEdit*>(watched->isWidgetType() ? watched : QApplication::focusWidget()) != nullptr) {
    if (can_move_) Q_EMIT stopRequested();
    return false;
  }
  holds_space_ = true;
  if (can_move_) Q_EMIT stopRequested();
  event->accept();
  return true;
}

}  // namespace cairn::devices
