#include "app/project/stereo/plan_link.h"

#include "app/project/plan/plan_session.h"

namespace cairn::stereo {

void addToLayer(PlanLayer& layer, const Snapshot& snapshot, const Pose& cameras) {
  layer.simulated = layer.simulated || snapshot.simulated;
  layer.spots.push_back({cameras.position, cameras.heading_rad});
  for (const auto& [number, pixels, place] : snapshot.marks) {
    if (!place) continue;
    const Point ahead = place->distance_m * std::cos(place->elevation_rad) * unitVector(place->azimuth_rad);
    layer.spots.push_back({cameras.toOuter(ahead), std::nullopt, place->sigma_m, std::to_string(number)});
  }
}

std::optional<Pose> camerasOnPlan(Workspace& workspace) {
  const StereoSession& session = workspace.session<StereoSession>();
  if (const auto typed = Stand::of(session.item()).pose()) return typed;
  const RunEntry* run = workspace.runs().current();
  const bool is_now = run != nullptr && run->id == session.source() && workspace.runs().cursor().isPlaying();
  // A held picture does not move with the robot.
  if (!is_now || session.isWatchingFields()) return std::nullopt;
  return workspace.session<plan::PlanSession>().robotPose();
}

PlanLink::PlanLink(Workspace& workspace) : workspace_(workspace), session_(workspace.session<StereoSession>()) {
  connect(&session_, &StereoSession::snapshotChanged, this, &PlanLink::publish);
  connect(&session_, &StereoSession::sourceChanged, this, &PlanLink::publish);
  publish();
}

void PlanLink::publish() {
  PlanLayer layer;
  // Scans have a layer of their own.
  const bool is_pair = !session_.isTakenOver() && !session_.snapshot()->is_stored_scan;
  if (const auto cameras = is_pair ? camerasOnPlan(workspace_) : std::nullopt)
    addToLayer(layer, *session_.snapshot(), *cameras);
  const bool had_spots = std::exchange(published_, !layer.spots.empty());
  if (had_spots || published_) workspace_.session<PlanLayers>().set("Stereo", std::move(layer));
}

}  // namespace cairn::stereo
