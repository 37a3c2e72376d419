#include "app/workbench/stereo/stereo_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>

#include "app/project/stereo/plan_link.h"
#include "app/workbench/project_tree.h"
#include "app/workbench/score_bar.h"
#include "app/workbench/stereo/camera_panel.h"
#include "app/workbench/stereo/inner_tabs.h"
#include "app/workbench/stereo/source_bar.h"
#include "app/workbench/stereo/top_view.h"
#include "core/formats/text/qt_text.h"
#include "core/stereo/tuning.h"
#include "widgets/banner.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"
#include "widgets/plot.h"
#include "widgets/splitter.h"

namespace cairn::stereo {
namespace {

/// On the screen.
constexpr double kClickReach = 8;

}  // namespace

StereoPage::StereoPage(StereoState& state)
    : state_(state),
      workspace_(state.workspace),
      session_(state.session),
      heads_(state.heads),
      banner_(new Banner),
      score_(new ScoreBar(workspace_.document(), tuning(), "cornerness")),
      eyes_{new EyeView(kLeft), new EyeView(kRight)},
      why_(plainLabel()),
      top_(new TopView),
      tabs_(new InnerTabs(session_)) {
  why_->setObjectName("why");
  why_->setWordWrap(true);
  why_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  why_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  why_->setFixedHeight(3 * fontMetrics().lineSpacing() + 2);
  why_->setContentsMargins(4, 0, 4, 0);
  auto* above = new QWidget;
  auto* pictures = new QGridLayout(above);
  pictures->setContentsMargins({});
  pictures->setSpacing(2);
  for (const Eye eye : kEyes) {
    pictures->addWidget(eyes_[eye], 0, eye);
    connect(eyes_[eye], &Canvas::clicked, this, [this, eye](QPointF scene) { focusOn(eye, toSpot(scene)); });
  }
  pictures->addWidget(why_, 1, 0, 1, 2);
  pictures->setRowStretch(0, 1);
  QWidget* below = splitter("stereo/below", Qt::Horizontal, {{top_, 30}, {tabs_, 70}});
  stackRows(*this,
            {banner_, new SourceBar(state), score_, splitter("stereo/rows", Qt::Vertical, {{above, 56}, {below, 44}})});

  connect(top_, &TopView::landmarkClicked, this, &StereoPage::focusOnLandmark);
  connect(tabs_, &InnerTabs::landmarkChosen, this, &StereoPage::focusOnLandmark);
  connect(&session_, &StereoSession::snapshotChanged, this, &StereoPage::showSnapshot);
  tabs_->addTab(score_->plot(), "Tuning");
  connect(&state.scorer, &PairScorer::changed, this, &StereoPage::showScore);
  showScore();
  connect(&heads_, &HeadSession::changed, this, &StereoPage::showProblem);
  showSnapshot();
}

QWidget* StereoPage::makeSidePanel() {
  auto* panel = new QWidget;
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins({});
  column->addWidget(headingLabel("Show"));
  auto* row = new QHBoxLayout;
  for (const auto& [text, shown] :
       {std::pair{"Saliency", &overlays_.heat}, std::pair{"Inhibited", &overlays_.inhibited},
        std::pair{"Distances", &overlays_.distances}}) {
    auto* box = new QCheckBox(text);
    box->setChecked(*shown);
    connect(box, &QCheckBox::toggled, this, [this, flag = shown](bool checked) {
      *flag = checked;
      showSnapshot();
    });
    row->addWidget(box);
  }
  column->addLayout(row);
  column->addWidget(cameras_ = new CameraPanel(state_));
  column->addWidget(headingLabel("Method"));
  return panel;
}

void StereoPage::focusOnLandmark(size_t index) {
  const ShownLandmark& landmark = session_.snapshot()->landmarks.at(index);
  focus_ = Focus{landmark.number, landmark.pixels[kLeft]};
  showSnapshot();
}

void StereoPage::focusOn(Eye eye, Spot pixel) {
  const Snapshot& snapshot = *session_.snapshot();
  const double reach_px = std::max(kClickReach / eyes_[eye]->viewport().zoom(), 1.0 * kCellPx);
  const auto apart = [&](const ShownLandmark& landmark) { return distance(landmark.pixels[eye], pixel); };
  const auto nearest = std::ranges::min_element(snapshot.landmarks, {}, apart);
  if (nearest != snapshot.landmarks.end() && apart(*nearest) <= reach_px)
    return focusOnLandmark(static_cast<size_t>(nearest - snapshot.landmarks.begin()));
  focus_.reset();
  if (eye == kLeft && QRectF(snapshot.pictures[eye].rect()).contains(toScene(pixel)))
    focus_ = Focus{std::nullopt, pixel, reach_px};
  showSnapshot();
}

std::optional<size_t> StereoPage::selectedLandmark() const {
  const auto& landmarks = session_.snapshot()->landmarks;
  const auto found = std::ranges::find_if(
      landmarks, [&](const ShownLandmark& landmark) { return focus_ && landmark.number == focus_->number; });
  return found == landmarks.end() ? std::nullopt : std::optional(static_cast<size_t>(found - landmarks.begin()));
}

std::optional<Explanation> StereoPage::explainFocus() const {
  const Snapshot& snapshot = *session_.snapshot();
  if (!focus_ || !snapshot.eyes || session_.isTakenOver()) return std::nullopt;
  const std::optional<size_t> selected = selectedLandmark();
  return explain(*snapshot.eyes, snapshot.tried, snapshot.settings,
                 selected ? snapshot.landmarks[*selected].pixels[kLeft] : focus_->pixel, focus_->reach_px);
}

void StereoPage::showSnapshot() {
  const SnapshotPointer& snapshot = session_.snapshot();
  const bool other_source = std::exchange(shown_source_, session_.source()) != session_.source();
  if (other_source) focus_.reset();
  const std::optional<size_t> selected = selectedLandmark();
  const std::optional<Explanation> explanation = explainFocus();

  overlays_.focus.reset();
  QString why =
      snapshot->eyes && !session_.isTakenOver()
          ? "Click a place in the left picture to learn which features make it salient, or why it is no landmark."
          : "";
  if (explanation) {
    const Landmark& place = explanation->place;
    overlays_.focus = {place.pixel, place.match.correlation > 0 ? place.rightPixel() : Spot{-1e4, -1e4}};
    why = toQt(explanation->text());
  }
  if (selected) {
    const ShownLandmark& landmark = snapshot->landmarks[*selected];
    overlays_.focus = landmark.pixels;
    if (landmark.position)
      why.prepend(toQt(fmt::format("Landmark {} is {:.3f} ± {:.3f} m away. ", landmark.number,
                                   landmark.position->distance_m, landmark.position->sigma_m)));
  }
  why_->setText(why);
  why_->parentWidget()->setVisible(session_.item().kind != kScanKind);
  for (EyeView* view : eyes_) {
    view->setHint(session_.source() == kSimulatedKoala ? "Press Scan to let the Koala look around its office." : "");
    view->present(snapshot, overlays_);
    if (other_source) view->showAll();
  }
  top_->present(snapshot, selected);
  tabs_->present(explanation, selected);
  score_->setHidden(session_.item().file("left").empty());
  showProblem();
  if (std::exchange(has_frames_, snapshot->frame_count > 1) != (snapshot->frame_count > 1) || other_source)
    Q_EMIT contentChanged();
}

void StereoPage::showScore() {
  const PairScore* score = state_.scorer.score();
  if (score == nullptr) return score_->clear("A pair is scored while it stands still");
  const auto& [snapshot, left, frame] = state_.scorer.scored();
  ScoreReading reading{
      fmt::format("{} {} {}", left.string(), frame, snapshot->rig_text),
      Settings::schema().valuesOf(snapshot->settings),
      {{"Within 5% of the truth", 100 * score->accurate, "%"}, {"Found again", 100 * score->found_again, "%"}},
      snapshot->simulated};
  if (std::isnan(score->accurate)) reading.measures.erase(reading.measures.begin());
  score_->add(std::move(reading));
}

void StereoPage::showProblem() {
  // While the heads are verged on the board, the live pair is not rectified, and that is no fault.
  const QString failure = heads_.isCapturing() ? QString() : toQt(session_.snapshot()->failure);
  const bool is_new = std::exchange(shown_failure_, failure) != failure;
  if (failure.isEmpty()) return banner_->say(toQt(session_.calibrationReport()));
  if (!is_new) return;
  const Item& item = session_.item();
  std::vector<Banner::Remedy> remedies;
  if (!std::ranges::all_of(item.files, [](const auto& file) { return isPresent(file.second); })) {
    remedies.push_back({"Relink…", [this, id = item.id] { askAndRelink(this, workspace_, id); }});
  } else if (failure.contains("swapped") && !item.file("right").empty()) {
    remedies.push_back({"Swap the eyes", [this] {
                          session_.editItem("Swap the eyes",
                                            [](Item& pair) { std::swap(pair.files["left"], pair.files["right"]); });
                        }});
  } else if (item.kind != kScanKind) {
    if (const Path spare = session_.spareCalibration(); !spare.empty()) {
      remedies.push_back({"Use " + toQt(spare.filename()), [this] { cameras_->useSpareCalibration(); }});
    } else {
      remedies.push_back({"Open a calibration…", [this] { cameras_->askForCalibration(); }});
    }
    if (session_.snapshot()->frame_count > 1)
      remedies.push_back({"Calibrate from these pairs…", [this] { cameras_->askAndCalibrate(); }});
  }
  banner_->say(failure, Banner::Tone::kProblem, remedies);
}

}  // namespace cairn::stereo
