#include "app/project/plan/plan_session.h"

#include "app/project/plan/placing.h"
#include "app/project/plan_layers.h"
#include "core/common/parallel.h"

namespace cairn::plan {

bool PlanSession::Placing::continues(const Placing& earlier) const {
  const auto is_still_there = [this](const range::OutcomePointer& before) {
    return std::ranges::any_of(outcomes, [&](const auto& now) { return now->run.continues(before->run); });
  };
  return plan == earlier.plan && frame == earlier.frame && std::ranges::all_of(earlier.outcomes, is_still_there);
}

PlanSession::PlanSession(Workspace& workspace, const range::RangeSession& ranges)
    : workspace_(workspace),
      placed_(
          workspace.jobs(), "Placing runs",
          [&store = workspace.plans(), &ranges]() -> std::optional<Placing> {
            if (!store.frame()) return std::nullopt;
            Placing input{store.id(), *store.frame(), ranges.outcomes(), store.work().runs};
            // A live run lies on the plan once its robot has been located there.
            std::erase_if(input.outcomes, [](const auto& outcome) {
              return awaitsLocaliser(outcome->run) && outcome->run.map_poses.empty();
            });
            return input;
          },
          place, [this] { Q_EMIT runsChanged(); }),
      scored_(
          workspace.jobs(), "Clustering landmarks",
          [this]() -> std::optional<Scoring> {
            if (!placed_.value()) return std::nullopt;
            return Scoring{placed_.value(), placed_.input()->frame, workspace_.plans().work().marks,
                           workspace_.project().settingsOf<Settings>(tuning())};
          },
          score, [this] { Q_EMIT scoresChanged(); }) {}

const std::vector<PlacedRun>& PlanSession::runs() const {
  static const std::vector<PlacedRun> kNoRuns;
  return placed_.value() ? *placed_.value() : kNoRuns;
}

const PlanSession::Scored& PlanSession::scored() const {
  static const Scored kNothing;
  return scored_.value() ? *scored_.value() : kNothing;
}

const PlacedRun* PlanSession::find(ItemId id) const {
  const auto found = std::ranges::find(runs(), id, &PlacedRun::id);
  return found == runs().end() ? nullptr : &*found;
}

const PlacedRun* PlanSession::current() const {
  return workspace_.runs().current() != nullptr ? find(workspace_.runs().current()->id) : nullptr;
}

std::optional<Pose> PlanSession::robotPose() const {
  if (current() == nullptr) return std::nullopt;
  const Cursor& cursor = workspace_.runs().cursor();
  for (const auto& [name, layer] : workspace_.layers().all()) {
    const auto robot = std::ranges::find_if(layer.spots, &PlanLayer::Spot::is_robot);
    if (robot != layer.spots.end() && cursor.sequence().live && cursor.isPlaying())
      return Pose{robot->place, robot->heading_rad.value_or(0)};
  }
  const PlacedPath& path = current()->outing.path;
  return path.pose(std::min(cursor.position(), path.log().size() - 1));
}

std::vector<PlacedRun> PlanSession::place(const Placing& input, const std::vector<PlacedRun>* /*earlier*/,
                                          const Progress& progress) {
  return parallelMap(input.outcomes.size(), progress, [&](size_t i, const Progress&) {
    const RunEntry& run = input.outcomes[i]->run;
    const Anchors anchors = input.anchors.contains(run.id) ? input.anchors.at(run.id) : Anchors();
    const PlacedPath path = placeRun(run.log, run.map_poses, anchors, input.frame);
    PlacedRun placed{run.id, run.shown, outingOf(run.name, path, input.outcomes[i]->analysis)};
    for (const double travel_m : placed.outing.landmarks_m)
      placed.landmarks.push_back(input.frame.toPixel(path.poseAfter(travel_m).position));
    return placed;
  });
}

PlanSession::Scored PlanSession::score(const Scoring& input, const Scored* /*earlier*/, const Progress& progress) {
  std::vector<Outing> outings;
  for (const PlacedRun& run : *input.runs) {
    if (run.ticked) outings.push_back(run.outing);
  }
  return {findClusters(outings, input.settings, progress),
          input.marks.empty() ? std::vector<Score>() : scoreAgainst(input.marks, input.frame, outings, input.settings)};
}

}  // namespace cairn::plan
