#pragma once

#include "app/project/stereo/stereo_session.h"

namespace cairn::stereo {

/// Keeps the landmarks that the Stereo page shows drawn on the floor plan: from the place that the user has typed, or
/// else from where the plan has the live robot.
class PlanLink : public QObject {
 public:
  explicit PlanLink(Workspace& workspace);

 private:
  [[nodiscard]] std::optional<Pose> cameraPose() const;
  void publish();

  Workspace& workspace_;
  StereoSession& session_;
  bool published_ = false;
};

}  // namespace cairn::stereo
