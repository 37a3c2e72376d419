#pragma once

#include "app/project/plan_store.h"
#include "app/project/range/range_session.h"
#include "core/plan/clusters.h"
#include "core/plan/score.h"

namespace cairn::plan {

struct PlacedRun {
  ItemId id = ItemId::kNone;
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
  explicit PlanSession(Workspace& workspace);

  [[nodiscard]] const std::vector<PlacedRun>& runs() const { return runs_; }
  /// Null if it is not on the plan.
  [[nodiscard]] const PlacedRun* find(ItemId id) const;
  [[nodiscard]] const PlacedRun* current() const;
  /// The current run's pose at the cursor.
  [[nodiscard]] std::optional<Pose> robotPose() const;

  [[nodiscard]] const std::vector<Cluster>& clusters() const { return verdict_.clusters; }
  [[nodiscard]] const std::vector<Score>& scores() const { return verdict_.scores; }

 Q_SIGNALS:
  void runsChanged();
  void verdictChanged();

 private:
  struct Verdict {
    std::vector<Cluster> clusters;
    std::vector<Score> scores;
  };
  /// What the placed runs depend on, besides the runs themselves.
  struct Basis {
    ItemId plan = ItemId::kNone;
    std::optional<Frame> frame;
    std::map<ItemId, Anchors> anchors;

    bool operator==(const Basis&) const = default;
  };

  void followPlan();
  void place();
  void judge();

  Workspace& workspace_;
  PlanStore& store_;
  range::RangeSession& ranges_;
  Basis basis_;
  std::pair<std::vector<Mark>, Settings> judged_;
  std::vector<PlacedRun> runs_;
  Verdict verdict_;
  JobLane placing_lane_;
  JobLane judging_lane_;
};

}  // namespace cairn::plan
