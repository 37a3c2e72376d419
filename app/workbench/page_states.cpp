#include "app/workbench/page_states.h"

#include "app/project/navigate/navigate_state.h"
#include "app/project/omni/glimpser.h"
#include "app/project/plan/plan_state.h"
#include "app/project/range/range_state.h"
#include "app/project/route/route_state.h"
#include "app/project/stereo/head_session.h"

namespace cairn {

struct PageStates::Parts {
  explicit Parts(Workspace& workspace)
      : ranges{workspace},
        plans{workspace, ranges.session},
        routes{workspace},
        robots{workspace, ranges.demo},
        scans(workspace, plans.session) {}

  range::RangeState ranges;
  plan::PlanState plans;
  route::RouteState routes;
  navigate::NavigateState robots;
  stereo::StoredScans scans;
  std::unique_ptr<omni::PanoramaState> panoramas;
  std::unique_ptr<stereo::StereoState> pairs;
};

PageStates::PageStates(Workspace& workspace) : workspace_(workspace), parts_(std::make_unique<Parts>(workspace)) {}
PageStates::~PageStates() = default;

range::RangeState& PageStates::range() { return parts_->ranges; }
plan::PlanState& PageStates::plan() { return parts_->plans; }
route::RouteState& PageStates::route() { return parts_->routes; }
navigate::NavigateState& PageStates::navigate() { return parts_->robots; }

omni::PanoramaState& PageStates::panorama() {
  if (!parts_->panoramas) parts_->panoramas = std::make_unique<omni::PanoramaState>(workspace_);
  return *parts_->panoramas;
}

stereo::StereoState& PageStates::stereo() {
  if (!parts_->pairs)
    parts_->pairs = std::make_unique<stereo::StereoState>(workspace_, parts_->plans.session, parts_->scans);
  return *parts_->pairs;
}

}  // namespace cairn
