#include "app/project/plan/run_fitter.h"

#include "app/project/plan_store.h"
#include "core/formats/text/qt_text.h"
#include "core/locate/plan_anchors.h"

namespace cairn::plan {
namespace {

void offerScale(Workspace& workspace, double m_per_px, const std::string& run, const ScaleOffer& offer) {
  PlanStore& store = workspace.plans();
  const int width_px = store.frame()->width_px;
  const std::string instead =
      store.hasScale() ? fmt::format(", and not {:.1f} m", width_px * store.frame()->m_per_px) : "";
  offer(toQt(fmt::format("The readings of {} fit this plan if it is {:.1f} m wide{}. Give the plan that scale?", run,
                         width_px * m_per_px, instead)),
        [&workspace, m_per_px, offer, id = store.id()] {
          if (workspace.plans().id() != id) return;
          workspace.plans().edit("Set the scale", [&](PlanWork& work) { work.m_per_px = m_per_px; });
          fitCurrentRun(workspace, offer);
        });
}

}  // namespace

bool canFitCurrentRun(Workspace& workspace) {
  return workspace.runs().currentWithRecords() != nullptr && workspace.plans().frame();
}

void fitCurrentRun(Workspace& workspace, const ScaleOffer& offer) {
  if (!canFitCurrentRun(workspace)) return;
  PlanStore& store = workspace.plans();
  const RunEntry run = *workspace.runs().current();
  const Frame frame = *store.frame();
  workspace.perform(
      "Fitting to the walls",
      [run, frame, has_scale = store.hasScale(), clues = locate::cluesOf(store.work().anchorsOf(run.id), frame),
       image = store.loaded()->picture.image](const Progress& progress) {
        const auto fit = [&] { return fitOrRescale(run.log, gridOf(image, frame), has_scale, clues, {}, progress); };
        return orThrow(guarded(fit), run.name);
      },
      [&, run, frame, offer](const locate::PlanFit& fit) {
        if (fit.offered_m_per_px) return offerScale(workspace, *fit.offered_m_per_px, run.name, offer);
        const Anchors anchors = anchorsOf(run.log, fit.estimates, frame);
        store.edit("Fit a run to the walls", [&](PlanWork& work) { work.runs[run.id] = anchors; });
        const double left_m = (1 - locatedShare(run.log, fit.estimates)) * run.log.lengthM();
        Q_EMIT workspace.announced(toQt(
            left_m < 1 ? fmt::format("Fitted {}.", run.name)
                       : fmt::format("Fitted {} but for {:.0f} m, which are dotted. Pin a point there and fit again.",
                                     run.name, left_m)));
      },
      whileUnchanged([&, run] {
        const RunEntry* now = workspace.runs().current();
        return std::tuple(store.id().number(), store.frame(), store.work().anchorsOf(run.id),
                          now != nullptr && now->continues(run));
      }));
}

}  // namespace cairn::plan
