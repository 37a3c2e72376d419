#include "app/project/plan/placing.h"

#include "app/project/carry_over.h"
#include "app/project/plan_store.h"
#include "app/project/range/project_method.h"
#include "core/common/parallel.h"
#include "core/common/text.h"

namespace cairn::plan {

namespace {

void requireWhole(const CarriedOver& carried) {
  if (!carried.is_whole) throw Error("{} Open the project in the window, and save it there.", carried.note);
}

}  // namespace

PlanPicture loadMarkedPlan(Project& project, const Item& plan) {
  PlanPicture picture = orThrow(loadPlan(plan.file(), pageOf(plan)));
  requireWhole(carryOver(project, PlanId(plan.id), printOf(picture, plan.file())));
  if (!picture.has_scale && !project.workOn(PlanId(plan.id)).m_per_px)
    throw Error("{} has no scale yet; measure a known length on it in the window", plan.name);
  return picture;
}

Item planNamed(const Project& project, const std::string& name) {
  const std::vector<Item> plans = project.itemsOf(kPlanKind);
  std::vector<std::string> names;
  for (const Item& plan : plans) {
    if (plan.name == name || (name.empty() && plans.size() == 1)) return plan;
    names.push_back(plan.name);
  }
  if (plans.empty()) throw Error("the project has no plan");
  throw Error("name one of the project's plans: {}", joined(names));
}

PlacedPath placeRun(const RangeLog& log, std::span<const MapPose> map_poses, const Anchors& anchors,
                    const Frame& frame) {
  if (!anchors.empty()) return PlacedPath::of(log, anchors, frame);
  std::vector<Knot> knots;
  for (const auto& [record, pose] : map_poses) {
    if (record < log.size()) knots.push_back({record, pose});
  }
  return {log, std::move(knots)};
}

Outing outingOf(std::string name, PlacedPath path, const range::Analysis& analysis) {
  Outing outing{std::move(name), std::move(path)};
  for (const range::Landmark& landmark : analysis.landmarks()) outing.landmarks_m.push_back(landmark.distance_m);
  return outing;
}

Table placedLandmarkTable(const std::vector<Outing>& runs) {
  size_t count = 0;
  for (const Outing& run : runs) count += run.landmarks_m.size();
  return {{"run", "distance_m", "x_m", "y_m", "heading_deg"}, count, [runs](size_t row) -> Table::Row {
            auto run = runs.begin();
            for (; row >= run->landmarks_m.size(); ++run) row -= run->landmarks_m.size();
            const Pose pose = run->path.poseAfter(run->landmarks_m[row]);
            return {run->name, rounded(run->landmarks_m[row], 3), rounded(pose.position.x_m, 3),
                    rounded(pose.position.y_m, 3), rounded(degrees(pose.heading_rad), 1)};
          }};
}

Result<Survey> surveyOf(Project project, const std::string& plan_name, bool with_runs, const Progress& progress) {
  return guarded([&] {
    const Item plan = planNamed(project, plan_name);
    const PlanPicture picture = loadMarkedPlan(project, plan);
    const PlanWork& work = project.workOn(PlanId(plan.id));
    Survey survey{frameOf(picture, work), work.marks, {}, picture.image};
    std::vector<Item> runs = project.itemsOf(kRunKind);
    std::erase_if(runs, [&](const Item& run) { return !with_runs || !run.shown; });
    const auto logs = parallelMap(runs.size(), progress,
                                  [&](size_t i, const Progress& own) { return orThrow(loadRun(runs[i], own)); });
    for (size_t i = 0; i < runs.size(); ++i) requireWhole(carryOver(project, RunId(runs[i].id), logs[i].log));
    survey.runs = parallelMap(runs.size(), {}, [&](size_t i, const Progress&) {
      const LoadedLog& loaded = logs[i];
      const auto analysis =
          orThrow(range::analyse(loaded.log, range::methodOf(project, loaded.log.rig())), runs[i].name);
      return outingOf(runs[i].name,
                      placeRun(loaded.log, loaded.map_poses, work.anchorsOf(RunId(runs[i].id)), survey.frame),
                      analysis);
    });
    return survey;
  });
}

}  // namespace cairn::plan
