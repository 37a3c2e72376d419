#include "app/project/stereo/plan_link.h"

#include "app/project/plan/plan_session.h"

namespace cairn::stereo {

void addToLayer(PlanLayer& layer, const Snapshot& snapshot, const Pose& cameras) {
  layer.simulated = layer.simulated || snapshot.simulated;
  layer.spots.push_back({cameras.position, cameras.heading_rad});
  for (const auto& [number, pixels, place] : snapshot.landmarks) {
    if (!place) continue;
    const Point ahead = place->distance_m * std::cos(place->elevation_rad) * unitVector(place->azimuth_rad);
    layer.spots.push_back({cameras.toOuter(ahead), std::nullopt, place->sigma_m, std::to_string(number)});
  }
}

std::optional<Pose> PlanLink::cameras() const {
  if (const auto typed = Stand::of(session_.item()).pose()) return typed;
  const RunEntry* run = workspace_.runs().current();
  const bool is_now = run != nullptr && run->id == session_.source() && workspace_.runs().cursor().isPlaying();
  // A held picture does not move with the robot.
  return is_now && !session_.isWatchingFields() ? placed_.robotPose() : std::nullopt;
}

PlanLink::PlanLink(Workspace& workspace, const StereoSession& session, const plan::PlanSession& placed)
    : workspace_(workspace), session_(session), placed_(placed) {
  connect(&session_, &StereoSession::snapshotChanged, this, &PlanLink::publish);
  connect(&session_, &StereoSession::sourceChanged, this, &PlanLink::publish);
  publish();
}

void PlanLink::publish() {
  PlanLayer layer;
  // Scans have a layer of their own.
  const bool is_pair = !session_.isTakenOver() && !session_.snapshot()->is_stored_scan;
  if (const auto pose = is_pair ? cameras() : std::nullopt) addToLayer(layer, *session_.snapshot(), *pose);
  workspace_.layers().set("Stereo", std::move(layer));
}

}  // namespace cairn::stereo
