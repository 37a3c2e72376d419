#include "app/workbench/devices/camera_tab.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPainter>
#include <QToolButton>

#include "app/workbench/devices/device_dialogs.h"
#include "core/formats/picture.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

constexpr double kJogDeg = 5;

QToolButton* toolButton(const QString& text, const QString& tip, const std::function<void()>& act) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setToolTip(tip);
  QObject::connect(button, &QToolButton::clicked, act);
  return button;
}

std::string describeHead(const HeadState& head, bool armed) {
  if (!head.connected) return head.failure.empty() ? "Connecting the heads…" : "Heads: " + head.failure;
  return fmt::format("Pan {:.1f}° and {:.1f}°, tilt {:.1f}°{}", degrees(head.gaze.left_pan_rad) + 0.0,
                     degrees(head.gaze.right_pan_rad) + 0.0, degrees(head.gaze.tilt_rad) + 0.0,
                     armed ? "" : "; arm to turn");
}

}  // namespace

CameraTab::CameraTab()
    : source_(makeListedField("Camera", [this] { return offeredCameras(); })),
      view_(new PictureView("Camera preview")),
      status_(plainLabel()),
      every_frame_(new QCheckBox("Record all")) {
  source_->lineEdit()->setPlaceholderText("/dev/video0 or a video file");
  every_frame_->setChecked(true);
  every_frame_->setToolTip(
      plainTip("Record every frame. If off, a recording keeps only the pictures that a procedure takes."));
  view_->setHint("No camera");
  view_->setMinimumHeight(110);
  view_->setOverlay([this](QPainter& painter, const Viewport& viewport) { paintOverlay(painter, viewport); });
  status_->setObjectName("camera status");
  status_->setWordWrap(true);

  const auto use_typed = [this] {
    camera_.camera = source_->currentText().trimmed().toStdString();
    useCamera(camera_);
  };
  connect(source_, &QComboBox::activated, this, use_typed);
  connect(source_->lineEdit(), &QLineEdit::returnPressed, this, use_typed);
  connect(view_, &Canvas::clicked, this, [this](QPointF pixel) {
    if (robot_ == nullptr || !QRectF(view_->picture().rect()).contains(pixel)) return;
    robot_->lookAt({std::fmod(pixel.x(), eye_width_px_), pixel.y()});
  });

  auto* source_row = new QHBoxLayout;
  source_row->addWidget(source_, 1);
  source_row->addWidget(toolButton("Camera…", "A second camera, size, rate and exposure", [this] {
    camera_.camera = source_->currentText().trimmed().toStdString();
    if (const auto settings = askForSettings(this, "Camera", camera_, {})) useCamera(*settings);
  }));
  source_row->addWidget(every_frame_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 4, 4, 4);
  column->setSpacing(4);
  column->addLayout(source_row);
  column->addWidget(view_, 1);
  column->addWidget(status_);
  column->addWidget(makeHeadRow());
  setRobot(nullptr);
}

QWidget* CameraTab::makeHeadRow() {
  jog_buttons_ = new QWidget;
  auto* jogs = new QHBoxLayout(jog_buttons_);
  jogs->setContentsMargins({});
  jogs->setSpacing(2);
  const auto add_jog = [&](Qt::ArrowType arrow, const QString& name, double pan_deg, double tilt_deg) {
    QToolButton* button =
        toolButton(name, name + ". Or click in the picture to look there.", [=, this] { jog(pan_deg, tilt_deg); });
    button->setArrowType(arrow);
    button->setAutoRepeat(true);
    jogs->addWidget(button);
  };
  add_jog(Qt::LeftArrow, "Look left", kJogDeg, 0);
  add_jog(Qt::RightArrow, "Look right", -kJogDeg, 0);
  add_jog(Qt::UpArrow, "Look up", 0, kJogDeg);
  add_jog(Qt::DownArrow, "Look down", 0, -kJogDeg);
  jogs->addWidget(toolButton("Centre", "Look straight ahead", [this] { robot_->head()->aim({}); }));

  auto* row_widget = new QWidget;
  auto* row = new QHBoxLayout(row_widget);
  row->setContentsMargins({});
  row->addWidget(jog_buttons_);
  row->addStretch();
  row->addWidget(toolButton("Heads…", "Connect pan-tilt heads, and set their limits", [this] { askForHead(); }));
  return row_widget;
}

QString CameraTab::memoryKey(const QString& what) const {
  return robot_->twin() != nullptr ? QString() : "robots/" + toQt(robot_->settings().traits().name) + '/' + what;
}

void CameraTab::setRobot(LiveRobot* robot) {
  robot_ = robot;
  cursor_ = {};
  view_->setPicture({});
  status_->clear();
  setEnabled(robot != nullptr);
  jog_buttons_->setEnabled(false);
  if (robot == nullptr) return;
  SimulatedRobot* twin = robot->twin();
  camera_ = twin != nullptr ? twin->cameraSettings() : remembered<CameraSettings>(memoryKey("camera"));
  head_ = twin != nullptr ? twin->headSettings().value_or(HeadSettings()) : remembered<HeadSettings>(memoryKey("head"));
  source_->setEditText(toQt(camera_.camera));
  if (twin != nullptr || robot->settings().traits().role != RobotTraits::Role::kCamera) return;
  // The second camera of an earlier pair must not be opened unasked.
  if (std::exchange(camera_.camera, robot->port()) != robot->port()) camera_.right_camera.clear();
  useCamera(camera_);
}

std::vector<std::string> CameraTab::offeredCameras() const {
  std::vector<std::string> cameras = listCameras();
  if (robot_->twin() != nullptr) cameras.emplace_back(CameraSettings::kSimulator);
  for (const TopicState& listed : robot_->state().topics) {
    const ros::Kind kind = listed.topic.kind();
    if (kind == ros::Kind::kCompressedImage || kind == ros::Kind::kImage) {
      cameras.push_back(std::string(CameraSettings::kRosPrefix) + listed.topic.name);
    }
  }
  return cameras;
}

void CameraTab::useCamera(const CameraSettings& settings) {
  if (robot_ == nullptr) return;
  camera_ = settings;
  if (robot_->twin() == nullptr) rememberValues(memoryKey("camera"), CameraSettings::schema().valuesOf(camera_));
  source_->setEditText(toQt(camera_.camera));
  view_->setPicture({});
  robot_->connectCamera(camera_);
}

void CameraTab::askForHead() {
  const auto settings = askForSettings(this, "Pan-tilt heads", head_, memoryKey("head"));
  if (!settings || robot_ == nullptr) return;
  head_ = *settings;
  robot_->connectHead(head_.port.empty() ? std::nullopt : settings);
}

void CameraTab::jog(double pan_deg, double tilt_deg) {
  const Gaze gaze = robot_->head()->state().gaze;
  robot_->head()->aim(
      {gaze.left_pan_rad + radians(pan_deg), gaze.right_pan_rad + radians(pan_deg), gaze.tilt_rad + radians(tilt_deg)});
}

void CameraTab::showFrame(const LiveFrame& frame) {
  eye_width_px_ = frame.picture.cols;
  skew_s_ = frame.skew_s;
  is_pair_ = !frame.right.empty();
  QImage image = toImage(frame.picture);
  if (is_pair_) {
    image = image.copy(0, 0, 2 * image.width(), image.height());
    QPainter(&image).drawImage(QRect(eye_width_px_, 0, eye_width_px_, image.height()), toImage(frame.right));
  }
  view_->setPicture(image);
  view_->setLegend({}, frame.simulated);
}

void CameraTab::paintOverlay(QPainter& painter, const Viewport& viewport) const {
  if (!stopped_) return;
  QColor veil = viewport.theme.paper();
  veil.setAlphaF(0.8F);
  painter.fillRect(viewport.rect(), veil);
  painter.setPen(viewport.theme.ink());
  painter.drawText(viewport.rect(), Qt::AlignCenter, "The camera has stopped");
}

void CameraTab::refresh() {
  if (robot_ == nullptr || !isVisible()) return;
  const auto camera = robot_->cameraState();
  const auto head = robot_->head();
  jog_buttons_->setEnabled(head && head->state().connected && robot_->state().armed);
  QStringList lines;
  if (camera && camera->heard_s > kNever) {
    if (const auto frame = cursor_.take(*robot_->frames())) showFrame(*frame);
  }
  if (const bool stopped = !camera || camera->hasStopped(); stopped != std::exchange(stopped_, stopped))
    view_->update();
  if (camera && !camera->failure.empty()) {
    lines << asSentence(toQt(camera->failure));
  } else if (camera && stopped_) {
    lines << (camera->heard_s > kNever ? toQt(fmt::format("No frame for {:.0f} s", steadyS() - camera->heard_s))
                                       : "No frame yet");
  } else if (camera) {
    const std::string skew = is_pair_ ? fmt::format(", skew {:.0f} ms", 1000 * skew_s_) : "";
    lines << toQt(
        fmt::format("{} × {}, {:.1f} a second{}", eye_width_px_, view_->picture().height(), camera->rate_hz, skew));
  }
  if (camera && !stopped_ && !camera->refusals.empty()) lines << asSentence(toQt(camera->refusals));
  if (head) lines << toQt(describeHead(head->state(), robot_->state().armed));
  status_->setText(lines.join('\n'));
}

}  // namespace cairn::devices
