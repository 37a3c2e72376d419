#pragma once

#include "app/project/plan_layers.h"
#include "app/project/stereo/stereo_session.h"

namespace cairn::stereo {

/// Adds the cameras and the landmarks that have a distance.
void addToLayer(PlanLayer& layer, const Snapshot& snapshot, const Pose& cameras);

/// Keeps the landmarks of the pair that the Stereo page shows drawn on the floor plan.
class PlanLink : public QObject {
 public:
  PlanLink(Workspace& workspace, const StereoSession& session, const plan::PlanSession& placed);

  /// Where the cameras of the page's source are on the plan: as typed, or else where the plan has the live robot now.
  [[nodiscard]] std::optional<Pose> cameras() const;

 private:
  void publish();

  Workspace& workspace_;
  const StereoSession& session_;
  const plan::PlanSession& placed_;
};

}  // namespace cairn::stereo
