#pragma once

#include "app/project/plan_layers.h"
#include "app/project/stereo/stereo_session.h"

namespace cairn::stereo {

/// Adds the cameras and the landmarks that have a distance.
void addToLayer(PlanLayer& layer, const Snapshot& snapshot, const Pose& cameras);

/// Where the cameras of the page's source are on the plan: as typed, or else where the plan has the live robot now.
std::optional<Pose> camerasOnPlan(Workspace& workspace);

/// Keeps the landmarks of the pair that the Stereo page shows drawn on the floor plan.
class PlanLink : public QObject {
 public:
  explicit PlanLink(Workspace& workspace);

 private:
  void publish();

  Workspace& workspace_;
  StereoSession& session_;
  bool published_ = false;
};

}  // namespace cairn::stereo
