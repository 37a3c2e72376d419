#pragma once

#include "app/project/navigate/navigate_state.h"
#include "widgets/canvas.h"

namespace cairn::navigate {

/// The plan that is growing, with the robot and its marks. For a simulated robot, the true walls lie over it.
class GrowingView : public Canvas {
 public:
  explicit GrowingView(NavigateState& state);

 protected:
  void showEvent(QShowEvent* /*event*/) override { state_.growing.setWanted(true); }
  void hideEvent(QHideEvent* /*event*/) override { state_.growing.setWanted(false); }

 private:
  void follow();
  void paintAll(QPainter& painter, const Viewport& viewport) const;
  /// Where the simulated world's origin lies on the plan. The run's start is the one place that they share exactly.
  [[nodiscard]] Pose worldOrigin(const RunEntry& run, const Truth& truth) const;

  NavigateState& state_;
};

}  // namespace cairn::navigate
