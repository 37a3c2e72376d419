#include "app/project/stereo/plan_link.h"

#include "app/project/plan/plan_session.h"
#include "app/project/plan_layers.h"

namespace cairn::stereo {

PlanLink::PlanLink(Workspace& workspace) : workspace_(workspace), session_(workspace.session<StereoSession>()) {
  connect(&session_, &StereoSession::snapshotChanged, this, &PlanLink::publish);
  connect(&session_, &StereoSession::sourceChanged, this, &PlanLink::publish);
  publish();
}

std::optional<Pose> PlanLink::cameraPose() const {
  const Stand stand = guarded([&] { return optionsOf<Stand>(session_.item()); }).value_or(Stand());
  if (stand.placed) return Pose{{stand.x_m, stand.y_m}, radians(stand.heading_deg)};
  const RunEntry* run = workspace_.runs().current();
  const bool is_now = run != nullptr && run->id == session_.source() && workspace_.runs().cursor().isPlaying();
  // A scan or a held picture does not move with the robot.
  if (!is_now || session_.isTakenOver() || session_.isWatchingFields()) return std::nullopt;
  return workspace_.session<plan::PlanSession>().robotPose();
}

void PlanLink::publish() {
  PlanLayer layer{.simulated = session_.snapshot()->simulated};
  if (const std::optional<Pose> camera = cameraPose()) {
    layer.spots.push_back({camera->position, camera->heading_rad});
    for (const auto& [number, pixels, place] : session_.snapshot()->marks) {
      if (!place) continue;
      const Point ahead = place->distance_m * std::cos(place->elevation_rad) * unitVector(place->azimuth_rad);
      layer.spots.push_back({camera->toOuter(ahead), std::nullopt, place->sigma_m, std::to_string(number)});
    }
  }
  const bool had_spots = std::exchange(published_, !layer.spots.empty());
  if (had_spots || published_) workspace_.session<PlanLayers>().set("Stereo", std::move(layer));
}

}  // namespace cairn::stereo
