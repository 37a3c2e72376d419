#pragma once

#include <QWidget>

#include "app/project/document.h"

class QLabel;

namespace cairn {

class ParameterEditor;
class Plot;

/// What one result scored.
struct ScoreReading {
  /// Scores of different subjects are never compared.
  std::string subject;
  Values settings;
  struct Measure {
    QString name;
    /// NaN if there is none.
    double value = 0;
    QString unit;
  };
  /// Those in the unit of the first are plotted.
  std::vector<Measure> measures;
  bool simulated = false;
};

/// A slider for the parameter that was changed last, and beside it the score. Its plot gathers the score against that
/// parameter as the slider moves, and a click there goes back to a value.
class ScoreBar : public QWidget {
 public:
  /// The slider starts as that of `parameter`.
  ScoreBar(Document& document, const Tuning& tuning, const std::string& parameter);

  /// For the page to lay out.
  [[nodiscard]] Plot* plot() const { return plot_; }
  void add(ScoreReading reading);
  /// Says why there is no score.
  void clear(const QString& hint);

 private:
  void followSettings();
  void slide(const Parameter& parameter);
  [[nodiscard]] std::vector<QPointF> curve(size_t measure) const;
  void showScores();

  Document& document_;
  const Tuning& tuning_;
  Values settings_;
  /// Of one subject, the newest last.
  std::vector<ScoreReading> readings_;
  QLabel* name_;
  ParameterEditor* editor_ = nullptr;
  QLabel* score_;
  Plot* plot_;
};

}  // namespace cairn
