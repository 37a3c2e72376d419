#pragma once

#include "app/project/route/route_actions.h"

namespace cairn::route {

/// All behind the Route page, each part after those that it reads.
struct RouteState {
  Workspace& workspace;
  RouteSession session{workspace};
  RoutePlacing placing{workspace, session};
  RouteActions actions{workspace, session, placing};
};

}  // namespace cairn::route
