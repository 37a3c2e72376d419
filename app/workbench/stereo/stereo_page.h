#pragma once

#include "app/project/stereo/head_session.h"
#include "app/workbench/page.h"
#include "app/workbench/stereo/eye_view.h"
#include "core/stereo/detect/explanation.h"

class QLabel;

namespace cairn {
class Banner;
class ScoreBar;
}  // namespace cairn

namespace cairn::stereo {

class CameraPanel;
class InnerTabs;
class TopView;

class StereoPage : public Page {
  Q_OBJECT

 public:
  explicit StereoPage(StereoState& state);

  [[nodiscard]] bool isEmpty() const override { return session_.source() == ItemId::kNone; }
  [[nodiscard]] Cursor* transportCursor() override { return has_frames_ ? &session_.cursor() : nullptr; }
  [[nodiscard]] QWidget* makeSidePanel() override;

 private:
  /// What the user has clicked: a landmark, which is followed from frame to frame, or else a place of the left picture.
  struct Focus {
    std::optional<int> number;
    Spot pixel;
    double reach_px = 2 * kCellPx;
  };

  void focusOn(Eye eye, Spot pixel);
  void focusOnLandmark(size_t index);
  [[nodiscard]] std::optional<size_t> selectedLandmark() const;
  [[nodiscard]] std::optional<Explanation> explainFocus() const;
  void showSnapshot();
  void showScore();
  void showProblem();

  StereoState& state_;
  Workspace& workspace_;
  StereoSession& session_;
  HeadSession& heads_;
  Overlays overlays_;
  std::optional<Focus> focus_;
  ItemId shown_source_ = ItemId::kNone;
  QString shown_failure_;
  bool has_frames_ = false;
  Banner* banner_;
  ScoreBar* score_;
  std::array<EyeView*, 2> eyes_;
  QLabel* why_;
  TopView* top_;
  InnerTabs* tabs_;
  CameraPanel* cameras_ = nullptr;
};

}  // namespace cairn::stereo
