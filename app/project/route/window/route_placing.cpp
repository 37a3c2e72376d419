#include "app/project/route/window/route_placing.h"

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

std::vector<Mark> marksPassed(const Route& route, const std::vector<Pose>& poses, const std::vector<plan::Mark>& marks,
                              const plan::Frame& frame) {
  std::vector<Mark> passed;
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

RoutePlacing::RoutePlacing(Workspace& workspace)
    : workspace_(workspace),
      session_(workspace.session<RouteSession>()),
      store_(workspace.session<PlanStore>()),
      lane_(workspace.jobs(), "Placing the route") {
  workspace.session<PlanLayers>();
  connect(&session_, &RouteSession::changed, this, &RoutePlacing::update);
  connect(&store_, &PlanStore::changed, this, &RoutePlacing::update);
  connect(&workspace.runs().cursor(), &Cursor::moved, this, &RoutePlacing::showOnPlan);
  update();
}

const RunEntry* RoutePlacing::run() const {
  const Item* item = session_.item();
  if (item == nullptr || !item->options.contains("run")) return nullptr;
  const int* id = std::get_if<int>(&item->options.at("run"));
  return id == nullptr ? nullptr : workspace_.runs().find(static_cast<ItemId>(*id));
}

void RoutePlacing::update() {
  const AtlasPointer& atlas = session_.atlas();
  const RunEntry* run = atlas ? this->run() : nullptr;
  const plan::Anchors anchors = run != nullptr && store_.frame() ? store_.work().anchorsOf(run->id) : plan::Anchors();
  const bool is_placed = run != nullptr && !run->log.empty() && (!anchors.empty() || !run->map_poses.empty());
  const auto frame = is_placed ? store_.frame() : std::nullopt;
  if (atlas == layout_.atlas && frame == frame_ && anchors == anchors_ && (!frame || run->log.isSameRun(log_)))
    return showOnPlan();
  frame_ = frame;
  anchors_ = anchors;
  if (!frame || atlas != layout_.atlas) {
    lane_.cancel();
    layout_ = {atlas, atlas ? atlas->chain().poses() : std::vector<Pose>()};
    showOnPlan();
    Q_EMIT changed();
  }
  if (!frame) return;
  log_ = run->log;
  lane_.runNext(
      [atlas, run = *run, anchors, frame = *frame,
       by_node = session_.item()->options.contains("run-of-nodes")](const Progress&) {
        const plan::PlacedPath path = plan::placeRun(run.log, run.map_poses, anchors, frame);
        return Result<Layout>({atlas, posesOn(path, atlas->route(), by_node), true});
      },
      [this](const Result<Layout>& layout) {
        if (layout) layout_ = *layout;
        showOnPlan();
        Q_EMIT changed();
      });
}

void RoutePlacing::showOnPlan() {
  PlanLayer layer;
  const Fix* fix = session_.fix();
  if (layout_.is_on_plan && fix != nullptr && fix->isLocated()) {
    const Pose pose = layout_.poseOf(*session_.journey(), *fix);
    layer.spots.push_back(
        {pose.position, pose.heading_rad, 2 * std::hypot(fix->spread.along_m, fix->spread.side_m), {}, true});
    layer.simulated = layout_.atlas->route().rig.simulated;
  }
  PlanLayers& layers = workspace_.session<PlanLayers>();
  if (!layer.spots.empty() || layers.all().contains("Route")) layers.set("Route", std::move(layer));
}

}  // namespace cairn::route
