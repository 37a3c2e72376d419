#include "app/workbench/stereo/camera_panel.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "app/workbench/stereo/board_dialog.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"
#include "widgets/parameter_panel.h"

namespace cairn::stereo {
namespace {

QVBoxLayout* bareColumn(QWidget* parent) {
  auto* column = new QVBoxLayout(parent);
  column->setContentsMargins({});
  return column;
}

template <class Options>
Values shownValues(const Item& item) {
  return Options::schema().valuesOf(guarded([&] { return optionsOf<Options>(item); }).value_or(Options()));
}

}  // namespace

CameraPanel::CameraPanel(StereoState& state)
    : session_(state.session),
      rig_(new QWidget),
      file_(shrinkingLabel()),
      forget_(new QPushButton("Remove")),
      spare_(new QPushButton),
      calibrate_(new QPushButton("From a chessboard…")),
      options_(new ParameterPanel(RigOptions::schema())),
      stand_(new ParameterPanel(Stand::schema())) {
  auto* open = new QPushButton("Open…");
  open->setObjectName("open-calibration");
  open->setToolTip("A calibration of Cairn, OpenCV, ROS, Kalibr, KITTI or Middlebury.");
  calibrate_->setToolTip("Calibrates the cameras from these pairs, which must show a chessboard.");
  auto* details = new QToolButton;
  details->setText("Typed values");
  details->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  details->setArrowType(Qt::RightArrow);
  details->setAutoRaise(true);
  details->setCheckable(true);
  options_->hide();

  auto* named = new QHBoxLayout;
  named->addWidget(file_, 1);
  named->addWidget(forget_);
  named->addWidget(spare_);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(open);
  buttons->addWidget(calibrate_);
  QVBoxLayout* rig_column = bareColumn(rig_);
  rig_column->addWidget(headingLabel("Calibration"));
  rig_column->addLayout(named);
  rig_column->addLayout(buttons);
  rig_column->addWidget(details);
  rig_column->addWidget(options_);
  QVBoxLayout* column = bareColumn(this);
  column->addWidget(rig_);
  column->addWidget(stand_);

  connect(details, &QToolButton::toggled, this, [this, details](bool shown) {
    details->setArrowType(shown ? Qt::DownArrow : Qt::RightArrow);
    options_->setVisible(shown);
  });
  connect(open, &QPushButton::clicked, this, &CameraPanel::askForCalibration);
  connect(spare_, &QPushButton::clicked, this, &CameraPanel::useSpareCalibration);
  connect(calibrate_, &QPushButton::clicked, this, &CameraPanel::askAndCalibrate);
  connect(forget_, &QPushButton::clicked, this,
          [this] { session_.editItem("Remove the calibration", [](Item& item) { item.files.erase("calibration"); }); });
  connect(options_, &ParameterPanel::edited, this, [this](const std::string& name, const Value& value) {
    session_.editItem("Change " + toQt(name), [&](Item& item) { item.options[name] = value; });
  });
  connect(stand_, &ParameterPanel::edited, &session_, &StereoSession::place);
  for (ParameterPanel* panel : {options_, stand_}) {
    connect(panel, &ParameterPanel::dragBegan, &state.workspace.document(), &Document::beginGesture);
    connect(panel, &ParameterPanel::dragEnded, &state.workspace.document(), &Document::endGesture);
  }
  connect(&session_, &StereoSession::sourceChanged, this, &CameraPanel::refresh);
  refresh();
}

void CameraPanel::refresh() {
  const Item& item = session_.item();
  const Path file = item.file("calibration");
  rig_->setVisible(session_.source() != ItemId::kNone && session_.source() != kSimulatedKoala &&
                   item.kind != kScanKind);
  stand_->setVisible(session_.source() != ItemId::kNone);
  file_->setText(file.empty() ? "No file" : toQt(file.filename()));
  file_->setToolTip(plainTip(toQt(file)));
  forget_->setVisible(!file.empty());
  const Path spare = session_.spareCalibration();
  spare_->setVisible(!spare.empty());
  spare_->setText("Use " + fontMetrics().elidedText(toQt(spare.filename()), Qt::ElideMiddle, 110));
  spare_->setToolTip(plainTip(toQt(spare) + ", if these pictures are from the same cameras"));
  calibrate_->setEnabled(!item.file("left").empty());
  options_->setValues(shownValues<RigOptions>(item));
  stand_->setValues(shownValues<Stand>(session_.placedItem()));
}

void CameraPanel::askForCalibration() {
  const std::vector<Path> files =
      askWhatToOpen(this, "Open a stereo calibration", "Calibrations (*.json *.yaml *.yml *.xml *.txt);;All files (*)");
  if (!files.empty()) reportFailure(this, guarded([&] { session_.useCalibration(files.front()); }));
}

void CameraPanel::useSpareCalibration() {
  if (const Path spare = session_.spareCalibration(); !spare.empty()) session_.useCalibration(spare);
}

void CameraPanel::askAndCalibrate() {
  const auto board = askForBoard(this,
                                 "The pairs should show the whole board a dozen times or more, tilted in different "
                                 "ways and in all parts of the picture.");
  // There it is found again whenever the pictures are opened.
  const QString usual = toQt(folderOfPairs(session_.item()) / "rig.json");
  const auto file =
      board ? askWhereToSave(this, "Save the calibration", usual, "Stereo calibration (*.json)") : std::nullopt;
  if (file) session_.calibrateRig(*board, *file);
}

}  // namespace cairn::stereo
