#include "app/project/route/route_placing.h"

#include "app/project/plan/placing.h"
#include "app/project/plan_layers.h"

namespace cairn::route {
namespace {

constexpr double kFarthestMarkM = 1.5;

}  // namespace

Pose Layout::poseOf(const Pose& in_chain, double route_m) const {
  const size_t node = atlas->chain().nodeAt(route_m);
  return poses[node].toOuter(atlas->chain().pose(node).toInner(in_chain));
}

Pose Layout::poseOf(const Journey& journey, const Fix& fix) const {
  return journey.atlas->chain().isStraight() ? poseAt(fix.place.route_m) : poseOf(fix.pose, fix.place.route_m);
}

std::vector<Pose> posesOn(const plan::PlacedPath& path, const Route& route, bool by_node) {
  std::vector<Pose> poses;
  for (const Node& node : route.nodes)
    poses.push_back(path.pose(std::min(by_node ? poses.size() : node.record, path.log().size() - 1)));
  return poses;
}

std::vector<RouteMark> marksPassed(const Route& route, const std::vector<Pose>& poses,
                                   const std::vector<plan::Mark>& marks, const plan::Frame& frame) {
  std::vector<RouteMark> passed;
  for (const plan::Mark& mark : marks) {
    if (mark.name.empty() || mark.kind == plan::Mark::Kind::kRejected) continue;
    const auto distance_m = [&](const Pose& pose) { return length(pose.position - frame.toWorld(mark.at)); };
    const auto is_near = [&](const Pose& pose) { return distance_m(pose) <= kFarthestMarkM; };
    const auto first = std::ranges::find_if(poses, is_near);
    if (first == poses.end()) continue;
    const auto nearest = std::ranges::min_element(first, std::find_if_not(first, poses.end(), is_near), {}, distance_m);
    passed.push_back({mark.name, route.nodes[static_cast<size_t>(nearest - poses.begin())].route_m});
  }
  return passed;
}

RoutePlacing::RoutePlacing(Workspace& workspace, const RouteSession& session)
    : workspace_(workspace),
      session_(session),
      layout_(
          workspace.jobs(), "Placing the route", [this] { return gather(); }, lay,
          [this] {
            showOnPlan();
            Q_EMIT changed();
          }) {
  connect(&session, &RouteSession::changed, this, &RoutePlacing::showOnPlan);
  connect(&workspace.runs().cursor(), &Cursor::moved, this, &RoutePlacing::showOnPlan);
}

const RunEntry* RoutePlacing::run() const {
  return session_.item() != nullptr ? workspace_.runs().find(session_.item()->made_from) : nullptr;
}

std::optional<RoutePlacing::Input> RoutePlacing::gather() const {
  if (!session_.atlas()) return std::nullopt;
  const PlanStore& store = workspace_.plans();
  const RunEntry* run = this->run();
  if (run == nullptr || run->log.empty() || (store.work().anchorsOf(run->id).empty() && run->map_poses.empty()))
    return Input{session_.atlas()};
  return Input{session_.atlas(), store.frame(), *run, store.work().anchorsOf(run->id),
               session_.item()->options.contains("run-of-nodes")};
}

Layout RoutePlacing::lay(const Input& input, const Layout* /*earlier*/, const Progress& /*progress*/) {
  if (!input.frame) return {input.atlas, input.atlas->chain().poses()};
  const plan::PlacedPath path = plan::placeRun(input.run->log, input.run->map_poses, input.anchors, *input.frame);
  return {input.atlas, posesOn(path, input.atlas->route(), input.by_node), true};
}

void RoutePlacing::showOnPlan() {
  PlanLayer layer;
  const Fix* fix = session_.fix();
  const RunEntry* run = workspace_.runs().current();
  const bool is_located_on_plan = run != nullptr && run->isLive() && !run->map_poses.empty();
  if (!is_located_on_plan && layout() != nullptr && layout()->is_on_plan && fix != nullptr && fix->isLocated()) {
    const Pose pose = layout()->poseOf(*session_.journey(), *fix);
    layer.spots.push_back(
        {pose.position, pose.heading_rad, 2 * std::hypot(fix->spread.along_m, fix->spread.side_m), {}, true});
    layer.simulated = layout()->atlas->route().rig.simulated;
  }
  workspace_.layers().set("Route", std::move(layer));
}

}  // namespace cairn::route
