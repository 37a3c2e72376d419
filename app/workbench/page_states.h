#pragma once

#include "app/project/workspace.h"

namespace cairn {

namespace navigate {
struct NavigateState;
}
namespace omni {
struct PanoramaState;
}
namespace plan {
struct PlanState;
}
namespace range {
struct RangeState;
}
namespace route {
struct RouteState;
}
namespace stereo {
struct StereoState;
}

/// The one place where the pages' states are made and joined to each other.
class PageStates {
 public:
  explicit PageStates(Workspace& workspace);
  ~PageStates();

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] range::RangeState& range();
  [[nodiscard]] plan::PlanState& plan();
  [[nodiscard]] route::RouteState& route();
  [[nodiscard]] navigate::NavigateState& navigate();
  /// These two work through every picture, so they start only when their page is first used.
  [[nodiscard]] omni::PanoramaState& panorama();
  [[nodiscard]] stereo::StereoState& stereo();

 private:
  struct Parts;

  Workspace& workspace_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cairn
