#pragma once

#include "app/project/plan_store.h"
#include "app/project/route/route_session.h"
#include "core/plan/placed_path.h"

namespace cairn::route {

/// Where a route is drawn: on a plan, or else in its chain's own frame.
struct Layout {
  AtlasPointer atlas;
  /// One for each node.
  std::vector<Pose> poses;
  bool is_on_plan = false;

  /// A pose of the chain's frame that lies near this place on the route. It is told from the nearest node, so the
  /// drift of the taught odometry stays out of it.
  [[nodiscard]] Pose poseOf(const Pose& in_chain, double route_m) const;
  [[nodiscard]] Pose poseAt(double route_m) const { return poseOf(atlas->chain().poseAt(route_m), route_m); }
  [[nodiscard]] Pose poseOf(const Journey& journey, const Fix& fix) const;
};

/// For each node. The path has a record for each node, or else it is the taught run's.
std::vector<Pose> posesOn(const plan::PlacedPath& path, const Route& route, bool by_node);
/// The plan's named marks that the route passes, each where it first does. `poses` are the nodes' on that plan.
std::vector<RouteMark> marksPassed(const Route& route, const std::vector<Pose>& poses,
                                   const std::vector<plan::Mark>& marks, const plan::Frame& frame);

/// Lays the chosen route on the current plan as its run is pinned there, and shows the located robot on that plan.
class RoutePlacing : public QObject {
  Q_OBJECT

 public:
  RoutePlacing(Workspace& workspace, const RouteSession& session);

  /// Null without a route, and for a moment after it has changed.
  [[nodiscard]] const Layout* layout() const { return layout_.value().get(); }
  /// The run that places the chosen route; null if the project has none.
  [[nodiscard]] const RunEntry* run() const;

 Q_SIGNALS:
  void changed();

 private:
  struct Input {
    AtlasPointer atlas;
    /// The rest is empty unless the route lies on a plan.
    std::optional<plan::Frame> frame;
    std::optional<RunEntry> run;
    plan::Anchors anchors;
    bool by_node = false;

    [[nodiscard]] bool continues(const Input& earlier) const {
      return atlas == earlier.atlas && frame == earlier.frame;
    }
    bool operator==(const Input&) const = default;
  };

  [[nodiscard]] std::optional<Input> gather() const;
  static Layout lay(const Input& input, const Layout* earlier, const Progress& progress);
  void showOnPlan();

  Workspace& workspace_;
  const RouteSession& session_;
  Derived<Input, Layout> layout_;
};

}  // namespace cairn::route
