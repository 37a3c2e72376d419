#pragma once

#include "app/project/omni/glimpser.h"
#include "app/workbench/page.h"

class QLabel;
class QTabWidget;

namespace cairn {
class Banner;
class Plot;
class ScoreBar;
class TableView;
}  // namespace cairn

namespace cairn::omni {

class MirrorView;
class PlacesView;
class SectorView;
class WeightView;

class PanoramaPage : public Page {
  Q_OBJECT

 public:
  explicit PanoramaPage(PanoramaState& state);

  [[nodiscard]] bool isEmpty() const override { return session_.item() == nullptr && !glimpser_.hasLiveCamera(); }
  [[nodiscard]] Cursor* transportCursor() override { return &session_.cursor(); }
  [[nodiscard]] QWidget* makeSidePanel() override;

 private:
  void arrange();
  void connectViews();
  void showStudy();
  void showGlimpse();
  void showMirror();
  void showStatus();
  void showOnPlan();
  void moveToDistance(double along_m);

  PanoramaState& state_;
  Workspace& workspace_;
  PanoramaSession& session_;
  Glimpser& glimpser_;
  Banner* banner_;
  ScoreBar* score_;
  QLabel* answer_;
  MirrorView* mirror_;
  SectorView* panorama_;
  WeightView* weights_;
  Plot* own_plot_;
  Plot* other_plot_;
  Plot* overlap_;
  PlacesView* places_;
  QTabWidget* tables_;
  /// Pictures without poses have no scores, so their estimates come to the front.
  bool showed_loose_ = false;
  TableView* scores_;
  TableView* images_;
  QWidget* plots_ = nullptr;
  QWidget* below_ = nullptr;
};

}  // namespace cairn::omni
