#include "app/project/plan/run_fitter.h"

#include "app/project/plan_store.h"
#include "core/formats/text/qt_text.h"
#include "core/plan/wall_fit.h"

namespace cairn::plan {

bool canFitCurrentRun(Workspace& workspace) {
  return workspace.runs().currentWithRecords() != nullptr && workspace.plans().hasScale();
}

void fitCurrentRun(Workspace& workspace) {
  if (!canFitCurrentRun(workspace)) return;
  PlanStore& store = workspace.plans();
  const RunEntry run = *workspace.runs().current();
  workspace.perform(
      "Fitting to the walls",
      [run, frame = *store.frame(), anchors = store.work().anchorsOf(run.id),
       image = store.loaded()->picture.image](const Progress& progress) {
        return orThrow(fitToWalls(run.log, wallsOf(image, frame), anchors, progress), run.name);
      },
      [&, run](const WallFit& fit) {
        store.edit("Fit a run to the walls", [&](PlanWork& work) { work.runs[run.id] = fit.anchors; });
        Q_EMIT workspace.announced(toQt(fmt::format("Fitted {} with {} pins.", run.name, fit.anchors.pins.size())));
        if (!fit.lost_at) return;
        if (!run.isLive()) workspace.runs().cursor().moveTo(*fit.lost_at);
        throw Error(
            "{}: its readings cease to fit the walls at {:.0f} m, where the cursor now is. Pin a point beyond that by "
            "hand, and fit again.",
            run.name, run.log.travelM()[*fit.lost_at]);
      },
      whileUnchanged([&, run] {
        const RunEntry* now = workspace.runs().current();
        return std::tuple(store.id().number(), store.frame(), store.work().anchorsOf(run.id),
                          now != nullptr && now->continues(run));
      }));
}

}  // namespace cairn::plan
