#include "app/workbench/score_bar.h"

#include <QHBoxLayout>
#include <QLabel>

#include "app/workbench/tuning_panel.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"
#include "widgets/parameter_editor.h"
#include "widgets/plot.h"

namespace cairn {
namespace {

constexpr size_t kMostScoreReadings = 500;

QString textOfMeasure(const ScoreReading::Measure& measure) {
  return QString::number(significant(measure.value, 3)) + (measure.unit == "%" ? "" : " ") + measure.unit;
}

}  // namespace

ScoreBar::ScoreBar(Document& document, const Tuning& tuning, const std::string& parameter)
    : document_(document),
      tuning_(tuning),
      settings_(document.project().valuesOf(tuning)),
      name_(plainLabel()),
      score_(shrinkingLabel()),
      plot_(new Plot(toQt(tuning.name) + "-tuning")) {
  setObjectName("score-bar");
  score_->setObjectName("score");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 0, 4, 0);
  row->addWidget(name_);
  row->addWidget(score_, 1);
  slide(*tuning.declarations->find(parameter));
  connect(&document, &Document::changed, this, &ScoreBar::followSettings);
  connect(plot_, &Plot::clicked, this, [this](double x) {
    const std::vector<QPointF> points = curve(0);
    if (points.empty()) return;
    const double nearest = std::ranges::min(points, {}, [x](QPointF point) { return std::abs(point.x() - x); }).x();
    const Parameter& slid = editor_->parameter();
    document_.tune(tuning_, {{slid.name, orThrow(slid.accept(nearest))}});
  });
}

void ScoreBar::slide(const Parameter& parameter) {
  delete editor_;
  editor_ = boundEditor(document_, tuning_, parameter);
  // The panel's own editor goes by the parameter's name.
  editor_->setObjectName("score-slider");
  editor_->setFixedWidth(230);
  name_->setText(toQt(parameter.label));
  static_cast<QHBoxLayout*>(layout())->insertWidget(1, editor_);
}

void ScoreBar::followSettings() {
  const Values before = std::exchange(settings_, document_.project().valuesOf(tuning_));
  std::vector<const Parameter*> changed;
  for (const Parameter& parameter : tuning_.declarations->parameters) {
    if (before.at(parameter.name) != settings_.at(parameter.name)) changed.push_back(&parameter);
  }
  if (changed.size() == 1 && changed[0]->isNumber() && changed[0] != &editor_->parameter()) slide(*changed[0]);
  editor_->setEnabled(editor_->parameter().isUsed(settings_));
}

void ScoreBar::add(ScoreReading reading) {
  std::erase_if(readings_, [&](const ScoreReading& old) {
    return old.subject != reading.subject || old.settings == reading.settings;
  });
  if (readings_.size() == kMostScoreReadings) readings_.erase(readings_.begin());
  readings_.push_back(std::move(reading));
  showScores();
}

void ScoreBar::clear(const QString& hint) {
  score_->setText(hint);
  plot_->setContent({.hint = hint});
}

std::vector<QPointF> ScoreBar::curve(size_t measure) const {
  const std::string& name = editor_->parameter().name;
  std::vector<QPointF> points;
  for (const ScoreReading& reading : readings_) {
    if (overlaid(reading.settings, {{name, settings_.at(name)}}) == settings_)
      points.emplace_back(toDouble(reading.settings.at(name)), reading.measures.at(measure).value);
  }
  std::ranges::sort(points, {}, [](QPointF point) { return point.x(); });
  return points;
}

void ScoreBar::showScores() {
  const ScoreReading& newest = readings_.back();
  const ScoreReading& first = readings_.front();
  QStringList parts;
  for (size_t i = 0; i < newest.measures.size(); ++i) {
    const ScoreReading::Measure& measure = newest.measures[i];
    if (std::isnan(measure.value)) continue;
    parts << measure.name + " " + textOfMeasure(measure);
    if (&first != &newest && !std::isnan(first.measures.at(i).value))
      parts.back() += " (was " + textOfMeasure(first.measures.at(i)) + ")";
  }
  score_->setText(parts.join("  ·  "));
  const Parameter& slid = editor_->parameter();
  const ScoreReading::Measure& plotted = newest.measures.front();
  PlotContent content{.x_label = toQt(slid.caption()),
                      .y_label = QString("%1 (%2)").arg(plotted.name, plotted.unit),
                      .simulated = newest.simulated,
                      .hint = "Move a slider, and its scores gather here. A click goes back to a value."};
  for (size_t i = 0; i < newest.measures.size() && curve(i).size() > 1; ++i) {
    if (newest.measures[i].unit != plotted.unit) continue;
    content.curves.push_back({newest.measures[i].name, Series::of(curve(i)), nthHue(i), Curve::Style::kLineAndDots});
  }
  if (content.curves.size() > 1) content.y_label = QString("Score (%1)").arg(plotted.unit);
  plot_->setContent(std::move(content));
  plot_->setCursorAt(toDouble(settings_.at(slid.name)));
}

}  // namespace cairn
