#include "app/project/plan/run_fitter.h"

#include "core/formats/text/qt_text.h"
#include "core/plan/wall_fit.h"

namespace cairn::plan {

RunFitter::RunFitter(Workspace& workspace)
    : workspace_(workspace), store_(workspace.session<PlanStore>()), lane_(workspace.jobs(), "Fitting to the walls") {
  connect(&workspace.document(), &Document::replaced, this, [this] { lane_.cancel(); });
}

std::optional<RunFitter::Basis> RunFitter::basis() const {
  const RunEntry* run = workspace_.runs().current();
  if (run == nullptr || run->log.empty() || !store_.hasScale()) return std::nullopt;
  return Basis{store_.item()->id, *store_.frame(), run->id, store_.work().anchorsOf(run->id)};
}

void RunFitter::fitCurrentRun() {
  if (!canFit()) return;
  const Basis begun = *basis();
  const RunEntry run = *workspace_.runs().current();
  lane_.run(
      [run, begun, image = store_.loaded()->picture.image](const Progress& progress) {
        return fitToWalls(run.log, wallsOf(image, begun.frame), begun.anchors, progress);
      },
      [this, run, begun](const Result<WallFit>& fit) {
        if (basis() != begun || !workspace_.runs().current()->log.isSameRun(run.log)) return;
        if (!fit) return workspace_.fail(Error("{}: {}", run.name, fit.error().what()));
        store_.edit("Fit a run to the walls", [&](PlanWork& work) { work.runs[run.id] = fit->anchors; });
        if (!fit->lost_at) {
          Q_EMIT workspace_.announced(toQt(fmt::format("Fitted {} with {} pins.", run.name, fit->anchors.pins.size())));
          return;
        }
        if (!run.isLive()) workspace_.runs().cursor().moveTo(*fit->lost_at);
        workspace_.fail(
            Error("{}: its readings cease to fit the walls at {:.0f} m, where the cursor now is. Pin a point beyond "
                  "that by hand, and fit again.",
                  run.name, run.log.travelM()[*fit->lost_at]));
      });
}

}  // namespace cairn::plan
