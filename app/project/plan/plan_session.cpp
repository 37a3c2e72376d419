#include "app/project/plan/plan_session.h"

#include "app/project/plan/placing.h"
#include "app/project/plan_layers.h"
#include "core/common/parallel.h"

namespace cairn::plan {

PlanSession::PlanSession(Workspace& workspace)
    : workspace_(workspace),
      store_(workspace.session<PlanStore>()),
      ranges_(workspace.session<range::RangeSession>()),
      placing_lane_(workspace.jobs(), "Placing runs"),
      judging_lane_(workspace.jobs(), "Clustering landmarks") {
  connect(&store_, &PlanStore::changed, this, &PlanSession::followPlan);
  connect(&ranges_, &range::RangeSession::changed, this, &PlanSession::place);
  followPlan();
}

const PlacedRun* PlanSession::find(ItemId id) const {
  const auto found = std::ranges::find(runs_, id, &PlacedRun::id);
  return found == runs_.end() ? nullptr : &*found;
}

const PlacedRun* PlanSession::current() const {
  return workspace_.runs().current() != nullptr ? find(workspace_.runs().current()->id) : nullptr;
}

std::optional<Pose> PlanSession::robotPose() const {
  if (current() == nullptr) return std::nullopt;
  const Cursor& cursor = workspace_.runs().cursor();
  for (const auto& [name, layer] : workspace_.session<PlanLayers>().all()) {
    const auto robot = std::ranges::find_if(layer.spots, &PlanLayer::Spot::is_robot);
    if (robot != layer.spots.end() && cursor.sequence().live && cursor.isPlaying())
      return Pose{robot->place, robot->heading_rad.value_or(0)};
  }
  const PlacedPath& path = current()->outing.path;
  return path.pose(std::min(cursor.position(), path.log().size() - 1));
}

void PlanSession::followPlan() {
  const Basis before = std::exchange(
      basis_, {store_.item() != nullptr ? store_.item()->id : ItemId::kNone, store_.frame(), store_.work().runs});
  if (before.plan != basis_.plan || before.frame != basis_.frame) {
    placing_lane_.cancel();
    judging_lane_.cancel();
    runs_.clear();
    verdict_ = {};
    Q_EMIT runsChanged();
    Q_EMIT verdictChanged();
  }
  if (before != basis_) {
    place();
  } else if (judged_.first != store_.work().marks ||
             judged_.second != workspace_.project().settingsOf<Settings>(tuning())) {
    judge();
  }
}

void PlanSession::place() {
  if (!basis_.frame) return;
  struct Input {
    RunEntry run;
    range::Analysis analysis;
    Anchors anchors;
  };
  std::vector<Input> inputs;
  for (const range::RunOutcome& outcome : ranges_.outcomes()) {
    const RunEntry* run = workspace_.runs().find(outcome.id);
    if (run != nullptr && !run->log.empty())
      inputs.push_back({*run, outcome.analysis, store_.work().anchorsOf(outcome.id)});
  }
  const auto is_gone = [&](const PlacedRun& placed) {
    return std::ranges::none_of(inputs, [&](const Input& input) { return input.run.id == placed.id; });
  };
  if (std::erase_if(runs_, is_gone) > 0) placing_lane_.cancel();
  placing_lane_.runNext(
      [inputs, frame = *basis_.frame](const Progress& progress) -> Result<std::vector<PlacedRun>> {
        return parallelMap(inputs.size(), progress, [&](size_t i, const Progress&) {
          const auto& [run, analysis, anchors] = inputs[i];
          PlacedRun placed{run.id, run.shown,
                           outingOf(run.name, placeRun(run.log, run.map_poses, anchors, frame), analysis)};
          for (const double travel_m : placed.outing.landmarks_m)
            placed.landmarks.push_back(frame.toPixel(placed.outing.path.poseAfter(travel_m).position));
          return placed;
        });
      },
      [this](const Result<std::vector<PlacedRun>>& placed) {
        runs_ = placed.value_or(std::vector<PlacedRun>());
        Q_EMIT runsChanged();
        judge();
      });
}

void PlanSession::judge() {
  if (!basis_.frame) return;
  judged_ = {store_.work().marks, workspace_.project().settingsOf<Settings>(tuning())};
  std::vector<Outing> outings;
  for (const PlacedRun& run : runs_) {
    if (run.ticked) outings.push_back(run.outing);
  }
  judging_lane_.runNext(
      [outings, marks = judged_.first, settings = judged_.second,
       frame = *basis_.frame](const Progress& progress) -> Result<Verdict> {
        return Verdict{findClusters(outings, settings, progress),
                       marks.empty() ? std::vector<Score>() : scoreAgainst(marks, frame, outings, settings)};
      },
      [this](const Result<Verdict>& verdict) {
        verdict_ = verdict.value_or(Verdict());
        Q_EMIT verdictChanged();
      });
}

}  // namespace cairn::plan
