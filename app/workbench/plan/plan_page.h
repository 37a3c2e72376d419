#pragma once

#include "app/workbench/page.h"
#include "app/workbench/plan/plan_tool.h"

class QLabel;
class QToolBar;

namespace cairn {
class Banner;
}

namespace cairn::plan {

class PlanView;

class PlanPage : public Page {
  Q_OBJECT

 public:
  explicit PlanPage(PlanState& state);

  [[nodiscard]] bool isEmpty() const override {
    return store_.item() == nullptr && workspace_.project().itemsOf(kRunKind).empty();
  }
  [[nodiscard]] Cursor* transportCursor() override { return &workspace_.runs().cursor(); }
  [[nodiscard]] QWidget* makeSidePanel() override;

 private:
  void addTools();
  QAction* addTool(const QString& name, const QKeySequence& key, const QString& help, std::unique_ptr<PlanTool> tool);
  void addLayerMenu();
  /// It is enabled while `usable` says so.
  QAction* addCommand(const QString& name, const QKeySequence& key, const QString& help, std::function<bool()> usable,
                      std::function<void()> act);
  QList<QAction*> makeMarkActions();
  QList<QAction*> makeRunActions();
  void showStatus();
  void showPointer(QPointF scene);

  PlanState& state_;
  Workspace& workspace_;
  PlanStore& store_;
  PlanSession& session_;
  MarkEditor& marks_;
  Banner* banner_;
  QToolBar* tool_bar_;
  QLabel* help_;
  QLabel* pointer_;
  PlanView* view_;
  QAction* scale_tool_ = nullptr;
  QAction* place_tool_ = nullptr;
  std::vector<std::unique_ptr<PlanTool>> tools_;
};

}  // namespace cairn::plan
