#include "app/workbench/range/threshold_bar.h"

#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

#include "app/workbench/threshold_slider.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"

namespace cairn::range {

ThresholdBar::ThresholdBar(RangeState& state, const plan::MarkScorer& marks)
    : state_(state),
      marks_(marks),
      score_(shrinkingLabel()),
      tune_(new QToolButton),
      set_density_(new QPushButton("Set density to")),
      keep_(new QPushButton("Keep")) {
  setObjectName("threshold-bar");
  score_->setObjectName("score");
  score_->setContentsMargins(6, 0, 0, 2);
  set_density_->setObjectName("fit");
  set_density_->setToolTip("Set the threshold for this many landmarks a metre");
  keep_->setObjectName("keep");
  keep_->setCheckable(true);
  keep_->setToolTip("Keep this result in the plot, to compare the next with");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 4, 0);
  grid->setVerticalSpacing(0);
  grid->setColumnStretch(0, 1);
  for (int column = 0;
       QWidget * widget : std::initializer_list<QWidget*>{new ThresholdSlider(state.workspace.document()),
                                                          makeTuneButton(), set_density_, makeDensityBox(), keep_})
    grid->addWidget(widget, 0, column++);
  grid->addWidget(score_, 1, 0, 1, -1);

  connect(set_density_, &QPushButton::clicked, &state.tuner, &RangeTuner::fitDensity);
  connect(keep_, &QPushButton::clicked, &state.session, &RangeSession::setKept);
  connect(&state.session, &RangeSession::changed, this, &ThresholdBar::showResult);
  connect(&state.comparer, &RunComparer::changed, this, &ThresholdBar::showResult);
  connect(&marks, &plan::MarkScorer::changed, this, &ThresholdBar::showResult);
  showResult();
}

QWidget* ThresholdBar::makeTuneButton() {
  tune_->setObjectName("tune");
  tune_->setText("Tune for me");
  tune_->setToolTip(
      "Search the parameters for the best match with your marks or, without marks, for the same landmarks on each "
      "pass");
  tune_->setPopupMode(QToolButton::MenuButtonPopup);
  tune_->setMenu(new QMenu(tune_));
  tune_->menu()->addAction("For consistency", &state_.tuner, &RangeTuner::tuneForConsistency);
  for_marks_ = tune_->menu()->addAction("For my marks", this, &ThresholdBar::tuneForMarks);
  connect(tune_, &QToolButton::clicked, this,
          [this] { marks_.result() != nullptr ? tuneForMarks() : state_.tuner.tuneForConsistency(); });
  return tune_;
}

QWidget* ThresholdBar::makeDensityBox() {
  auto* density = new QDoubleSpinBox;
  density->setObjectName("density");
  density->setLocale(QLocale::c());
  density->setRange(0.01, 50);
  density->setSingleStep(0.05);
  density->setValue(state_.tuner.wantedDensity());
  density->setSuffix(" /m");
  density->setToolTip("The wanted number of landmarks a metre: 0.50 is one each 2 m");
  connect(density, &QDoubleSpinBox::valueChanged, &state_.tuner, &RangeTuner::setWantedDensity);
  return density;
}

void ThresholdBar::tuneForMarks() {
  if (const plan::MarkScores* scores = marks_.result()) state_.tuner.tuneFor(scores->runs, scores->judge);
}

QString ThresholdBar::scoreText() const {
  const Analysis* analysis = state_.session.current();
  if (analysis == nullptr) return {};
  std::string text = fmt::format("{} landmarks, {:.2f} /m", analysis->landmarks().size(), analysis->density());
  if (const plan::MarkScores* scores = marks_.result()) {
    const plan::Score& all = scores->scores.back();
    text += fmt::format("  ·  F1 against marks {:.2f}{} chance {:.2f}", all.f1(),
                        all.beatsChance() ? "," : ", no better than", all.chanceF1());
  }
  if (const ComparedRuns* compared = state_.comparer.result()) {
    const Comparison& comparison = compared->comparison;
    if (const double score = comparison.over(&PairScore::one_to_one).mean; !std::isnan(score)) {
      text += fmt::format("  ·  consistency {:.2f}, chance {:.2f}, on {:.1f} m driven twice", score,
                          comparison.over(&PairScore::one_to_one_chance).mean, comparison.passes.lengthM());
    }
  } else if (state_.comparer.passes() && state_.comparer.passes()->passes.pairs.empty()) {
    text += "  ·  no stretch is driven twice";
  }
  return toQt(text);
}

void ThresholdBar::showResult() {
  const bool has_result = state_.session.current() != nullptr;
  score_->setText(scoreText());
  score_->setToolTip(plainTip(scoreText()));
  for (QWidget* button : std::initializer_list<QWidget*>{tune_, set_density_, keep_}) button->setEnabled(has_result);
  for_marks_->setEnabled(marks_.result() != nullptr);
  keep_->setChecked(state_.session.kept() != nullptr);
}

}  // namespace cairn::range
