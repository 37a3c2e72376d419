#pragma once

#include "app/workbench/page.h"
#include "app/workbench/plan/plan_tool.h"

class QActionGroup;
class QBoxLayout;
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
    return store_.item() == nullptr && workspace_.project().itemsOf(kRunKind).empty() &&
           workspace_.runs().all().empty();
  }
  [[nodiscard]] Cursor* transportCursor() override { return &workspace_.runs().cursor(); }
  [[nodiscard]] QWidget* makeSidePanel() override;

  /// For other parts of the window, such as the live robots.
  [[nodiscard]] PlanView& view() { return *view_; }
  QAction* addTool(const QString& name, const QKeySequence& key, const QString& help, std::unique_ptr<PlanTool> tool);
  void addBar(QWidget* bar);
  void addPanel(QWidget* panel);

 private:
  void addTools();
  void addPlanMenu();
  void addLayerMenu();
  /// It is enabled while `usable` says so.
  QAction* addCommand(const QString& name, const QKeySequence& key, const QString& help, std::function<bool()> usable,
                      std::function<void()> act);
  QList<QAction*> makeMarkActions();
  QList<QAction*> makeRunActions();
  void showStatus();
  void showPreview();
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
  /// In place of the view while a plan is being drawn.
  Canvas* preview_;
  QActionGroup* tool_group_ = nullptr;
  QAction* after_tools_ = nullptr;
  QBoxLayout* side_ = nullptr;
  QAction* scale_tool_ = nullptr;
  QAction* place_tool_ = nullptr;
  QAction* tie_tool_ = nullptr;
  QAction* strike_tool_ = nullptr;
  std::vector<std::unique_ptr<PlanTool>> tools_;
};

}  // namespace cairn::plan
