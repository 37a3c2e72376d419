#include "app/workbench/stereo/source_bar.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/workbench/stereo/board_dialog.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"

namespace cairn::stereo {

SourceBar::SourceBar(StereoState& state)
    : session_(state.session),
      heads_(state.heads),
      sources_(new QComboBox),
      scan_(new QPushButton("Scan")),
      stop_(new QPushButton("Stop")),
      live_(new QPushButton("Back to live")),
      calibrate_(new QPushButton("Calibrate…")),
      rig_(shrinkingLabel()),
      guidance_(plainLabel()),
      guide_(makeGuide()) {
  sources_->setObjectName("cameras");
  sources_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  sources_->setMinimumContentsLength(18);
  scan_->setToolTip("Turns the heads through their range, and to each target in it.");
  stop_->setObjectName("stop-heads");
  calibrate_->setToolTip(
      "Finds the heads' zero angles and trains the net, from a chessboard that you put where you are told.");
  rig_->setObjectName("rig");

  auto* row = new QHBoxLayout;
  row->addWidget(sources_);
  for (QPushButton* button : {scan_, stop_, live_, calibrate_}) row->addWidget(button);
  row->addWidget(rig_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 0, 4, 0);
  column->addLayout(row);
  column->addWidget(guide_);

  connect(sources_, &QComboBox::activated, this,
          [this](int index) { session_.setSource(ItemId{sources_->itemData(index).toInt()}); });
  connect(scan_, &QPushButton::clicked, &heads_, &HeadSession::startScan);
  connect(stop_, &QPushButton::clicked, &heads_, &HeadSession::stop);
  connect(live_, &QPushButton::clicked, this, [this] { session_.takeOver({}); });
  connect(calibrate_, &QPushButton::clicked, this, [this] {
    const auto board = askForBoard(
        this,
        "You will be asked to stand a chessboard at about 30 places, from 1.2 to 6 m away; the heads turn to each. "
        "The squares must be large enough to be seen from there.",
        session_.source() == kSimulatedKoala ? std::optional(kSimulatedBoard) : std::nullopt);
    if (board) heads_.beginCapture(*board);
  });
  connect(&session_, &StereoSession::sourceChanged, this, &SourceBar::showSources);
  connect(&session_, &StereoSession::snapshotChanged, this, &SourceBar::showState);
  connect(&heads_, &HeadSession::changed, this, &SourceBar::showState);
  showSources();
}

QWidget* SourceBar::makeGuide() {
  auto* guide = new QWidget;
  auto* row = new QHBoxLayout(guide);
  row->setContentsMargins({});
  guidance_->setObjectName("guidance");
  guidance_->setWordWrap(true);
  row->addWidget(guidance_, 1);
  for (const auto& [text, action] :
       {std::pair{"Capture", &HeadSession::capture}, std::pair{"Skip", &HeadSession::skipPlace},
        std::pair{"Finish", &HeadSession::finishCapture}}) {
    row->addWidget(guide_buttons_.emplace_back(new QPushButton(text)));
    connect(guide_buttons_.back(), &QPushButton::clicked, &heads_, action);
  }
  return guide;
}

void SourceBar::showSources() {
  sources_->clear();
  for (const auto& [id, name] : session_.sources()) sources_->addItem(toQt(name), static_cast<int>(id));
  sources_->setCurrentIndex(sources_->findData(static_cast<int>(session_.source())));
  showState();
}

void SourceBar::showState() {
  const bool idle = !heads_.isBusy() && !heads_.isCapturing();
  for (QPushButton* button : {scan_, calibrate_}) button->setVisible(heads_.hasHead() && idle);
  stop_->setVisible(heads_.hasHead() && !idle);
  live_->setVisible(idle && session_.isTakenOver() && session_.source() != kSimulatedKoala);
  guide_->setVisible(heads_.isCapturing());
  guidance_->setText(toQt(heads_.guidance()));
  for (QPushButton* button : guide_buttons_) button->setEnabled(!heads_.isBusy());
  const uint64_t dropped = session_.droppedFrames();
  rig_->setText(toQt(session_.snapshot()->rig_text) +
                (dropped > 0 ? QString(" %1 frames skipped.").arg(dropped) : QString()));
}

}  // namespace cairn::stereo
