#pragma once

#include "app/project/plan/plan_state.h"
#include "app/workbench/plan_backdrop.h"

namespace cairn::plan {

/// The plan with its runs, landmarks, clusters and marks, and what other pages put on it.
class PlanView : public Canvas {
 public:
  struct Shown {
    bool grid = false;
    bool paths = true;
    bool landmarks = true;
    bool readings = true;
    bool clusters = true;
  };

  /// What another part of the window draws on top.
  struct Overlay {
    Painting paint;
    std::function<std::vector<LegendEntry>()> legend;
  };

  explicit PlanView(PlanState& state);

  void setOverlay(Overlay overlay);
  void setShown(bool Shown::*what, bool shown);
  [[nodiscard]] const Shown& shown() const { return shown_; }

 private:
  /// Its centre in the view, and its text.
  using Caption = std::pair<QPointF, QString>;

  void follow();
  void paintAll(QPainter& painter, const Viewport& viewport) const;
  void paintRun(QPainter& painter, const Viewport& viewport, const PlacedRun& run, bool current) const;
  void paintDoubts(QPainter& painter, const Viewport& viewport) const;
  void paintReadings(QPainter& painter, const PlanBackdrop& backdrop, const PlacedPath& path) const;
  /// Returns the captions that are still to be drawn.
  std::vector<Caption> paintClusters(QPainter& painter, const Viewport& viewport, const PlanBackdrop& backdrop) const;
  void paintHandles(QPainter& painter, const Viewport& viewport) const;

  Workspace& workspace_;
  PlanStore& store_;
  PlanSession& session_;
  MarkEditor& marks_;
  PlanLayers& layers_;
  Shown shown_;
  Overlay overlay_;
  PlanId plan_;
};

}  // namespace cairn::plan
