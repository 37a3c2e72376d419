#pragma once

#include "app/project/plan_store.h"
#include "app/project/range/range_session.h"
#include "core/plan/clusters.h"
#include "core/plan/score.h"

namespace cairn::plan {

struct PlacedRun {
  RunId id;
  /// An unticked run is drawn while it is current, but is neither clustered nor scored.
  bool ticked = true;
  Outing outing;
  /// Where each landmark lies on the picture.
  std::vector<Pixel> landmarks;
};

/// Keeps the runs placed on the current plan, and their clusters and scores, up to date.
class PlanSession : public QObject {
  Q_OBJECT

 public:
  PlanSession(Workspace& workspace, const range::RangeSession& ranges);

  [[nodiscard]] const std::vector<PlacedRun>& runs() const;
  /// The same for a job to keep; null while there are none.
  [[nodiscard]] std::shared_ptr<const std::vector<PlacedRun>> placed() const { return placed_.value(); }
  /// Null if it is not on the plan.
  [[nodiscard]] const PlacedRun* find(ItemId id) const;
  [[nodiscard]] const PlacedRun* current() const;
  /// The current run's pose at the cursor.
  [[nodiscard]] std::optional<Pose> robotPose() const;

  [[nodiscard]] const std::vector<Cluster>& clusters() const { return scored().clusters; }
  [[nodiscard]] const std::vector<Score>& scores() const { return scored().scores; }

 Q_SIGNALS:
  void runsChanged();
  void scoresChanged();

 private:
  struct Placing {
    PlanId plan;
    Frame frame;
    std::vector<range::OutcomePointer> outcomes;
    std::map<RunId, Anchors> anchors;

    [[nodiscard]] bool continues(const Placing& earlier) const;
    bool operator==(const Placing&) const = default;
  };
  struct Scoring {
    std::shared_ptr<const std::vector<PlacedRun>> runs;
    Frame frame;
    std::vector<Mark> marks;
    Settings settings;

    /// Another plan empties the placed runs, and so this, first.
    [[nodiscard]] static bool continues(const Scoring& /*earlier*/) { return true; }
    bool operator==(const Scoring&) const = default;
  };
  struct Scored {
    std::vector<Cluster> clusters;
    std::vector<Score> scores;
  };

  static std::vector<PlacedRun> place(const Placing& input, const std::vector<PlacedRun>* earlier,
                                      const Progress& progress);
  static Scored score(const Scoring& input, const Scored* earlier, const Progress& progress);
  [[nodiscard]] const Scored& scored() const;

  Workspace& workspace_;
  Derived<Placing, std::vector<PlacedRun>> placed_;
  Derived<Scoring, Scored> scored_;
};

}  // namespace cairn::plan
