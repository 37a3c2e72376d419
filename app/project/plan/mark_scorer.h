#pragma once

#include "app/project/plan/plan_session.h"

namespace cairn::plan {

/// How the landmarks of the current robot's ticked runs meet the marks of the current plan.
struct MarkScores {
  /// The runs that were scored, which is also the order that the judge takes them in.
  std::vector<RunEntry> runs;
  range::Judge judge;
  /// For each run, then of all.
  std::vector<Score> scores;
  Table hits;
  std::vector<range::ThresholdPoint> curve;
};

class MarkScorer : public QObject {
  Q_OBJECT

 public:
  MarkScorer(Workspace& workspace, const range::RangeSession& ranges, const PlanSession& session);

  /// Null unless a ticked run passes a mark.
  [[nodiscard]] const MarkScores* result() const { return scores_.value().get(); }
  [[nodiscard]] std::string failure() const { return scores_.failure(); }

 Q_SIGNALS:
  void changed();

 private:
  struct Input {
    std::shared_ptr<const std::vector<PlacedRun>> placed;
    std::vector<range::OutcomePointer> outcomes;
    Frame frame;
    std::vector<Mark> marks;
    Settings settings;

    [[nodiscard]] bool continues(const Input& earlier) const;
    bool operator==(const Input&) const = default;
  };

  static std::optional<Input> gather(Workspace& workspace, const range::RangeSession& ranges,
                                     const PlanSession& session);
  static MarkScores score(const Input& input, const MarkScores* earlier, const Progress& progress);

  Derived<Input, MarkScores> scores_;
};

}  // namespace cairn::plan
